package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"
)

// maxQuickBytes is far more than the arguments of a quick tool need.
const maxQuickBytes = 64 << 10

// QuickTools are those of a server's tools that answer at once, and use
// nothing of a request but its arguments. For an HTTP request that has no
// session the SDK sets up a passing one and a stream, which costs more than
// such a tool does, so their calls are answered without it.
type QuickTools struct {
	// Server is the name that was given to [New].
	Server string
	// Handlers report their failures as results, not as errors.
	Handlers map[string]mcp.ToolHandler
}

// serve answers the flawless calls of quick tools. It refuses nothing: every
// other request goes to sdk, which alone knows the protocol's errors.
func (q QuickTools) serve(sdk http.Handler, log *zap.Logger) http.Handler {
	meta := mcp.Meta{mcp.MetaKeyServerInfo: implementation(q.Server)}
	run := contain(log)(flatten(dropNullArguments(func(ctx context.Context, _ string, req mcp.Request) (mcp.Result, error) {
		call := req.(*mcp.CallToolRequest)
		return q.Handlers[call.Params.Name](ctx, call)
	})))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, params, ok := q.parse(r)
		if !ok {
			sdk.ServeHTTP(w, r)
			return
		}
		result, err := run(r.Context(), methodCall, &mcp.CallToolRequest{Params: params})
		if err == nil && r.Header.Get(versionHeader) == currentEra {
			result.SetMeta(meta)
		}
		encoder := json.NewEncoder(jsonBody{w})
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(quickReply{"2.0", id.Raw(), result, err}) // this fails only when the client has gone
	})
}

type quickReply struct {
	JSONRPC string     `json:"jsonrpc"`
	ID      any        `json:"id"`
	Result  mcp.Result `json:"result,omitempty"`
	Error   error      `json:"error,omitempty"`
}

// A jsonBody takes a whole response in one write, straight from the encoder's buffer.
type jsonBody struct{ http.ResponseWriter }

func (w jsonBody) Write(body []byte) (int, error) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	return w.ResponseWriter.Write(body)
}

// parse recognises a call of a quick tool, and leaves the body to be read again.
func (q QuickTools) parse(r *http.Request) (id jsonrpc.ID, params *mcp.CallToolParamsRaw, ok bool) {
	says := func(header, value string) bool { return slices.Equal(r.Header[header], []string{value}) }
	accept := r.Header.Get("Accept")
	if len(q.Handlers) == 0 || r.Method != http.MethodPost || r.ContentLength <= 0 || r.ContentLength > maxQuickBytes ||
		!says("Content-Type", "application/json") || !strings.Contains(accept, "application/json") || !strings.Contains(accept, "text/event-stream") {
		return id, nil, false
	}
	body := make([]byte, r.ContentLength)
	n, _ := io.ReadFull(r.Body, body) // a body that is cut short does not decode
	r.Body = io.NopCloser(bytes.NewReader(body[:n]))

	message, _ := jsonrpc.DecodeMessage(body[:n])
	request, ok := message.(*jsonrpc.Request)
	if !ok || !request.IsCall() || request.Method != methodCall ||
		json.Unmarshal(request.Params, &params) != nil || params == nil || q.Handlers[params.Name] == nil {
		return id, nil, false
	}
	version := params.Meta[mcp.MetaKeyProtocolVersion]
	if version == nil {
		return request.ID, params, slices.Contains(LegacyVersions(), r.Header.Get(versionHeader))
	}
	_, capable := params.Meta[mcp.MetaKeyClientCapabilities].(map[string]any)
	return request.ID, params, capable && version == currentEra &&
		says(versionHeader, currentEra) && says(methodHeader, methodCall) && says("Mcp-Name", params.Name)
}
