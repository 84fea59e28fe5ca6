package mcpserver

import (
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// agreedVersion returns the version with which the SDK will answer a handshake.
func agreedVersion(handshake *jsonrpc.Request) string {
	var params mcp.InitializeParams
	_ = json.Unmarshal(handshake.Params, &params) // the SDK reports bad params
	if slices.Contains(LegacyVersions(), params.ProtocolVersion) {
		return params.ProtocolVersion
	}
	return lastLegacyVersion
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
		Params: json.RawMessage(`{"protocolVersion":"` + lastLegacyVersion + `","capabilities":{},"clientInfo":{"name":"pipe","version":"0"}}`),
		Extra:  standIn{},
	}
}
