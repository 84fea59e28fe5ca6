package mcpclient

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Expand replaces ${VAR}, ${env:VAR} and ${VAR:-default} in text.
// An unset variable without a default is an error.
func Expand(text string, lookup func(name string) string) (string, error) {
	x := &expander{lookup: lookup}
	text = x.expand(text)
	return text, x.err
}

// An expander fills in variables, and remembers its first failure.
type expander struct {
	lookup    func(string) string
	workspace string
	err       error
}

func (x *expander) fail(err error) { x.err = cmp.Or(x.err, err) }

func (x *expander) expand(text string) string {
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		reference, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return out.String() + text
		}
		out.WriteString(before + x.value(reference))
		text = after
	}
}

func (x *expander) value(reference string) string {
	switch reference {
	case "workspaceFolder", "workspaceRoot":
		return x.workspace
	case "userHome":
		home, err := os.UserHomeDir()
		x.fail(err)
		return home
	case "pathSeparator", "/":
		return string(filepath.Separator)
	}
	if strings.HasPrefix(reference, "input:") {
		x.fail(fmt.Errorf("only VS Code can prompt for ${%s}; put the value in a variable and write ${NAME}", reference))
		return ""
	}
	name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(reference, "env:"), ":-")
	value := x.lookup(name)
	if value == "" && !hasFallback {
		x.fail(fmt.Errorf("%s is not set; export it, or add it to .env", name))
	}
	return cmp.Or(value, fallback)
}

// path is expand for text that may be a path. In "C:\tools\new", which is
// valid JSON, the backslashes have become a tab and a line feed.
func (x *expander) path(text string) string {
	if len(text) > 2 && text[1] == ':' && strings.ContainsAny(text, "\b\f\n\r\t") {
		x.fail(errors.New(backslashHint))
	}
	if rest, ok := strings.CutPrefix(text, "~/"); ok {
		text = "${userHome}/" + rest
	}
	return x.expand(text)
}

// SetHeader adds a header, unless its text could pass for more than one.
// Errors leave out the value, which is often a secret.
func (t *Target) SetHeader(name, value string) error {
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if !httpguts.ValidHeaderFieldName(name) {
		return errors.New("a header's name may hold only letters, digits and hyphens")
	}
	if !httpguts.ValidHeaderFieldValue(value) {
		return fmt.Errorf("the header %s holds a line break or another control character; remove it", name)
	}
	if t.Headers == nil {
		t.Headers = http.Header{}
	}
	t.Headers.Set(name, value)
	return nil
}
