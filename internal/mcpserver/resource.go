package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// CachePrivately is a SetCacheable for servers of people's own data, which
// the SDK would let a shared cache keep.
func CachePrivately(_ context.Context, _ mcp.Request, cache *mcp.Cacheable) {
	cache.CacheScope = "private"
}

// TextResource is the outcome of a resources/read that gave text or failed.
func TextResource(text string, err error) (*mcp.ReadResourceResult, error) {
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: text}}}, nil
}

// NoSuchResource is the SDK's not-found error with a message that helps.
func NoSuchResource(uri, message string) error {
	data, _ := json.Marshal(map[string]string{"uri": uri}) // strings always encode
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message, Data: data}
}
