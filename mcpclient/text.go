package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ResultText puts a tool's result in words, for a model or a person.
func ResultText(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		parts = append(parts, contentText(content))
	}
	text := strings.Join(parts, "\n")
	if result.StructuredContent == nil {
		return text
	}
	// The text usually repeats the structured result. Only a much shorter one is a mere summary.
	switch structured := string(compactJSON(result.StructuredContent)); {
	case text == "":
		return structured
	case len(structured) > 2*len(text)+64 && !holdsPassages(result):
		return text + "\n" + structured
	}
	return text
}

func holdsPassages(result *mcp.CallToolResult) bool {
	fields, _ := result.StructuredContent.(map[string]any)
	_, ok := fields["passages"]
	return ok
}

func contentText(content mcp.Content) string {
	switch content := content.(type) {
	case *mcp.TextContent:
		return content.Text
	case *mcp.ImageContent:
		return binaryNote(cmp.Or(content.MIMEType, "image"), content.Data)
	case *mcp.AudioContent:
		return binaryNote(cmp.Or(content.MIMEType, "audio"), content.Data)
	case *mcp.ResourceLink:
		return strings.TrimSpace(fmt.Sprintf("[resource %s: %s] %s", content.URI, content.Name, content.Description))
	case *mcp.EmbeddedResource:
		if content.Resource != nil {
			return fmt.Sprintf("[resource %s]\n%s", content.Resource.URI, ResourceText(content.Resource))
		}
	}
	return ""
}

// ResourceText returns a resource's text, or a note if it holds none.
func ResourceText(contents *mcp.ResourceContents) string {
	switch {
	case len(contents.Blob) == 0:
		return contents.Text
	case utf8.Valid(contents.Blob) && bytes.IndexByte(contents.Blob, 0) < 0:
		return string(contents.Blob)
	}
	return binaryNote(cmp.Or(contents.MIMEType, "binary data"), contents.Blob)
}

func binaryNote(kind string, data []byte) string {
	return fmt.Sprintf("[%s, %d bytes, not shown]", kind, len(data))
}

// compactJSON encodes a value that came from JSON, and so cannot fail.
// It leaves <, > and & as they are: their escapes would cost tokens.
func compactJSON(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
