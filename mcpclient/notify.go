package mcpclient

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/version"
)

// A Change is news from a server.
type Change struct {
	Kind ChangeKind
	// URI is the resource that was updated.
	URI string
}

// ChangeKind says what has changed.
type ChangeKind int

// The kinds of change. After Reconnected anything may have changed, and
// notifications may have been missed; subscriptions are in place again.
const (
	ToolsChanged ChangeKind = iota
	PromptsChanged
	ResourcesChanged
	ResourceUpdated
	Reconnected
)

// Progress says how far a tool call has come. Total is zero if it is unknown.
type Progress struct {
	Done, Total float64
	Message     string
}

// newClient makes the SDK's client for one session, wired to our handlers.
func (s *Server) newClient(current *session) *mcp.Client {
	options := &mcp.ClientOptions{
		Capabilities:                &mcp.ClientCapabilities{}, // the default would offer roots
		CreateMessageHandler:        s.sample,
		ElicitationHandler:          s.elicit,
		ProgressNotificationHandler: s.progressed,
		ResourceUpdatedHandler: func(_ context.Context, update *mcp.ResourceUpdatedNotificationRequest) {
			if update.Params != nil {
				s.changed(Change{Kind: ResourceUpdated, URI: update.Params.URI})
			}
		},
	}
	if !s.options.OneShot {
		options.ToolListChangedHandler = announce[*mcp.ToolListChangedRequest](s, ToolsChanged)
		options.PromptListChangedHandler = announce[*mcp.PromptListChangedRequest](s, PromptsChanged)
		options.ResourceListChangedHandler = announce[*mcp.ResourceListChangedRequest](s, ResourcesChanged)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "docagent", Version: version.String()}, options)
	s.watchListening(client, current)
	return client
}

func announce[R any](s *Server, kind ChangeKind) func(context.Context, R) {
	return func(context.Context, R) { s.changed(Change{Kind: kind}) }
}

func (s *Server) changed(change Change) {
	if change.Kind == ToolsChanged || change.Kind == Reconnected {
		s.tools.stale.Store(true)
	}
	if s.options.OnChange != nil {
		s.options.OnChange(change)
	}
}

func (s *Server) progressed(_ context.Context, note *mcp.ProgressNotificationClientRequest) {
	if note.Params == nil {
		return
	}
	if r := s.requests.withToken(note.Params.ProgressToken); r != nil {
		r.dog.feed()
		if s.options.OnProgress != nil {
			s.options.OnProgress(Progress{note.Params.Progress, note.Params.Total, note.Params.Message})
		}
	}
}

// watchListening follows the modern era's streams of pushes, of which the SDK
// reports neither the start nor the end. After a restart calls work again by
// themselves, so the end of a stream is the only sign that its pushes are gone.
func (s *Server) watchListening(client *mcp.Client, current *session) {
	var listening atomic.Bool
	client.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if ack, ok := request.GetParams().(*mcp.SubscriptionsAcknowledgedParams); ok && ack != nil {
				listening.Store(true)
				if len(ack.Notifications.ResourceSubscriptions) > 0 {
					select {
					case s.subscribed <- struct{}{}:
					default:
					}
				}
			}
			return next(ctx, method, request)
		}
	})
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if method == "subscriptions/listen" && s.http != nil && listening.Load() && serverReply(err) == nil {
				current.lost.Store(true)
			}
			return result, err
		}
	})
}

// Subscribe has [Options.OnChange] hear of updates to a resource, across
// reconnections too. A lost connection is mended by the next request.
func (s *Server) Subscribe(ctx context.Context, uri string) error {
	_, err := do(ctx, s, always, func(r *request) (struct{}, error) {
		return struct{}{}, s.subscribe(r.ctx, r.session, uri)
	})
	if err == nil {
		s.connecting.Lock()
		defer s.connecting.Unlock()
		s.subscriptions = append(s.subscriptions, uri)
	}
	return err
}

// subscribe returns once updates are sure to arrive, or the server has had time to say so.
func (s *Server) subscribe(ctx context.Context, current *session, uri string) error {
	ctx, dog := watch(ctx, s.options.Timeout)
	defer dog.stop()
	if err := current.Subscribe(ctx, &mcp.SubscribeParams{URI: uri}); err != nil || !current.modern() {
		return blame(ctx, err)
	}
	select {
	case <-s.subscribed:
	case <-ctx.Done():
	case <-time.After(pushStreamWait):
	}
	return nil
}
