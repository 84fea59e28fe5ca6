package mcpserver

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A subscription is one client's interest in one resource.
type subscription struct {
	session mcp.Session
	listen  any // the id of the listen request; nil in the legacy era
	uri     string
}

// pushInBackground gives each subscription a sender of its own, so that a
// client that stops reading holds up nobody else. Updates that pile up behind
// a send become one: they all say the same thing.
func pushInBackground(next mcp.MethodHandler) mcp.MethodHandler {
	var (
		mu      sync.Mutex
		sending = map[subscription]bool{} // true if another update is due afterwards
	)
	anotherDue := func(to subscription) bool {
		mu.Lock()
		defer mu.Unlock()
		if !sending[to] {
			delete(sending, to)
			return false
		}
		sending[to] = false
		return true
	}
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		update, ok := req.GetParams().(*mcp.ResourceUpdatedNotificationParams)
		if !ok {
			return next(ctx, method, req)
		}
		to := subscription{req.GetSession(), update.Meta[mcp.MetaKeySubscriptionID], update.URI}
		mu.Lock()
		_, busy := sending[to]
		sending[to] = busy
		mu.Unlock()
		if !busy {
			go func() {
				for due := true; due; due = anotherDue(to) {
					// This fails only when the subscriber has gone.
					_, _ = next(context.WithoutCancel(ctx), method, req)
				}
			}()
		}
		return nil, nil
	}
}
