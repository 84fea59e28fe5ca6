package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"docagent/agent"
)

const (
	// DefaultTimeout is how long a request may go without a reply or progress.
	DefaultTimeout = 2 * time.Minute
	// restartWait is how long a server that has gone away gets to come back.
	restartWait = 3 * time.Second
)

// Options says how to behave towards a server. The zero value is usable.
// Callbacks may run on any goroutine, and must not call the Server.
type Options struct {
	// Elicit asks the user to fill in a form. A nil answer declines, as does a nil Elicit.
	Elicit func(ctx context.Context, server, message string, schema json.RawMessage) (json.RawMessage, error)
	// OnChange hears of changed lists and resources, and of reconnections.
	OnChange func(Change)
	// OnProgress hears how far a tool call has come.
	OnProgress func(Progress)
	// Browse shows the user an OAuth sign-in page. It is nil if nobody is there.
	Browse func(server, address string)
	// TokenDir keeps OAuth tokens between runs.
	TokenDir string
	// Timeout replaces DefaultTimeout.
	Timeout time.Duration
	// OneShot saves the request that listens for changed lists.
	OneShot bool

	firstWait, secondWait time.Duration // for tests, in place of handshakeWaits
}

// A Server is a connection that mends itself. It is safe for concurrent use.
// Its methods fail with a [*RequestError] if the server turns a request down,
// and with an error that means [agent.Unavailable] if it cannot be reached.
type Server struct {
	target  Target
	options Options
	name    string
	http    *httpLink // nil for a child

	life    context.Context
	end     context.CancelCauseFunc
	retired sync.WaitGroup // lost sessions that are still closing

	// connecting guards session and subscriptions, and is held while a new session is made.
	connecting    sync.Mutex
	session       *session
	subscriptions []string
	subscribed    chan struct{}

	requests requestList
	tools    toolCache
}

// Connect reaches the server, or starts it.
func Connect(ctx context.Context, target Target, options Options) (*Server, error) {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	s := &Server{target: target, options: options, subscribed: make(chan struct{}, 1)}
	s.life, s.end = context.WithCancelCause(context.Background())
	var err error
	if target.Command == "" {
		if s.http, err = newHTTPLink(target, options); err != nil {
			return nil, fmt.Errorf("%s %w", target, err)
		}
	}
	if s.session, err = s.dial(ctx); err != nil {
		s.Close()
		return nil, s.unavailable(ctx, "cannot connect to", err)
	}
	s.name = target.Name
	if info := s.session.InitializeResult().ServerInfo; info != nil {
		s.name = cmp.Or(s.name, excerpt(info.Name, 40))
	}
	s.name = cmp.Or(s.name, target.String())
	return s, nil
}

// Name is the user's name for the server, or else the server's own.
func (s *Server) Name() string { return s.name }

// Target says where the server is.
func (s *Server) Target() Target { return s.target }

// Close cancels what is under way, and stops the server if it is a child.
func (s *Server) Close() {
	s.end(errClosed)
	s.connecting.Lock()
	defer s.connecting.Unlock()
	s.retire()
	s.retired.Wait()
	if s.http != nil {
		s.http.close()
	}
}

func (s *Server) retire() {
	if s.session != nil {
		s.retired.Go(s.session.close)
		s.session = nil
	}
}

// connected returns the session, which it replaces first if it was lost.
func (s *Server) connected(ctx context.Context) (*session, error) {
	s.connecting.Lock()
	defer s.connecting.Unlock()
	if s.life.Err() != nil {
		return nil, s.unavailable(ctx, "cannot use", errClosed)
	}
	if s.session != nil && !s.session.lost.Load() {
		return s.session, nil
	}
	s.retire()
	fresh, err := s.redial(ctx)
	if err != nil {
		return nil, s.unavailable(ctx, "cannot reconnect to", err)
	}
	s.session = fresh
	for _, uri := range s.subscriptions {
		if err := s.subscribe(ctx, fresh, uri); err != nil && serverReply(err) == nil {
			fresh.lost.Store(true)
		}
	}
	s.changed(Change{Kind: Reconnected})
	return fresh, nil
}

func (s *Server) redial(ctx context.Context) (*session, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	for deadline := time.Now().Add(restartWait); ; {
		fresh, err := s.dial(ctx)
		if !isDialError(err) || time.Now().After(deadline) {
			return fresh, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(restartWait / 20):
		}
	}
}

// A replay says when a failed request may be sent again.
type replay bool

const (
	always     replay = true
	ifNeverRan replay = false
)

// do sends a request, and once more on a new session if that is safe.
func do[T any](ctx context.Context, s *Server, again replay, send func(*request) (T, error)) (T, error) {
	var none T
	for attempt := 1; ; attempt++ {
		current, err := s.connected(ctx)
		if err != nil {
			return none, err
		}
		r := s.begin(ctx, current)
		result, err := send(r)
		err = blame(r.ctx, err)
		s.finish(r)

		switch reply := serverReply(err); {
		case err == nil:
			return result, nil
		case ctx.Err() != nil:
			return none, ctx.Err()
		case r.inputFailure() != nil:
			return none, r.inputFailure()
		case reply != nil:
			return none, &RequestError{s.name, reply.Message}
		case isSilence(err):
			return none, s.unavailable(ctx, "gave up on", &lostReply{fmt.Errorf("%w; DOCAGENT_TOOL_TIMEOUT allows longer", err)})
		}
		if !current.survives(err) {
			current.lost.Store(true)
		}
		if attempt > 1 || again == ifNeverRan && !neverArrived(err) {
			if err = current.explain(err); !turnedAway(err) {
				err = &lostReply{err}
			}
			return none, s.unavailable(ctx, "no result from", err)
		}
	}
}

// unavailable reports a failed connection, unless the caller gave up first.
func (s *Server) unavailable(ctx context.Context, what string, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case agent.StopOf(err) == agent.Unavailable:
		return err
	}
	return agent.Fail(agent.Unavailable, fmt.Errorf("%s %s: %w", what, s.target, err))
}
