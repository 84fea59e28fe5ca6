package mcpclient

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tailscale/hujson"

	"docagent/internal/plaintext"
)

const maxConfigBytes = 8 << 20

// ReadConfig returns the entries of an "mcpServers" or VS Code "servers" file.
func ReadConfig(path string) ([]Entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := plaintext.ReadAll(file, maxConfigBytes)
	if errors.Is(err, plaintext.ErrTooLarge) {
		return nil, fmt.Errorf("%s is larger than %d MB, too large for a list of servers", path, maxConfigBytes>>20)
	}
	var entries []Entry
	if err == nil {
		entries, err = parseConfig(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i := range entries {
		entries[i].path = path
	}
	return entries, nil
}

func parseConfig(text string) ([]Entry, error) {
	// The parser needs a line feed after a comment, even on the last line.
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) + "\n"
	if strings.Count(text, "[")+strings.Count(text, "{") > 100_000 { // the parser recurses without a limit
		return nil, errors.New("has more than 100,000 objects and lists, too many for a list of servers")
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil && strings.TrimSpace(text) != "" {
		return nil, syntaxError(text, err)
	}

	var entries []Entry
	named := map[string]bool{}
	for _, pointer := range []string{"/mcpServers", "/servers", "/mcp/servers"} {
		for _, member := range members(root.Find(pointer)) {
			entry := Entry{Name: member.Name.Value.(hujson.Literal).String()}
			if named[entry.Name] {
				return nil, fmt.Errorf("names the server %q twice; rename one", entry.Name)
			}
			named[entry.Name] = true
			member.Value.Standardize()
			entry.json = member.Value.Pack()
			var switches struct{ Disabled, Enabled scalar }
			_ = json.Unmarshal(entry.json, &switches) // Target reports what is wrong with the entry
			entry.Disabled = switches.Disabled == "true" || switches.Enabled == "false"
			entries = append(entries, entry)
		}
	}
	if len(entries) == 0 {
		return nil, errors.New(`names no servers; they belong in {"mcpServers": {"NAME": {...}}}`)
	}
	return entries, nil
}

func members(value *hujson.Value) []hujson.ObjectMember {
	if value != nil {
		if fields, ok := value.Value.(*hujson.Object); ok {
			return fields.Members
		}
	}
	return nil
}

// syntaxError gives the place and a likely cause. The parser's own message
// quotes the text there, which may be a key.
func syntaxError(text string, err error) error {
	var line, column int
	if _, err := fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column); err != nil {
		return errors.New("is not valid JSON")
	}
	lines := strings.Split(text, "\n")
	hint := "look for a missing comma, quote or bracket"
	switch written := lines[min(line, len(lines))-1]; {
	case strings.Contains(written, "```"):
		hint = "remove the ``` lines that came with the copied text"
	case strings.ContainsAny(written, "“”‘’"):
		hint = `replace the curly quotes with "`
	case strings.Contains(written, "\u00a0"):
		hint = "replace the non-breaking spaces with plain ones"
	case strings.Contains(strings.NewReplacer(`\\`, "", `\"`, "").Replace(written), `\`):
		hint = backslashHint
	}
	return fmt.Errorf("line %d, column %d is not valid JSON; %s", line, column, hint)
}

const backslashHint = `write each \ in a path as \\ or /`
