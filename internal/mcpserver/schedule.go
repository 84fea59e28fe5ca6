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

	// version is the protocol version of the handshake, and empty before it.
	version string

	inOrder, inputEnded bool
}

// A call is a request that the server has been given and has not answered.
type call struct {
	// A listen stays open, so it counts as running only until it is acknowledged.
	listen, acknowledged bool
	// dropReply is set for a cancelled call, and for the handshake that we made up.
	dropReply bool
	batch     *batch
}

// A scheduleState tells the reader what to do next.
type scheduleState int

const (
	ready      scheduleState = iota // run the line that comes with it
	wantsInput                      // wait for a line or a reply
	busy                            // wait for a reply
	finished                        // the input has ended, and every call is answered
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
	switch {
	case next.members == nil:
		s.enqueue(next)
	case s.version == "" || s.version > lastWithBatches:
		s.enqueue(refuse(jsonrpc.ID{}, jsonrpc.CodeInvalidRequest,
			"a batch needs a handshake for protocol version "+lastWithBatches+"; send one message a line"))
	default:
		for _, member := range next.members {
			s.enqueue(member)
		}
	}
}

func (s *schedule) enqueue(next line) {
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
		case s.version != "":
		case message.Method == methodInitialize:
			s.version = agreedVersion(message)
		case needsHandshake(message):
			s.version, s.inOrder = lastLegacyVersion, true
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

// start counts a call as running, or refuses it if its id is in use.
func (s *schedule) start(next line) line {
	request, ok := next.message.(*jsonrpc.Request)
	if !ok || !request.IsCall() {
		return next
	}
	if _, taken := s.calls[request.ID]; taken {
		refused := refuse(request.ID, jsonrpc.CodeInvalidRequest,
			fmt.Sprintf("id %v belongs to a request in progress; use another", request.ID.Raw()))
		refused.batch = next.batch
		return refused
	}
	if s.calls == nil {
		s.calls = map[jsonrpc.ID]call{}
	}
	s.calls[request.ID] = call{listen: request.Method == methodListen, dropReply: request.Extra == standIn{}, batch: next.batch}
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
		open.dropReply = true
		s.calls[id] = open
	} else if id.IsValid() {
		for i, waiting := range s.queue {
			if request, ok := waiting.message.(*jsonrpc.Request); ok && request.ID == id {
				s.queue[i].message = nil // the empty line stays, since a batch may be counting on it
			}
		}
	}
	return true
}

// sending notes a message before the client can see and react to it. If it is
// a reply, sending returns the call that it answers.
func (s *schedule) sending(message jsonrpc.Message) (answered call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch message := message.(type) {
	case *jsonrpc.Request:
		if message.IsCall() {
			s.asked = append(s.asked, message.ID)
		}
	case *jsonrpc.Response:
		answered = s.calls[message.ID]
		delete(s.calls, message.ID)
		if answered.acknowledged {
			s.running++ // until this reply is out
		}
	}
	return answered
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
			if open.listen && !open.acknowledged {
				open.acknowledged = true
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
