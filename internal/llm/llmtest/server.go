// Package llmtest is a scripted model server for tests and benchmarks. It
// speaks real HTTP, and refuses the requests that Groq, or another [Kind] of server, refuses.
package llmtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A Request is one chat request as it arrived.
type Request struct {
	// Number counts requests from 1.
	Number int         `json:"-"`
	Header http.Header `json:"-"`
	Body   []byte      `json:"-"`

	Model    string    `json:"model"`
	Messages []Message `json:"messages"`
	Tools    []struct {
		Type     string `json:"type"`
		Function struct {
			Name        string          `json:"name"`
			Description string          `json:"description"`
			Parameters  json.RawMessage `json:"parameters"`
		} `json:"function"`
	} `json:"tools"`
	ToolChoice          string   `json:"tool_choice"`
	Stream              bool     `json:"stream"`
	Temperature         *float64 `json:"temperature"`
	MaxCompletionTokens int      `json:"max_completion_tokens"`
	MaxTokens           int      `json:"max_tokens"`
	ReasoningEffort     string   `json:"reasoning_effort"`
	StreamOptions       *struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
}

// A Message has the fields that any kind of server accepts.
type Message struct {
	Role       string  `json:"role"`
	Content    *string `json:"content"`
	ToolCallID string  `json:"tool_call_id"`
	ToolCalls  []struct {
		ID       string `json:"id"`
		Type     string `json:"type"`
		Function struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		} `json:"function"`
		Extra json.RawMessage `json:"extra_content"`
	} `json:"tool_calls"`

	// Images are the data URLs among the parts of the content.
	Images []string `json:"-"`

	Reasoning        string          `json:"reasoning"`
	ReasoningContent *string         `json:"reasoning_content"`
	ReasoningDetails json.RawMessage `json:"reasoning_details"`
}

// Text returns the message's content.
func (m Message) Text() string {
	if m.Content == nil {
		return ""
	}
	return *m.Content
}

// Last returns the request's last message.
func (r Request) Last() Message { return r.Messages[len(r.Messages)-1] }

// PromptTokens charges a token for every four bytes of the request, and [ImageTokens] for an image.
func (r Request) PromptTokens() int {
	images := r.Images()
	return (len(r.Body)-len(strings.Join(images, "")))/4 + len(images)*ImageTokens
}

// A Server answers chat requests at URL.
type Server struct {
	// URL is the base URL.
	URL string

	http     *httptest.Server
	kind     Kind
	respond  func(Request) Reply
	mu       sync.Mutex
	requests []Request
}

// NewServer starts a server that hands each request that Groq would accept to respond.
func NewServer(respond func(Request) Reply) *Server { return Groq.NewServer(respond) }

// NewServer starts a server of this kind, which hands each acceptable request to respond.
func (k Kind) NewServer(respond func(Request) Reply) *Server {
	s := &Server{kind: k, respond: respond}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.chat)
	mux.HandleFunc("POST /openai/v1/chat/completions", s.chat) // where the groq SDK looks
	if k == Groq {
		mux.HandleFunc("GET /v1/models", s.listModels)
	}
	s.http = httptest.NewServer(mux)
	s.URL = s.http.URL + "/v1"
	return s
}

// Start serves the replies in order until the test ends.
func Start(t testing.TB, replies ...Reply) *Server {
	s := NewServer(Script(replies...))
	t.Cleanup(s.Close)
	return s
}

// Script gives the replies in order, and then the last one again and again.
func Script(replies ...Reply) func(Request) Reply {
	return func(request Request) Reply {
		return replies[min(request.Number, len(replies))-1]
	}
}

// Close stops the server.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// Requests returns what has arrived so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	request, err := parse(body)
	request.Header = r.Header

	s.mu.Lock()
	request.Number = len(s.requests) + 1
	s.requests = append(s.requests, request)
	s.mu.Unlock()

	var reply Reply
	if err != nil {
		reply = Failure(http.StatusBadRequest, "", err.Error())
	} else if reply = s.kind.refusal(request); reply.Status == 0 {
		reply = s.respond(request)
	}
	if s.kind == Groq {
		reply = checkCalls(request, reply)
	}
	reply.write(r.Context(), w, request, s.kind)
}
