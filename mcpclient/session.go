package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The protocol has two eras, which begin and end at these versions.
const (
	firstModernVersion = "2026-07-28"
	lastLegacyVersion  = "2025-11-25"
)

// A session is one connection to a server. When it is lost, a new one takes its place.
type session struct {
	*mcp.ClientSession
	stdio *stdioLink // nil over HTTP
	lost  atomic.Bool
}

// handshakeWaits bounds the first attempt to connect, and the second.
// A child gets longer, since npx and uvx may have to download it.
func (s *Server) handshakeWaits() (first, second time.Duration) {
	switch {
	case s.options.handshakeWait > 0:
		return s.options.handshakeWait, s.options.handshakeWait
	case s.http != nil:
		return 4 * time.Second, 5 * time.Second
	default:
		return 8 * time.Second, 30 * time.Second
	}
}

// dial finds a transport and an era that the server speaks.
func (s *Server) dial(ctx context.Context) (*session, error) {
	first, second := s.handshakeWaits()
	current, err := s.handshake(ctx, first, "", false)
	if err == nil || ctx.Err() != nil {
		return current, err
	}
	status, refused := errors.AsType[*statusError](err)
	switch {
	case refused && slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, status.code):
		overSSE, sseErr := s.handshake(ctx, second, lastLegacyVersion, true)
		if _, needsSignIn := errors.AsType[*signInError](sseErr); sseErr == nil || needsSignIn {
			return overSSE, sseErr
		}
		return nil, err
	case refused, isDialError(err):
		return nil, err
	}
	// Some legacy servers hang or exit when they are asked for the modern era.
	current, err = s.handshake(ctx, second, lastLegacyVersion, false)
	if s.http != nil && isSilence(err) {
		err = silenceError(first + second)
	}
	return current, err
}

func (s *Server) handshake(ctx context.Context, wait time.Duration, version string, oldSSE bool) (*session, error) {
	ctx, dog := watch(ctx, wait)
	defer dog.stop()

	current := &session{}
	var transport mcp.Transport
	var err error
	switch client := (&http.Client{Transport: s.http}); {
	case s.http == nil:
		if current.stdio, err = startStdio(s.target); err != nil {
			return nil, err
		}
		transport = current.stdio.transport()
	case oldSSE:
		transport = &mcp.SSEClientTransport{Endpoint: s.target.URL, HTTPClient: client, MaxEventSize: maxMessageBytes}
	default:
		transport = &mcp.StreamableClientTransport{Endpoint: s.target.URL, HTTPClient: client, MaxEventSize: maxMessageBytes, MaxRetries: 2}
	}

	current.ClientSession, err = s.newClient(current).Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		err = current.explain(blame(ctx, err))
		current.close()
		return nil, err
	}
	go func() {
		_ = current.Wait() // a request in flight reports the cause
		current.lost.Store(true)
	}()
	return current, nil
}

// explain words a failure of the connection for a person.
func (s *session) explain(err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case serverReply(err) != nil:
		return fmt.Errorf("it refuses: %w", serverReply(err))
	case s.stdio != nil:
		return s.stdio.explain(err)
	}
	return cause(err)
}

func (s *session) offers() *mcp.ServerCapabilities {
	if offered := s.InitializeResult().Capabilities; offered != nil {
		return offered
	}
	return &mcp.ServerCapabilities{}
}

func (s *session) modern() bool {
	return s.InitializeResult().ProtocolVersion >= firstModernVersion
}

// close ends the session. A server that does not take its leave promptly is not waited for.
func (s *session) close() {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		if s.ClientSession != nil {
			_ = s.Close() // nothing is left to do about a failure
		}
	}()
	select {
	case <-closed:
	case <-time.After(stopGrace):
	}
	if s.stdio != nil {
		s.stdio.child.Stop()
		s.stdio.child.Stdout.Close()
	}
}
