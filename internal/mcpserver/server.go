// Package mcpserver serves MCP over stdio and HTTP, in both protocol eras:
// the legacy one, which has a handshake and sessions, and the current one,
// which has neither. The packages below it build the servers themselves.
package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"

	"docagent/internal/version"
)

const (
	// currentEra is the first protocol version without sessions. Versions are
	// dates, so they compare as strings.
	currentEra        = "2026-07-28"
	lastLegacyVersion = "2025-11-25"

	// maxMessageBytes bounds a line on stdio and a request body over HTTP.
	maxMessageBytes = 4 << 20

	// callTimeout frees a call whose client left while it was being asked for
	// a sample or a form. It is long enough for a person to answer.
	callTimeout = 30 * time.Minute

	methodInitialize = "initialize"
	methodListen     = "subscriptions/listen"
)

// A Service is what a transport serves. It has either Shared or PerSession.
type Service struct {
	// Shared serves every client, in both eras.
	Shared *mcp.Server
	// Sessionless says that Shared never asks or notifies a client. Over HTTP
	// it then keeps nothing for legacy clients either.
	Sessionless bool
	// PerSession builds a server for one client, whose tools may then change
	// without anyone else noticing. Only the legacy era has sessions, so the
	// server must be limited to [LegacyVersions].
	PerSession func() *mcp.Server
}

// New returns a server that offers nothing until tools, resources or prompts
// are added. Its ResourceUpdated never waits for a subscriber. opts may be nil.
func New(name string, opts *mcp.ServerOptions) *mcp.Server {
	options := *cmp.Or(opts, &mcp.ServerOptions{})
	// Left to itself, the SDK would advertise logging.
	options.Capabilities = cmp.Or(options.Capabilities, &mcp.ServerCapabilities{})
	server := mcp.NewServer(&mcp.Implementation{Name: name, Version: version.String()}, &options)
	server.AddReceivingMiddleware(dropNullArguments)
	server.AddSendingMiddleware(pushInBackground)
	return server
}

// FixedLists are the capabilities of a server that never sends list_changed,
// which spares its clients an open stream. They name all three lists because
// the SDK answers for each, if only with an empty one.
func FixedLists() *mcp.ServerCapabilities {
	return &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}, Prompts: &mcp.PromptCapabilities{}}
}

// LegacyVersions lists the protocol versions that have sessions.
func LegacyVersions() []string {
	return slices.DeleteFunc(mcp.SupportedProtocolVersions(), func(v string) bool { return v >= currentEra })
}

// servers returns the source of each new session's server, with the
// middleware of every transport in place, and any given.
func (s Service) servers(log *zap.Logger, middleware ...mcp.Middleware) func() *mcp.Server {
	middleware = append([]mcp.Middleware{contain(log)}, middleware...)
	if s.PerSession == nil {
		s.Shared.AddReceivingMiddleware(middleware...)
		return func() *mcp.Server { return s.Shared }
	}
	return func() *mcp.Server {
		server := s.PerSession()
		server.AddReceivingMiddleware(middleware...)
		return server
	}
}

// contain keeps a handler that panics or never returns from harming the rest
// of the server.
func contain(log *zap.Logger) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
			defer func() {
				if cause := recover(); cause != nil {
					log.Error("handler panicked", zap.String("method", method), zap.Any("cause", cause), zap.Stack("stack"))
					result, err = nil, &jsonrpc.Error{
						Code:    jsonrpc.CodeInternalError,
						Message: fmt.Sprintf("internal error in %s; the server's log has the cause", method),
					}
				}
			}()
			if method != methodListen {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, callTimeout)
				defer cancel()
			}
			return next(ctx, method, req)
		}
	}
}
