package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A flatResult is the same on the wire as an [mcp.CallToolResult] of one text
// block, at a third of the cost. The SDK's type nests MarshalJSON methods, and
// encoding/json scans the output of each again.
type flatResult struct {
	mcp.ResultBase
	Content           [1]flatText `json:"content"`
	StructuredContent any         `json:"structuredContent,omitempty"`
	IsError           bool        `json:"isError,omitempty"`
	ResultType        string      `json:"resultType,omitempty"`
}

type flatText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// flatten swaps in a flatResult wherever one says it all.
func flatten(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		full, ok := result.(*mcp.CallToolResult)
		if err != nil || !ok || len(full.Content) != 1 {
			return result, err
		}
		block, ok := full.Content[0].(*mcp.TextContent)
		if !ok || block.Meta != nil || block.Annotations != nil {
			return result, nil
		}
		flat := &flatResult{
			ResultBase:        mcp.ResultBase{Meta: full.Meta},
			Content:           [1]flatText{{"text", block.Text}},
			StructuredContent: full.StructuredContent,
			IsError:           full.IsError,
		}
		if req.(*mcp.CallToolRequest).ProtocolVersion() >= currentEra {
			flat.ResultType = "complete"
		}
		return flat, nil
	}
}
