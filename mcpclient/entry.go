package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// An Entry is one server of a config file. Its variables are not yet expanded,
// so that an unset one troubles only those who use that server.
type Entry struct {
	Name     string
	Disabled bool

	path string
	json []byte
}

// entryFields is an entry as it is written. Clients differ on the name of the address.
type entryFields struct {
	Command, Cwd, EnvFile   string
	URL, ServerURL, HTTPURL string
	Args                    []scalar
	Env, Headers            map[string]scalar
	OAuth                   OAuthClient
}

func (f entryFields) address() string { return cmp.Or(f.URL, f.ServerURL, f.HTTPURL) }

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

// Address returns as much of the entry's address as get can fill in.
func (e Entry) Address(get func(name string) string) string {
	fields, _ := e.fields()
	address, _ := Expand(fields.address(), get)
	return strings.TrimSpace(address)
}

// Target fills in the entry's variables.
func (e Entry) Target(variables Variables) (Target, error) {
	x := &expander{lookup: variables.Get, workspace: e.workspace()}
	var target Target
	switch fields, err := e.fields(); {
	case err != nil:
		x.fail(err)
	case fields.address() != "":
		target = fields.remote(x)
	default:
		target = fields.child(x, variables.ReadFile)
	}
	if x.err != nil {
		return Target{}, fmt.Errorf("%s: server %q: %w", e.path, e.Name, x.err)
	}
	target.Name = e.Name
	return target, nil
}

func (e Entry) fields() (entryFields, error) {
	var fields entryFields
	err := json.Unmarshal(e.json, &fields)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fields, fmt.Errorf(`%q cannot hold that JSON %s; "args" is a list, "env" and "headers" are objects, and the rest is text`, strings.ToLower(wrong.Field), wrong.Value)
	}
	if (strings.TrimSpace(fields.Command) == "") == (fields.address() == "") {
		return fields, errors.New(`needs either a "command" or a "url"`)
	}
	return fields, err
}

func (f entryFields) remote(x *expander) Target {
	target := Target{
		URL:   strings.TrimSpace(x.expand(f.address())),
		OAuth: OAuthClient{x.expand(f.OAuth.ID), x.expand(f.OAuth.Secret), f.OAuth.Port},
	}
	if err := CheckURL(target.URL); err != nil {
		x.fail(fmt.Errorf(`"url" %w`, err))
	}
	for name, value := range f.Headers {
		x.fail(target.SetHeader(name, x.expand(string(value))))
	}
	return target
}

func (f entryFields) child(x *expander, readFile func(string) (map[string]string, error)) Target {
	target := Target{Command: x.path(strings.TrimSpace(f.Command)), Dir: x.path(f.Cwd)}
	if len(f.Args) == 0 { // then the command may be a whole line
		if words, err := commandWords(target.Command); err != nil {
			x.fail(fmt.Errorf(`"command" %w`, err))
		} else {
			target.Command, target.Args = words[0], words[1:]
		}
	}
	for _, arg := range f.Args {
		target.Args = append(target.Args, x.path(string(arg)))
	}

	env := map[string]string{}
	if path := x.path(f.EnvFile); path != "" {
		fromFile, err := readFile(path)
		x.fail(err)
		maps.Copy(env, fromFile)
	}
	for name, value := range f.Env {
		env[name] = x.path(string(value))
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		target.Env = append(target.Env, name+"="+env[name])
	}
	return target
}

// workspace is the folder that VS Code means by ${workspaceFolder}.
func (e Entry) workspace() string {
	dir, _ := filepath.Abs(filepath.Dir(e.path))
	if name := filepath.Base(dir); name == ".vscode" || name == ".cursor" {
		return filepath.Dir(dir)
	}
	return dir
}
