// Package chattest runs "docagent serve chat" as a process, for tests and benchmarks.
package chattest

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os/exec"
	"strings"
	"testing"

	"docagent/internal/mcpserver/servertest"
	"docagent/internal/testbin"
)

// A Server keeps its address across restarts.
type Server struct {
	URL string
	// Dir is the working folder of the next start.
	Dir string

	command *exec.Cmd
}

// Launch serves the history in dir on a free loopback port.
func Launch(dir string) (*Server, error) {
	s := &Server{URL: "http://127.0.0.1:0/mcp", Dir: dir}
	return s, s.start()
}

// Start is Launch for the length of a test.
func Start(t testing.TB, dir string) *Server {
	t.Helper()
	s, err := Launch(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Kill)
	return s
}

// Kill ends the process with no chance to tidy up.
func (s *Server) Kill() { servertest.Kill(s.command) }

// Restart starts a killed server again.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	if err := s.start(); err != nil {
		t.Fatal(err)
	}
}

func (s *Server) addr() string {
	return strings.TrimSuffix(strings.TrimPrefix(s.URL, "http://"), "/mcp")
}

// start returns once the server has logged that it listens.
func (s *Server) start() error {
	binary, err := testbin.Build()
	if err != nil {
		return err
	}
	command := exec.Command(binary, "serve", "chat")
	command.Dir, command.Env = s.Dir, testbin.Env(s.Dir)
	url, err := servertest.LaunchAt(command, s.addr())
	if err != nil {
		return err
	}
	s.URL, s.command = url, command
	return nil
}

// Proxy puts a proxy in front of the server, which gives each request to
// intercept. Its endpoint is its URL and "/mcp".
func (s *Server) Proxy(intercept func(w http.ResponseWriter, r *http.Request, server http.Handler)) *httptest.Server {
	addr := s.addr()
	forward := &httputil.ReverseProxy{
		Rewrite:  func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host, r.Out.Host = "http", addr, addr },
		ErrorLog: log.New(io.Discard, "", 0),
	}
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { intercept(w, r, forward) }))
}

// HoldPushes intercepts as a proxy that buffers streams does, which leaves a
// client with only its poll.
func HoldPushes(w http.ResponseWriter, r *http.Request, server http.Handler) {
	if r.Header.Get("Mcp-Method") == "subscriptions/listen" {
		w = httptest.NewRecorder()
	}
	server.ServeHTTP(w, r)
}
