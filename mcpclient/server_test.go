package mcpclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/agent"
)

func TestListsCallsAndReads(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, target Target) {
		server := connect(t, target, Options{})
		if tools, err := server.Tools(t.Context()); len(tools) != 10 || server.Name() != "fixture" {
			t.Errorf("%s has %d tools in all its pages, want 10: %v", server.Name(), len(tools), err)
		}
		const exact = `{"id":9007199254740993,"price":1.10}`
		if got := call(t.Context(), t, server, "echo", exact); got != exact {
			t.Errorf("the server got %s", got)
		}
		if parts, err := server.Read(t.Context(), "note:/a"); err != nil || parts[0].Text != "hello" {
			t.Errorf("read %v, %v", parts, err)
		}
		_, err := server.Call(t.Context(), "missing", nil)
		if _, ok := errors.AsType[*RequestError](err); !ok {
			t.Errorf("an unknown tool gave %v", err)
		}
	})
}

func TestAnArgumentThatAServerWantsAsAHeaderIsSentAsOne(t *testing.T) {
	fixture := newFixture()
	schema := json.RawMessage(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`)
	fixture.AddTool(&mcp.Tool{Name: "route", InputSchema: schema}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return text(r.Extra.Header.Get("Mcp-Param-Region")), nil
	})
	server := connect(t, Target{URL: serve(t, handlerFor("modern", fixture)).URL}, Options{})
	if got, err := toolNamed(t, server, "route").Call(t.Context(), []byte(`{"region":"eu"}`)); got.Text != "eu" {
		t.Errorf("got %q, %v", got.Text, err)
	}
	if got := string(toolNamed(t, server, "echo").Schema()); got != `{"type":"object"}` {
		t.Errorf("another tool's schema is %s", got)
	}
}

func TestANewToolIsThereForTheVeryNextStep(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, target Target) {
		server := connect(t, target, Options{})
		if _, err := toolNamed(t, server, "grow").Call(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		toolNamed(t, server, "grown")
	})
}

func TestListChangedRefreshesTheTools(t *testing.T) {
	for _, kind := range []string{"modern", "legacy"} {
		fixture := newFixture()
		var heard atomic.Bool
		server := connect(t, Target{URL: serve(t, handlerFor(kind, fixture)).URL}, Options{OnChange: func(c Change) { heard.Store(c.Kind == ToolsChanged) }})
		toolNamed(t, server, "echo")
		eventually(t, "list_changed", func() bool {
			addTool(fixture, "new", nil)
			time.Sleep(30 * time.Millisecond)
			return heard.Load()
		})
		toolNamed(t, server, "new")
	}
}

func TestSampling(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, target Target) {
		server := connect(t, target, Options{})
		want := Sample{"fixture", []Message{{"system", "be brief"}, {"user", "a name?"}}, maxSampleTokens}
		run := WithSampler(t.Context(), func(_ context.Context, got Sample) (string, error) {
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
			return "Ada", nil
		})
		for range maxSamples {
			if got := call(run, t, server, "sample", ""); got != "Ada" {
				t.Fatalf("got %q", got)
			}
		}
		_, err := server.Call(run, "sample", nil)
		wantError(t, err, agent.Failed, "more than 20 times")

		limited := WithSampler(t.Context(), func(context.Context, Sample) (string, error) {
			return "", agent.Fail(agent.RateLimited, errors.New("try later"))
		})
		_, err = server.Call(limited, "sample", nil)
		wantError(t, err, agent.RateLimited, "try later")
	})
}

func TestEachRunKeepsItsOwnSampler(t *testing.T) {
	server := connect(t, Target{URL: serve(t, handlerFor("modern", newFixture())).URL}, Options{})
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			run := WithSampler(t.Context(), func(context.Context, Sample) (string, error) { return fmt.Sprint(i), nil })
			if result, err := server.Call(run, "sample", nil); err != nil || ResultText(result) != fmt.Sprint(i) {
				t.Errorf("run %d got %v, %v", i, result, err)
			}
		})
	}
	runs.Wait()
}

func TestElicitation(t *testing.T) {
	onEveryTransport(t, func(t *testing.T, target Target) {
		if got := call(t.Context(), t, connect(t, target, Options{}), "elicit", ""); got != "decline null" {
			t.Errorf("with nobody to ask, got %q", got)
		}
		if got := call(t.Context(), t, connect(t, target, Options{Elicit: answerAfter(0)}), "elicit", ""); got != `accept {"name":"Ada"}` {
			t.Errorf("got %q", got)
		}
	})
}

func TestFormKeepsLargeIntegers(t *testing.T) {
	const filled = `{"id":9007199254740993,"price":1.5,"zip":"7"}`
	if content, err := formContent(json.RawMessage(filled)); err != nil || string(compactJSON(content)) != filled {
		t.Errorf("got %v, %v", content, err)
	}
}

func answerAfter(delay time.Duration) func(context.Context, string, string, json.RawMessage) (json.RawMessage, error) {
	return func(context.Context, string, string, json.RawMessage) (json.RawMessage, error) {
		time.Sleep(delay)
		return json.RawMessage(`{"name":"Ada"}`), nil
	}
}

func TestProgressAndAPersonsTimeAreNotSilence(t *testing.T) {
	t.Parallel()
	var steps atomic.Int32
	options := Options{Timeout: 2 * time.Second, Elicit: answerAfter(2500 * time.Millisecond), OnProgress: func(Progress) { steps.Add(1) }}
	server := connect(t, childTarget("modern"), options)
	var calls sync.WaitGroup
	for _, name := range []string{"plod", "elicit"} {
		calls.Go(func() {
			if _, err := server.Call(t.Context(), name, nil); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
	if calls.Wait(); steps.Load() == 0 {
		t.Error("no progress was reported")
	}
}

func TestAHungToolTimesOut(t *testing.T) {
	server := connect(t, childTarget("modern"), Options{})
	writer, reader := toolNamed(t, server, "hang"), toolNamed(t, server, "get_hung")
	server.options.Timeout = 50 * time.Millisecond
	_, err := writer.Call(t.Context(), nil)
	wantError(t, err, agent.Unavailable, "hang may have run", "no reply within 50ms")
	_, err = reader.Call(t.Context(), nil)
	wantError(t, err, agent.Failed, "no reply within 50ms") // which goes back to the model
}

func TestARestartIsMended(t *testing.T) {
	for _, kind := range []string{"modern", "legacy", "sse"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			handler := new(swappable).set(handlerFor(kind, newFixture()))
			web := serve(t, handler)
			var reconnected, updated atomic.Bool
			server := connect(t, Target{URL: web.URL}, Options{OnChange: func(c Change) {
				reconnected.CompareAndSwap(false, c.Kind == Reconnected)
				updated.CompareAndSwap(false, c == Change{ResourceUpdated, "note:/a"})
			}})
			if err := server.Subscribe(t.Context(), "note:/a"); err != nil {
				t.Fatal(err)
			}

			restarted := newFixture()
			addTool(restarted, "new", nil)
			handler.set(handlerFor(kind, restarted))
			web.CloseClientConnections()
			eventually(t, "the reconnection", func() bool {
				_, err := server.Resources(t.Context())
				return err == nil && reconnected.Load()
			})
			toolNamed(t, server, "new")
			eventually(t, "a push", func() bool {
				_ = restarted.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: "note:/a"})
				return updated.Load()
			})
		})
	}
}

// onCall hands the first tools/call to fault, and counts them all.
func onCall(calls *atomic.Int32, fault http.HandlerFunc) http.HandlerFunc {
	next := handlerFor("legacy", newFixture())
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte("tools/call")) && calls.Add(1) == 1 {
			fault(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

func respond(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestACallIsRepeatedOnlyIfItCannotHaveRun(t *testing.T) {
	for name, test := range map[string]struct {
		fault    http.HandlerFunc
		repeated bool
	}{
		"forgotten":               {respond(404, "text/plain", "session not found"), true},
		"forgotten, Python's way": {respond(404, "application/json", `{"jsonrpc":"2.0","id":"server-error","error":{"code":-32600,"message":"Session not found"}}`), true},
		"forgotten, Node's way":   {respond(400, "application/json", `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`), true},
		"bad gateway":             {respond(502, "text/html", "<html>"), false},
		"connection dropped":      {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, false},
		"stream without a reply":  {respond(200, "text/event-stream", ""), false},
		"reply that is not JSON":  {respond(200, "application/json", "{"), false},
	} {
		t.Run(name, func(t *testing.T) {
			var calls atomic.Int32
			server := connect(t, Target{URL: serve(t, onCall(&calls, test.fault)).URL}, Options{})
			_, err := server.Call(t.Context(), "echo", nil)
			if test.repeated && (err != nil || calls.Load() != 2) || !test.repeated && (agent.StopOf(err) != agent.Unavailable || calls.Load() != 1) {
				t.Errorf("%d calls ended in %v", calls.Load(), err)
			}
			if got := call(t.Context(), t, server, "echo", `{"n":1}`); got != `{"n":1}` {
				t.Errorf("the next call got %q", got)
			}
		})
	}
}

func TestABadAddressFailsWithItsCause(t *testing.T) {
	t.Parallel()
	closed := serve(t, nil)
	closed.Close()
	silent := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}
	for want, address := range map[string]string{
		"that the server is running": closed.URL,
		"no reply within":            serve(t, http.HandlerFunc(silent)).URL,
		"a web page":                 serve(t, respond(200, "text/html", "<html>")).URL,
		"does not speak MCP":         serve(t, respond(200, "application/json", `{"ok":true}`)).URL,
		"often ends in /mcp":         serve(t, http.NotFoundHandler()).URL,
		"HTTP 401":                   serve(t, respond(401, "text/plain", "")).URL,
		"use --allow-host":           serve(t, respond(403, "text/plain", "use --allow-host")).URL,
	} {
		var options Options
		if want == "no reply within" {
			options = impatient
		}
		_, err := Connect(t.Context(), Target{URL: address + "/?key=hunter2"}, options)
		wantError(t, err, agent.Unavailable, want)
		if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q shows the address's key", err)
		}
	}
}

func TestHeadersStayWithTheirOrigin(t *testing.T) {
	var leaked atomic.Bool
	elsewhere := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		leaked.CompareAndSwap(false, r.Header.Get("X-Key") != "")
	}))
	redirect := http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect)
	oldSSE := func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.NotFound(w, r)
			return
		}
		respond(200, "text/event-stream", "event: endpoint\ndata: "+elsewhere.URL+"\n\n")(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
	for _, handler := range []http.Handler{redirect, http.HandlerFunc(oldSSE)} {
		target := Target{URL: serve(t, handler).URL, Headers: http.Header{"X-Key": {"secret"}}}
		if _, err := Connect(t.Context(), target, Options{secondWait: 500 * time.Millisecond}); err == nil || leaked.Load() {
			t.Errorf("leaked: %v, error: %v", leaked.Load(), err)
		}
	}
}

func TestAHeldBackPushStreamIsDoneWithout(t *testing.T) {
	t.Parallel()
	next := handlerFor("legacy", newFixture())
	web := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			<-r.Context().Done()
			return
		}
		next.ServeHTTP(w, r)
	}))
	toolNamed(t, connect(t, Target{URL: web.URL}, Options{}), "echo")
}

func TestAListThatNeverEndsIsRefused(t *testing.T) {
	fixture := newFixture()
	fixture.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == "tools/list" {
				return &mcp.ListToolsResult{Tools: []*mcp.Tool{}, NextCursor: "again"}, nil
			}
			return next(ctx, method, request)
		}
	})
	group := Group{Servers: []*Server{connect(t, Target{URL: serve(t, handlerFor("legacy", fixture)).URL}, Options{})}}
	_, err := group.AgentTools(t.Context())
	wantError(t, err, agent.Unavailable, "circles")
}

func TestAnOversizedMessageIsRefused(t *testing.T) {
	var calls atomic.Int32
	endless := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for block := bytes.Repeat([]byte(" "), 1<<20); ; {
			if _, err := w.Write(block); err != nil {
				return
			}
		}
	}
	_, err := connect(t, Target{URL: serve(t, onCall(&calls, endless)).URL}, Options{}).Call(t.Context(), "echo", nil)
	wantError(t, err, agent.Unavailable, "more than 64 MB")
}
