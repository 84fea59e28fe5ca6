package mcpserver

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxCalls bounds both the calls that run at once on stdio and the lines that
// are read ahead of them. Further input waits in its pipe.
const maxCalls = 64

// A schedule decides when each line from a stdio client may run.
type schedule struct {
	mu      sync.Mutex
	urgent  []line // answers and cancellations, which a running call may be waiting for
	queue   []line
	calls   map[jsonrpc.ID]call
	running int          // calls whose reply, or acknowledgement, is still to be written
	asked   []jsonrpc.ID // our requests that the client has yet to answer

	inOrder, shookHands, inputEnded bool
}

// A call is a request that the server has been given and has not answered.
type call struct {
	listen bool // stays open, so it counts as running only until it is acknowledged
	parked bool // an acknowledged listen
	silent bool // nobody wants the reply
}

type scheduleState int

const (
	ready scheduleState = iota
	wantsInput
	busy
	finished
)

func (s *schedule) runInOrder() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inOrder = true
}

func (s *schedule) endInput() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inputEnded = true
}

func (s *schedule) add(next line) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch message := next.message.(type) {
	case *jsonrpc.Response:
		s.asked = slices.DeleteFunc(s.asked, func(id jsonrpc.ID) bool { return id == message.ID })
		s.urgent = append(s.urgent, next)
		return
	case *jsonrpc.Request:
		switch {
		case s.cancel(message):
			s.urgent = append(s.urgent, next)
			return
		case message.Method == methodInitialize:
			s.shookHands = true
		case !s.shookHands && needsHandshake(message):
			s.shookHands, s.inOrder = true, true
			s.queue = append(s.queue, line{message: standInHandshake()})
		}
	}
	s.queue = append(s.queue, next)
}

// next returns the line to run now or else, as its state, what to wait for.
func (s *schedule) next() (line, scheduleState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case len(s.urgent) > 0:
		return shift(&s.urgent), ready
	case len(s.queue) > 0 && (s.running == 0 || !s.inOrder && s.running < maxCalls):
		return s.start(shift(&s.queue)), ready
	case !s.inputEnded && (len(s.queue) < maxCalls || len(s.asked) > 0):
		return line{}, wantsInput
	case len(s.asked) > 0:
		unanswered := refuse(shift(&s.asked), jsonrpc.CodeInternalError, "the client's input ended before it answered")
		return line{message: unanswered.refusal}, ready
	case s.running > 0:
		return line{}, busy
	default:
		return line{}, finished
	}
}

func (s *schedule) start(next line) line {
	request, ok := next.message.(*jsonrpc.Request)
	if !ok || !request.IsCall() {
		return next
	}
	if _, taken := s.calls[request.ID]; taken {
		return refuse(request.ID, jsonrpc.CodeInvalidRequest,
			fmt.Sprintf("id %v belongs to a request in progress; use another", request.ID.Raw()))
	}
	if s.calls == nil {
		s.calls = map[jsonrpc.ID]call{}
	}
	s.calls[request.ID] = call{listen: request.Method == methodListen, silent: request.Extra == standIn{}}
	s.running++
	return next
}

// cancel reports whether a request is a cancellation. If so, the call that it
// names gets no reply, and never starts if it is still waiting.
func (s *schedule) cancel(request *jsonrpc.Request) bool {
	if request.Method != "notifications/cancelled" || request.IsCall() {
		return false
	}
	var params mcp.CancelledParams
	_ = json.Unmarshal(request.Params, &params) // a bad cancellation names no call
	id, _ := jsonrpc.MakeID(params.RequestID)
	if open, ok := s.calls[id]; ok {
		open.silent = true
		s.calls[id] = open
	} else if id.IsValid() {
		s.queue = slices.DeleteFunc(s.queue, func(waiting line) bool {
			request, ok := waiting.message.(*jsonrpc.Request)
			return ok && request.ID == id
		})
	}
	return true
}

// sending notes a message before the client can see and react to it, and
// reports whether the client wants it.
func (s *schedule) sending(message jsonrpc.Message) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch message := message.(type) {
	case *jsonrpc.Request:
		if message.IsCall() {
			s.asked = append(s.asked, message.ID)
		}
	case *jsonrpc.Response:
		answered := s.calls[message.ID]
		delete(s.calls, message.ID)
		if answered.parked {
			s.running++ // until this reply is out
		}
		return !answered.silent
	}
	return true
}

// sent notes that a message is out, so that whatever follows it may run.
func (s *schedule) sent(message jsonrpc.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch message := message.(type) {
	case *jsonrpc.Request:
		if message.Method != "notifications/subscriptions/acknowledged" {
			return
		}
		for id, open := range s.calls {
			if open.listen && !open.parked {
				open.parked = true
				s.calls[id] = open
				s.running--
			}
		}
	case *jsonrpc.Response:
		s.running--
	}
}

func shift[T any](queue *[]T) T {
	first := (*queue)[0]
	*queue = slices.Delete(*queue, 0, 1)
	return first
}

// needsHandshake reports whether the SDK refuses a request that no
// initialize has preceded.
func needsHandshake(request *jsonrpc.Request) bool {
	if !request.IsCall() || request.Method == "ping" || request.Method == "server/discover" {
		return false
	}
	var params struct {
		Meta mcp.Meta `json:"_meta"`
	}
	_ = json.Unmarshal(request.Params, &params) // the SDK reports bad params
	version, _ := params.Meta[mcp.MetaKeyProtocolVersion].(string)
	return version < currentEra
}

// standIn marks the handshake that we make on behalf of a client that skipped it.
type standIn struct{}

func standInHandshake() *jsonrpc.Request {
	id, _ := jsonrpc.MakeID("handshake") // any string will do
	return &jsonrpc.Request{
		ID:     id,
		Method: methodInitialize,
		Params: json.RawMessage(`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"pipe","version":"0"}}`),
		Extra:  standIn{},
	}
}
