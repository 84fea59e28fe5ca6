// Package chat is an MCP server for one chat room, shared by people and
// agents. Its history is a SQLite file that several processes may serve at once.
package chat

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/mcpserver"
)

// messagesURI is the resource whose subscribers hear of each new message.
const messagesURI = "chat://messages"

// neighbourPoll is how often we look for messages that another process wrote.
const neighbourPoll = 100 * time.Millisecond

// A Room is an open history and the server in front of it.
type Room struct {
	Server *mcp.Server

	store          *store
	stopAnnouncing context.CancelFunc
	announcing     sync.WaitGroup
}

// Open serves the history at path, which it creates if there is none. A file
// that it cannot use is left as it is.
func Open(path string) (*Room, error) {
	store, err := openStore(path)
	if err != nil {
		return nil, err
	}
	seen, err := store.count()
	if err != nil {
		store.close()
		return nil, openError(path, err)
	}
	ctx, stop := context.WithCancel(context.Background())
	room := &Room{Server: newServer(store), store: store, stopAnnouncing: stop}
	room.announcing.Go(func() { room.announce(ctx, seen) })
	return room, nil
}

// Close finishes the write in progress and closes the history.
func (r *Room) Close() error {
	r.stopAnnouncing()
	r.announcing.Wait() // it may be in the middle of a query
	return r.store.close()
}

func newServer(store *store) *mcp.Server {
	capabilities := mcpserver.FixedLists()
	capabilities.Resources.Subscribe = true
	server := mcpserver.New("docagent-chat", &mcp.ServerOptions{
		Capabilities: capabilities,
		SetCacheable: mcpserver.CachePrivately,
		SubscribeHandler: func(_ context.Context, req *mcp.SubscribeRequest) error {
			if req.Params.URI != messagesURI {
				return mcpserver.NoSuchResource(req.Params.URI, "the only resource is "+messagesURI)
			}
			return nil
		},
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
	})
	addTools(server, store)
	server.AddResource(&mcp.Resource{
		URI:         messagesURI,
		Name:        "messages",
		Description: "The latest messages. Subscribe to hear of new ones.",
		MIMEType:    "application/json",
	}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return mcpserver.TextResource(latestJSON(store))
	})
	return server
}

func latestJSON(store *store) (string, error) {
	latest, err := store.recent(defaultCount)
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(latest)
	return string(encoded), err
}

// announce tells the subscribers whenever the count moves on from seen.
func (r *Room) announce(ctx context.Context, seen int64) {
	for poll := time.Tick(neighbourPoll); ; {
		select {
		case <-ctx.Done():
			return
		case <-r.store.committed:
		case <-poll:
		}
		// After a failure, the next round tries again.
		if count, err := r.store.count(); err == nil && count != seen {
			seen = count
			_ = r.Server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: messagesURI}) // always nil
		}
	}
}
