package mcpclient

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A veiledSchema encodes as {}. The SDK encodes and decodes every listed schema
// again in search of "x-mcp-header", which is most of the cost of a long list.
// So the schemas that lack that keyword pass through the SDK under a veil.
type veiledSchema struct{ schema any }

func veilSchemas(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if page, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			page.Tools = appendPresent(nil, page.Tools)
			for _, tool := range page.Tools {
				if !hasKey(tool.InputSchema, "x-mcp-header") {
					tool.InputSchema = veiledSchema{tool.InputSchema}
				}
			}
		}
		return result, err
	}
}

// unveil returns copies, since the SDK keeps the originals.
func unveil(tools []*mcp.Tool) []*mcp.Tool {
	copies := make([]*mcp.Tool, len(tools))
	for i, tool := range tools {
		copies[i] = new(*tool)
		if veiled, ok := tool.InputSchema.(veiledSchema); ok {
			copies[i].InputSchema = veiled.schema
		}
	}
	return copies
}

// hasKey looks for key at any depth.
func hasKey(value any, key string) bool {
	switch value := value.(type) {
	case object:
		for name, field := range value {
			if name == key || hasKey(field, key) {
				return true
			}
		}
	case []any:
		for _, element := range value {
			if hasKey(element, key) {
				return true
			}
		}
	}
	return false
}
