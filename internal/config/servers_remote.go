package config

import (
	"cmp"
	"slices"
	"strings"

	"docagent/mcpclient"
)

// RemoteTarget returns the server at an address, or at DOCS_MCP_URL if that is
// empty, with the headers and the token that may go there.
func (s *Settings) RemoteTarget(address Value) (mcpclient.Target, error) {
	// A header in the config file is for the remote beside it.
	headers := slices.DeleteFunc(slices.Clone(s.All(Header)), func(header Value) bool {
		return header.InFile() && (!address.InFile() || header.Profile != address.Profile)
	})
	fallback := s.Variable("DOCS_MCP_URL")
	if address.Text == "" && !fallback.IsSet() {
		return mcpclient.Target{}, Errorf("%s needs an address: give it one, such as http://127.0.0.1:8080/mcp, or set DOCS_MCP_URL", address.Name)
	} else if address.Text == "" {
		address = fallback
		address.Key = Remote
	}
	if err := mcpclient.CheckURL(address.Text); err != nil {
		return mcpclient.Target{}, Errorf("%s %w", address.Name, err)
	}
	target, used := mcpclient.Target{URL: address.Text}, usedVariables{settings: s}

	for _, header := range headers {
		name, written, ok := strings.Cut(header.Text, ":")
		if !ok {
			return target, Errorf(`%s needs the form "Name: value"`, header.Name)
		}
		value, err := mcpclient.Expand(written, used.get)
		if err = cmp.Or(err, target.SetHeader(name, value)); err != nil {
			return target, Errorf("%s: %w", header.Name, err)
		}
		if value == written { // the shell may have put a secret there
			used.values = append(used.values, header)
		}
	}
	if target.Headers.Get("Authorization") == "" && mcpclient.SameOrigin(target.URL, fallback.Text) {
		if token := used.get("DOCS_MCP_TOKEN"); token != "" {
			if err := target.SetHeader("Authorization", "Bearer "+token); err != nil {
				return target, Errorf("DOCS_MCP_TOKEN: %w", err)
			}
		}
	}
	return target, used.maySend(address, target)
}

// usedVariables remembers the values that have gone into a server's address and headers.
type usedVariables struct {
	settings *Settings
	values   []Value
}

func (u *usedVariables) get(name string) string {
	value := u.settings.Variable(name)
	if value.IsSet() {
		u.values = append(u.values, value)
	}
	return value.Text
}

// maySend reports whether the values may go to a target whose address has the given origin.
func (u *usedVariables) maySend(address Value, target mcpclient.Target) error {
	if err := address.trust(place{kind: "the server", name: target.String(), secrets: u.values}); err != nil {
		return err
	}
	for _, value := range u.values {
		if slices.Contains(u.settings.modelKeyVariables(), value.Name) {
			return Errorf("%s goes only to the model, not to %s; give that server a variable of its own", value.Name, target)
		}
	}
	return nil
}
