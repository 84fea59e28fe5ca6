package mcpserver_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"docagent/internal/mcpserver"
	"docagent/internal/mcpserver/servertest"
	"docagent/internal/remedy"
)

// inEachEra runs a test once for each protocol era.
func inEachEra(t *testing.T, test func(t *testing.T, version string)) {
	for _, version := range []string{servertest.Legacy, servertest.Current} {
		t.Run(version, func(t *testing.T) { test(t, version) })
	}
}

// send makes a request with the given "Name: value" headers.
func send(t *testing.T, method, url, body string, headers ...string) (status int, reply string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, strings.ReplaceAll(value, "$HOST", request.URL.Host))
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(text)
}

func TestOneEndpointServesBothEras(t *testing.T) {
	url := servertest.Listen(t, shared(), mcpserver.HTTPOptions{})
	inEachEra(t, func(t *testing.T, version string) {
		client := servertest.Client{Version: version, Options: &mcp.ClientOptions{
			CreateMessageHandler: func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
				return &mcp.CreateMessageResult{Role: "assistant", Content: &mcp.TextContent{Text: "sampled"}}, nil
			},
		}}
		for _, session := range []*mcp.ClientSession{client.Dial(t, url), client.Dial(t, url+"/")} {
			if got := session.InitializeResult().ProtocolVersion; got != version {
				t.Errorf("agreed on %s", got)
			}
			if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "panic"}); err == nil || strings.Contains(err.Error(), "secret") {
				t.Errorf("a panic gave %v, want an error that keeps its cause for the log", err)
			}
			if got := servertest.Text(servertest.Call(t, session, "sample", `{}`)); got != "sampled" {
				t.Errorf("sampling gave %q", got)
			}
		}
	})
}

func TestSessionsKeepTheirOwnTools(t *testing.T) {
	url := servertest.Listen(t, perSession(), mcpserver.HTTPOptions{})
	enabler, other := servertest.Client{}.Dial(t, url), servertest.Client{}.Dial(t, url)
	servertest.Call(t, enabler, "enable", `{}`)
	if got := servertest.Text(servertest.Call(t, enabler, "hidden", `{}`)); got != "found" {
		t.Errorf("the enabler got %q", got)
	}
	if _, err := other.CallTool(t.Context(), &mcp.CallToolParams{Name: "hidden"}); err == nil {
		t.Error("another session could call the tool")
	}
}

// remedyNumber stands in for the command line, which words remedies as flags.
func remedyNumber(err error) string {
	fix, _, _ := remedy.Of(err)
	return fmt.Sprint(err, "; remedy ", fix)
}

func TestWhoGetsIn(t *testing.T) {
	const bearer = "Authorization: Bearer sesame"
	allowHost, chooseAuth := fmt.Sprint("remedy ", remedy.AllowHost), fmt.Sprint("remedy ", remedy.ChooseAuth)
	byDefault := servertest.Listen(t, shared(), mcpserver.HTTPOptions{Explain: remedyNumber})
	withToken := servertest.Listen(t, shared(), mcpserver.HTTPOptions{Explain: remedyNumber, Token: "sesame", AllowHosts: []string{"https://Docs.example/mcp"}})
	noAuth := servertest.Listen(t, shared(), mcpserver.HTTPOptions{Explain: remedyNumber, NoAuth: true, AllowHosts: []string{"docs.example"}})
	for _, test := range []struct {
		name, url string
		headers   []string
		status    int
		mention   string
	}{
		{"loopback", byDefault, nil, 200, "serverInfo"},
		{"localhost", byDefault, []string{"Host: LOCALHOST:1"}, 200, ""},
		{"IPv6 loopback", byDefault, []string{"Host: [::1]:1"}, 200, ""},
		{"own origin", byDefault, []string{"Origin: http://$HOST"}, 200, ""},
		{"another host", byDefault, []string{"Host: docs.example"}, 403, allowHost},
		{"a host that only starts like ours", byDefault, []string{"Host: localhost.example"}, 403, allowHost},
		{"another address as host", byDefault, []string{"Host: 192.0.2.1"}, 403, allowHost},
		{"another origin", byDefault, []string{"Origin: https://docs.example"}, 403, allowHost},
		{"another local program's page", byDefault, []string{"Origin: http://127.0.0.1:1"}, 403, ""},
		{"an opaque origin", byDefault, []string{"Origin: null"}, 403, ""},
		{"a proxy", byDefault, []string{"X-Forwarded-For: 192.0.2.1"}, 403, chooseAuth},
		{"a standard proxy", byDefault, []string{"Forwarded: for=192.0.2.1"}, 403, chooseAuth},
		{"no token", withToken, nil, 401, "DOCAGENT_SERVE_TOKEN"},
		{"wrong token", withToken, []string{bearer + "!"}, 401, ""},
		{"token", withToken, []string{bearer}, 200, ""},
		{"token through a tunnel", withToken, []string{bearer, "Host: docs.example", "Origin: https://docs.example", "Via: 1.1 tunnel"}, 200, ""},
		{"token and an address as host", withToken, []string{bearer, "Host: 192.0.2.1:8080"}, 200, ""},
		{"token and another host", withToken, []string{bearer, "Host: other.example"}, 403, allowHost},
		{"no-auth through a tunnel", noAuth, []string{"Host: docs.example", "X-Real-IP: 192.0.2.1"}, 200, ""},
		{"no-auth and another origin", noAuth, []string{"Origin: https://other.example"}, 403, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			status, reply := send(t, http.MethodPost, test.url, initialize, test.headers...)
			if status != test.status || !strings.Contains(reply, test.mention) {
				t.Errorf("got %d %q, want %d and %q", status, reply, test.status, test.mention)
			}
		})
	}
	if status, _ := send(t, http.MethodGet, byDefault, "", "Origin: https://docs.example"); status != 403 {
		t.Errorf("a GET from another origin got %d", status)
	}
	if status, reply := send(t, http.MethodGet, strings.TrimSuffix(withToken, "mcp")+"healthz", ""); status != 200 || reply != "ok\n" {
		t.Errorf("/healthz gave %d %q", status, reply)
	}
	if status, _ := send(t, http.MethodPost, byDefault, strings.Repeat(" ", 4<<20)+initialize); status != 413 {
		t.Errorf("an oversized body got %d", status)
	}
}

