package mcpserver

import (
	"bufio"
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"
)

// listChangedDelay outlasts the 10 ms for which the SDK holds list_changed back.
const listChangedDelay = 50 * time.Millisecond

// ServeStdio serves one client, a message a line, until ctx ends or else the
// input ends and every request in it has had its reply.
//
// The client may be a shell: it need not shake hands, and a bad line gets an
// error and does not stop the rest. If the client skips the handshake, or does
// not wait for its first reply, its lines run one after the other.
func ServeStdio(ctx context.Context, service Service, in io.Reader, out io.Writer, log *zap.Logger) error {
	conn := &stdioConn{
		out:     out,
		lines:   make(chan line),
		written: make(chan struct{}, 1),
		closed:  make(chan struct{}),
	}
	var middleware []mcp.Middleware
	if service.PerSession != nil {
		middleware = append(middleware, conn.watchTools)
	}
	defer conn.Close()
	go conn.readLines(bufio.NewReader(in))

	session, err := service.servers(log, middleware...)().Connect(ctx, conn, nil)
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- session.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		conn.Close() // which cancels the calls in progress
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(shutdownGrace):
		return nil
	}
}

// A stdioConn moves lines between the streams and the SDK, when its schedule
// says so. The SDK's own transport drops replies at the end of input.
type stdioConn struct {
	lines   chan line // closed at the end of input, once readErr is set
	readErr error

	toolsChanged atomic.Bool // if set, list_changed may still follow the last reply

	writeMu    sync.Mutex
	out        io.Writer
	hasReplied atomic.Bool
	written    chan struct{} // wakes Read, as a write may let the next line run

	schedule schedule

	closeOnce sync.Once
	closed    chan struct{}
}

// watchTools notes a call that changes the tool list, of which the SDK gives no sign.
func (c *stdioConn) watchTools(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		call, ok := req.(*mcp.CallToolRequest)
		if !ok {
			return next(ctx, method, req)
		}
		tools := func() []*mcp.Tool {
			list, err := next(ctx, "tools/list", &mcp.ListToolsRequest{Session: call.Session, Params: &mcp.ListToolsParams{}})
			if err != nil {
				return nil
			}
			return list.(*mcp.ListToolsResult).Tools
		}
		before := tools()
		result, err := next(ctx, method, req)
		if !slices.Equal(before, tools()) {
			c.toolsChanged.Store(true)
		}
		return result, err
	}
}

func (c *stdioConn) readLines(in *bufio.Reader) {
	defer close(c.lines)
	for first := true; ; first = false {
		next, err := readLine(in)
		if err != nil {
			c.readErr = err
			return
		}
		// A second line before our first reply means that a script is piping them in.
		if !c.hasReplied.Load() && (!first || in.Buffered() > 0) {
			c.schedule.runInOrder()
		}
		select {
		case c.lines <- next:
		case <-c.closed:
			return
		}
	}
}

func (c *stdioConn) Read(context.Context) (jsonrpc.Message, error) {
	for {
		next, state := c.schedule.next()
		var lines <-chan line
		switch state {
		case ready:
			if next.message != nil {
				return next.message, nil
			}
			if err := c.write(next.refusal, next.batch); err != nil {
				return nil, err
			}
			continue
		case finished:
			if c.toolsChanged.Load() {
				time.Sleep(listChangedDelay)
			}
			return nil, c.readErr
		case wantsInput:
			lines = c.lines
		}
		select {
		case next, ok := <-lines:
			if ok {
				c.schedule.add(next)
			} else {
				c.schedule.endInput()
			}
		case <-c.written:
		case <-c.closed:
			return nil, io.EOF
		}
	}
}

func (c *stdioConn) Write(_ context.Context, message jsonrpc.Message) error {
	answered := c.schedule.sending(message)
	outgoing := message
	if answered.dropReply {
		outgoing = nil
	}
	err := c.write(outgoing, answered.batch)
	c.schedule.sent(message)
	select {
	case c.written <- struct{}{}:
	default:
	}
	return err
}

// write sends a message, or adds it to the batch that it answers. A nil message
// stands for the reply to a cancelled call.
func (c *stdioConn) write(message jsonrpc.Message, in *batch) error {
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	switch {
	case in != nil:
		return in.settle(c.out, message)
	case message == nil:
		return nil
	}
	c.hasReplied.Store(true)
	return writeLine(c.out, message)
}

func (c *stdioConn) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return nil
}

func (c *stdioConn) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *stdioConn) SessionID() string { return "" }
