package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// dropNullArguments treats a tool argument that is null as one left out.
// Models often send null for an optional argument, which its schema refuses.
func dropNullArguments(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		call, ok := req.GetParams().(*mcp.CallToolParamsRaw)
		var arguments map[string]json.RawMessage
		if ok && bytes.Contains(call.Arguments, []byte("null")) && json.Unmarshal(call.Arguments, &arguments) == nil {
			maps.DeleteFunc(arguments, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
			call.Arguments = nil
			if len(arguments) > 0 {
				call.Arguments, _ = json.Marshal(arguments) // it was just decoded
			}
		}
		return next(ctx, method, req)
	}
}
