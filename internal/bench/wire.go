package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"

	"docagent/internal/mcpserver/servertest"
)

// This file speaks MCP by hand. A client that decoded each reply would cost
// more than the server that it measures, and on the same cores.

// A wireCall is one request, and a part of its right reply.
type wireCall struct {
	method string
	name   string // of the tool, or the resource's URI
	params string // the members of the params object
	want   string
}

func toolCall(name, arguments, want string) wireCall {
	return wireCall{"tools/call", name, fmt.Sprintf(`"name":%q,"arguments":%s`, name, arguments), want}
}

func resourceRead(uri, want string) wireCall {
	return wireCall{"resources/read", uri, fmt.Sprintf(`"uri":%q`, uri), want}
}

var handshake = wireCall{
	method: "initialize",
	params: `"protocolVersion":"` + servertest.Legacy + `","capabilities":{},"clientInfo":{"name":"bench","version":"0"}`,
	want:   "serverInfo",
}

// inCurrentEra adds what that era sends in place of a handshake.
func (c wireCall) inCurrentEra() wireCall {
	meta := `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + servertest.Current + `","io.modelcontextprotocol/clientCapabilities":{"sampling":{}}}`
	c.params = strings.TrimPrefix(c.params+","+meta, ",")
	return c
}

func (c wireCall) line() string {
	return `{"jsonrpc":"2.0","id":1,"method":"` + c.method + `","params":{` + c.params + "}}\n"
}

func (c wireCall) check(reply []byte) error {
	if !bytes.Contains(reply, []byte(c.want)) || bytes.Contains(reply, []byte(`"isError":true`)) {
		return fmt.Errorf("%s %s gave %.300q, want %q", c.method, c.name, reply, c.want)
	}
	return nil
}

// An httpWire is one client, which makes one call at a time.
type httpWire struct {
	url, version, session string
	transport             http.Transport
	reply                 bytes.Buffer
}

func dialWire(url, version string) (*httpWire, error) {
	w := &httpWire{url: url, version: version}
	if version == servertest.Current {
		return w, nil
	}
	if err := w.call(context.Background(), handshake); err != nil {
		return nil, err
	}
	return w, w.post(context.Background(), wireCall{}, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

func (w *httpWire) call(ctx context.Context, call wireCall) error {
	if w.version == servertest.Current {
		call = call.inCurrentEra()
	}
	return w.post(ctx, call, call.line())
}

func (w *httpWire) post(ctx context.Context, call wireCall, body string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{
		"Content-Type":         {"application/json"},
		"Accept":               {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {w.version},
	}
	if w.session != "" {
		request.Header.Set("Mcp-Session-Id", w.session)
	}
	if w.version == servertest.Current {
		request.Header.Set("Mcp-Method", call.method)
		request.Header.Set("Mcp-Name", call.name)
	}
	response, err := w.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	w.session = cmp.Or(w.session, response.Header.Get("Mcp-Session-Id"))
	w.reply.Reset()
	if _, err := w.reply.ReadFrom(response.Body); err != nil {
		return err
	}
	return call.check(w.reply.Bytes())
}

// vanish drops the connection without ending the session.
func (w *httpWire) vanish() { w.transport.CloseIdleConnections() }

// A stdioWire is a server that runs as our child.
type stdioWire struct {
	server *exec.Cmd
	in     io.Writer
	out    *bufio.Reader
}

func startWire(server *exec.Cmd) (*stdioWire, error) {
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return nil, err
	}
	return &stdioWire{server, in, bufio.NewReaderSize(out, 64<<10)}, server.Start()
}

func (w *stdioWire) call(call wireCall) error {
	if _, err := io.WriteString(w.in, call.line()); err != nil {
		return err
	}
	reply, err := w.out.ReadBytes('\n')
	return cmp.Or(err, call.check(reply))
}

func (w *stdioWire) stop() { servertest.Kill(w.server) }
