package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The types here are the same on the wire as the SDK's results when those hold
// one text, at a third of the cost. The SDK's types nest MarshalJSON methods,
// and encoding/json scans the output of each again.

type flatToolResult struct {
	mcp.ResultBase
	Content           [1]flatText `json:"content"`
	StructuredContent any         `json:"structuredContent,omitempty"`
	IsError           bool        `json:"isError,omitempty"`
	ResultType        string      `json:"resultType,omitempty"`
}

type flatResource struct {
	mcp.ResultBase
	mcp.Cacheable
	Contents   [1]flatText `json:"contents"`
	ResultType string      `json:"resultType,omitempty"`
}

type flatText struct {
	Type     string `json:"type,omitempty"`
	URI      string `json:"uri,omitempty"`
	MIMEType string `json:"mimeType,omitempty"`
	Text     string `json:"text"`
}

// flatten swaps in a flat result wherever one says it all.
func flatten(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if err != nil {
			return nil, err
		}
		switch full := result.(type) {
		case *mcp.CallToolResult:
			if len(full.Content) != 1 {
				break
			}
			if block, ok := full.Content[0].(*mcp.TextContent); ok && block.Meta == nil && block.Annotations == nil {
				return &flatToolResult{
					ResultBase:        mcp.ResultBase{Meta: full.Meta},
					Content:           [1]flatText{{Type: "text", Text: block.Text}},
					StructuredContent: full.StructuredContent,
					IsError:           full.IsError,
					ResultType:        resultType(req.(*mcp.CallToolRequest).ProtocolVersion()),
				}, nil
			}
		case *mcp.ReadResourceResult:
			if len(full.Contents) != 1 {
				break
			}
			if only := full.Contents[0]; only.Blob == nil && only.Meta == nil {
				return &flatResource{
					ResultBase: mcp.ResultBase{Meta: full.Meta},
					Cacheable:  full.Cacheable,
					Contents:   [1]flatText{{URI: only.URI, MIMEType: only.MIMEType, Text: only.Text}},
					ResultType: resultType(req.(*mcp.ReadResourceRequest).ProtocolVersion()),
				}, nil
			}
		}
		return result, nil
	}
}

func resultType(version string) string {
	if version >= currentEra {
		return "complete"
	}
	return ""
}
