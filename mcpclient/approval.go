package mcpclient

import (
	"strings"
	"unicode"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// NeedsApproval is the rule for which tools a model may not call unasked.
func (t Tool) NeedsApproval() bool {
	return !readOnly(t.Spec) && !onlyAdds(t.Spec)
}

func readOnly(tool *mcp.Tool) bool {
	if tool.Annotations != nil {
		return tool.Annotations.ReadOnlyHint
	}
	switch firstWord(tool.Name) {
	case "list", "read", "get", "search", "find", "describe", "show", "count":
		return true
	}
	return false
}

func onlyAdds(tool *mcp.Tool) bool {
	denied := func(hint *bool) bool { return hint != nil && !*hint }
	return tool.Annotations != nil && denied(tool.Annotations.DestructiveHint) && denied(tool.Annotations.OpenWorldHint)
}

// firstWord finds "get" in get_user and getUser, but not in getaway.
func firstWord(name string) string {
	previous := ' '
	for i, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			return strings.ToLower(name[:i])
		}
		previous = r
	}
	return strings.ToLower(name)
}