func TestUnsafeOptionsStopTheStart(t *testing.T) {
	taken := strings.Split(servertest.Listen(t, shared(), mcpserver.HTTPOptions{}), "/")[2]
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, test := range []struct {
		opts mcpserver.HTTPOptions
		want remedy.Remedy
	}{
		{mcpserver.HTTPOptions{Addr: "0.0.0.0:0"}, remedy.ChooseAuth},
		{mcpserver.HTTPOptions{Addr: ":0", Token: " "}, remedy.ChooseAuth},
		{mcpserver.HTTPOptions{Addr: "127.0.0.1:0", AllowHosts: []string{"docs.example"}}, remedy.ChooseAuth},
		{mcpserver.HTTPOptions{Addr: "127.0.0.1:0", AllowHosts: []string{"*.example"}, NoAuth: true}, remedy.AllowEachHost},
		{mcpserver.HTTPOptions{Addr: "8080"}, remedy.ChooseAddress},
		{mcpserver.HTTPOptions{Addr: taken}, remedy.ChooseAddress},
	} {
		err := mcpserver.ServeHTTP(ended, shared(), test.opts, zap.NewNop())
		fix, _, _ := remedy.Of(err)
		if _, ok := errors.AsType[mcpserver.OptionError](err); !ok || fix != test.want {
			t.Errorf("%+v gave %v, want an OptionError with remedy %d", test.opts, err, test.want)
		}
	}
}

func TestShutdownFinishesCallsAndEndsStreams(t *testing.T) {
	inEachEra(t, func(t *testing.T, version string) {
		serving, stop := context.WithCancel(t.Context())
		service := shared()
		addTool(service.Shared, "stop", func(ctx context.Context) string {
			stop()
			time.Sleep(50 * time.Millisecond)
			if ctx.Err() != nil {
				return "cancelled"
			}
			return "finished"
		})
		log, entries := observedLog()
		listening, ended := make(chan string, 1), make(chan error)
		opts := mcpserver.HTTPOptions{Addr: "127.0.0.1:0", Listening: func(url string) { listening <- url }}
		go func() { ended <- mcpserver.ServeHTTP(serving, service, opts, log) }()

		session := servertest.Client{Version: version}.Dial(t, <-listening)
		if err := session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: newsURI}); err != nil {
			t.Fatal(err)
		}
		if got := servertest.Text(servertest.Call(t, session, "stop", `{}`)); got != "finished" {
			t.Errorf("the call in progress gave %q", got)
		}
		if err := <-ended; err != nil || entries.FilterLevelExact(zap.WarnLevel).Len() > 0 {
			t.Errorf("ended with %v and logged %v", err, entries.All())
		}
	})
}

func observedLog() (*zap.Logger, *observer.ObservedLogs) {
	core, entries := observer.New(zap.InfoLevel)
	return zap.New(core), entries
}
