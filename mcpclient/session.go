package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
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
	// address and oldSSE describe a session over HTTP.
	address string
	oldSSE  bool
	lost    atomic.Bool
}

// handshakeWaits bounds the first attempt to connect, and the second.
// A child gets longer, since npx and uvx may have to download it.
func (s *Server) handshakeWaits() (first, second time.Duration) {
	first, second = 4*time.Second, 5*time.Second
	if s.http == nil {
		first, second = 8*time.Second, 30*time.Second
	}
	return cmp.Or(s.options.firstWait, first), cmp.Or(s.options.secondWait, second)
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
		if sseErr == nil || needsSignIn(sseErr) {
			return overSSE, sseErr
		}
		return nil, err
	case refused, isDialError(err), needsSignIn(err), errors.Is(err, errWebPage):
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

	current := &session{address: s.target.URL, oldSSE: oldSSE}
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
	if failure, ok := errors.AsType[*url.Error](err); ok { // which quotes the address, key and all
		if isDialError(err) {
			return fmt.Errorf("%w; check the address, and that the server is running", failure.Err)
		}
		return failure.Err
	}
	message := err.Error()
	if _, query, ok := strings.Cut(s.address, "?"); ok {
		message = strings.ReplaceAll(message, "?"+query, "")
	}
	switch {
	case isSilence(err):
		return err
	case s.ClientSession == nil:
		return fmt.Errorf("it does not speak MCP (%s); check the address", excerpt(message, 300))
	}
	return errors.New(message)
}

// survives reports whether the session is still of use after a request has failed with err.
func (s *session) survives(err error) bool {
	if errors.Is(err, mcp.ErrConnectionClosed) || neverArrived(err) {
		return false
	}
	if s.stdio != nil {
		return !isPipeError(err)
	}
	_, oneExchange := errors.AsType[*url.Error](err)
	return oneExchange && !s.oldSSE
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
