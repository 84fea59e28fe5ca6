package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"docagent/internal/plaintext"
)

const maxConfigBytes = 8 << 20

// An Entry is one server of a config file. Its variables are not yet expanded,
// so that an unset one troubles only those who use that server.
type Entry struct {
	Name     string
	Disabled bool

	path string
	json []byte
}

// ReadConfig returns the entries of an "mcpServers" or VS Code "servers" file.
func ReadConfig(path string) ([]Entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxConfigBytes+1))
	if err != nil {
		return nil, err
	}
	entries, err := parseConfig(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i := range entries {
		entries[i].path = path
	}
	return entries, nil
}

func parseConfig(data []byte) ([]Entry, error) {
	if len(data) > maxConfigBytes {
		return nil, errors.New("is larger than 8 MB, too large for a list of servers")
	}
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, err
	}
	// The last line feed ends a comment on the last line.
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) + "\n"
	if strings.Count(text, "[")+strings.Count(text, "{") > 100_000 { // the parser recurses without a limit
		return nil, errors.New("has more than 100,000 objects and lists, too many for a list of servers")
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil && strings.TrimSpace(text) != "" {
		return nil, syntaxError(text, err)
	}

	var entries []Entry
	for _, pointer := range []string{"/mcpServers", "/servers", "/mcp/servers"} {
		for _, member := range members(root.Find(pointer)) {
			entry := Entry{Name: member.Name.Value.(hujson.Literal).String()}
			if slices.ContainsFunc(entries, func(other Entry) bool { return other.Name == entry.Name }) {
				return nil, fmt.Errorf("names the server %q twice; rename one", entry.Name)
			}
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

// A scalar is a string that may be written as a number or a boolean.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if bytes.ContainsAny(data[:1], `"n[{`) {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

// Variables is where an entry's values come from.
type Variables struct {
	// Get returns a variable, or "" if it is unset.
	Get func(name string) string
	// ReadFile reads the NAME=value lines of an "envFile".
	ReadFile func(path string) (map[string]string, error)
}

// Target fills in the entry's variables.
func (e Entry) Target(variables Variables) (Target, error) {
	target, err := e.target(variables)
	if err != nil {
		return Target{}, fmt.Errorf("%s: server %q: %w", e.path, e.Name, err)
	}
	return target, nil
}

func (e Entry) target(variables Variables) (Target, error) {
	var written struct {
		Command, Cwd, EnvFile   string
		URL, ServerURL, HTTPURL string
		Args                    []scalar
		Env, Headers            map[string]scalar
		OAuth                   OAuthClient
	}
	if err := json.Unmarshal(e.json, &written); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return Target{}, fmt.Errorf("%q cannot be a JSON %s there; see docs/mcp-clients.md for an example", strings.ToLower(wrong.Field), wrong.Value)
		}
		return Target{}, errors.New(`must be an object with a "command" or a "url"`)
	}
	x := &expander{lookup: variables.Get, workspace: e.workspace()}
	target := Target{Name: e.Name}

	if address := cmp.Or(written.URL, written.ServerURL, written.HTTPURL); address != "" {
		if written.Command != "" {
			return Target{}, errors.New(`has both a "command" and a "url"; remove one`)
		}
		target.URL = strings.TrimSpace(x.expand(address))
		if err := CheckURL(target.URL); err != nil {
			x.fail(fmt.Errorf(`"url" %w`, err))
		}
		for name, value := range written.Headers {
			x.fail(target.SetHeader(name, x.expand(string(value))))
		}
		target.OAuth = OAuthClient{x.expand(written.OAuth.ID), x.expand(written.OAuth.Secret), written.OAuth.Port}
		return target, x.err
	}

	if strings.TrimSpace(written.Command) == "" {
		return Target{}, errors.New(`needs a "command" or a "url"`)
	}
	target.Command, target.Dir = x.path(written.Command), x.path(written.Cwd)
	if written.Args == nil { // then the command may be a whole line
		words, err := commandWords(target.Command)
		if err != nil {
			return Target{}, cmp.Or(x.err, fmt.Errorf(`"command" %w`, err))
		}
		target.Command, target.Args = words[0], words[1:]
	}
	for _, arg := range written.Args {
		target.Args = append(target.Args, x.path(string(arg)))
	}
	env := map[string]string{}
	if path := x.path(written.EnvFile); path != "" && x.err == nil {
		fromFile, err := variables.ReadFile(path)
		x.fail(err)
		maps.Copy(env, fromFile)
	}
	for name, value := range written.Env {
		env[name] = x.path(string(value))
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		target.Env = append(target.Env, name+"="+env[name])
	}
	return target, x.err
}

// workspace is the folder that VS Code means by ${workspaceFolder}.
func (e Entry) workspace() string {
	dir, _ := filepath.Abs(filepath.Dir(e.path))
	if name := filepath.Base(dir); name == ".vscode" || name == ".cursor" {
		return filepath.Dir(dir)
	}
	return dir
}
