// Package chatclient is a person's end of the chat room: a prompt at the
// terminal, or a pipe. It knows the server only by its tools.
package chatclient

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"docagent/agent"
	"docagent/mcpclient"
)

const (
	// replyWait outlasts a server that is waiting for its file.
	replyWait = 20 * time.Second
	// retryPause is the rest between attempts to reach a server that is away.
	retryPause = 250 * time.Millisecond
)

// A Client is one person's connection to a room.
type Client struct {
	server *mcpclient.Server
	user   string
	// news is signalled when there may be new messages.
	news chan struct{}
}

// Connect reaches the room at target, to speak there as user.
func Connect(ctx context.Context, target mcpclient.Target, user string) (c *Client, err error) {
	c = &Client{user: user, news: make(chan struct{}, 1)}
	c.server, err = mcpclient.Connect(ctx, target, mcpclient.Options{
		OnChange: func(mcpclient.Change) { signal(c.news) },
		Timeout:  replyWait,
		OneShot:  true, // the room's tools never change
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Close leaves the room.
func (c *Client) Close() { c.server.Close() }

// signal never waits: signals that nobody has taken yet merge.
func signal(to chan<- struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

// send delivers text exactly once. While the server is away it asks keepTrying,
// and repeats the call under one key, since a lost reply may mean either outcome.
func (c *Client) send(ctx context.Context, text string, keepTrying func() bool) error {
	arguments := struct {
		User     string `json:"user"`
		Message  string `json:"message"`
		IsHuman  bool   `json:"is_human"`
		RetryKey string `json:"retry_key"`
	}{c.user, text, true, rand.Text()}
	for {
		_, err := call[struct{}](ctx, c, "send_message", arguments)
		if !isAway(err) || !keepTrying() {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryPause):
		}
	}
}

// errNoRoom marks an MCP server that answers, but not as a chat room does.
var errNoRoom = errors.New("is no chat room; give the address of docagent serve chat")

// isAway reports whether the same call may work later.
func isAway(err error) bool {
	return agent.StopOf(err) == agent.Unavailable && !errors.Is(err, errNoRoom)
}

// call returns a tool's structured result.
func call[Result any](ctx context.Context, c *Client, tool string, arguments any) (out Result, err error) {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return out, err
	}
	result, err := c.server.Call(ctx, tool, encoded)
	if refusal, ok := errors.AsType[*mcpclient.RequestError](err); ok {
		return out, c.noRoom(refusal.Message)
	}
	switch {
	case err != nil:
		return out, err
	case result.IsError:
		return out, errors.New(mcpclient.ResultText(result))
	case result.StructuredContent == nil:
		return out, c.noRoom(tool + " gives only text")
	}
	if encoded, err = json.Marshal(result.StructuredContent); err == nil {
		err = json.Unmarshal(encoded, &out)
	}
	return out, err
}

func (c *Client) noRoom(sign string) error {
	return agent.Fail(agent.Unavailable, fmt.Errorf("%s: %s %w", sign, c.server.Target(), errNoRoom))
}
