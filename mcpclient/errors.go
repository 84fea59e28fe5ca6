package mcpclient

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"docagent/internal/remedy"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxMessageBytes is the most that a server may send in one message.
const maxMessageBytes = 64 << 20

var (
	errTooLarge         = errors.New("it sent a message of more than 64 MB; ask it for less")
	errNotJSON          = errors.New("it sent a message that is not valid JSON")
	errWebPage          = errors.New("it answers with a web page, not MCP; check the address, which often ends in /mcp")
	errSessionForgotten = errors.New("it keeps forgetting the session")
	errClosed           = errors.New("the connection is closed")
)

// A RequestError is a working server's "no" to one request, such as for
// arguments that it cannot use.
type RequestError struct {
	Server  string
	Message string
}

func (e *RequestError) Error() string { return e.Server + ": " + e.Message }

// serverReply returns the JSON-RPC error with which the server answered, or nil.
func serverReply(err error) *jsonrpc.Error {
	const rejectedByTransport = -32005 // the SDK's own code for an HTTP failure
	reply, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || reply.Code == rejectedByTransport || errors.Is(err, mcp.ErrConnectionClosed) {
		return nil
	}
	return reply
}

// A statusError is an HTTP failure, with the server's reason if it gave one.
type statusError struct {
	code   int
	reason string
}

func (e *statusError) Error() string {
	message := fmt.Sprintf("HTTP %d %s", e.code, http.StatusText(e.code))
	if e.reason != "" && !strings.EqualFold(e.reason, http.StatusText(e.code)) {
		message += " (" + e.reason + ")"
	}
	switch e.code {
	case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		message += "; check the address, which often ends in /mcp"
	}
	return message
}

// failedStatus returns a [statusError], with a remedy if a token would help.
func failedStatus(code int, reason string) error {
	if code == http.StatusUnauthorized {
		return remedy.Suggest(&statusError{code, reason}, remedy.GiveToken)
	}
	return &statusError{code, reason}
}

// A silenceError says that a server sent nothing for this long.
type silenceError time.Duration

func (e silenceError) Error() string { return "no reply within " + time.Duration(e).String() }

func isSilence(err error) bool {
	_, ok := errors.AsType[silenceError](err)
	return ok
}

func isDialError(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// neverArrived reports whether the failed request certainly did not run.
func neverArrived(err error) bool {
	return isDialError(err) || errors.Is(err, errSessionForgotten)
}

// turnedAway reports whether the request was stopped before any tool saw it.
func turnedAway(err error) bool {
	status, refused := errors.AsType[*statusError](err)
	return neverArrived(err) || needsSignIn(err) || refused && status.code < http.StatusInternalServerError
}

// excerpt puts text on one line of at most limit characters.
func excerpt(text string, limit int) string {
	return fmt.Sprintf("%.*s", limit, strings.Join(strings.Fields(text), " "))
}

// A lostReply is the failure of a request that may have reached the server.
type lostReply struct{ error }

func (e *lostReply) Unwrap() error { return e.error }
