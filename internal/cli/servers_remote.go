package cli

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"docagent/mcpclient"
)

// remoteTarget returns the server at address, or at DOCS_MCP_URL if that is
// empty, with the headers and the token that may go there.
func (a *app) remoteTarget(c *cli.Context, address string) (mcpclient.Target, error) {
	source, variables := "--remote", a.trackVariables()
	if address == "" {
		source, address = "DOCS_MCP_URL", variables.get("DOCS_MCP_URL")
	}
	if address == "" {
		return mcpclient.Target{}, usageError("--remote needs an address: give it one, such as http://127.0.0.1:8080/mcp, or set DOCS_MCP_URL")
	}
	if err := mcpclient.CheckURL(address); err != nil {
		return mcpclient.Target{}, usageError("%s %w", source, err)
	}
	target := mcpclient.Target{URL: address}

	literal := false
	for _, header := range c.StringSlice("header") {
		name, written, ok := strings.Cut(header, ":")
		if !ok {
			return target, usageError(`--header needs the form "Name: value"`)
		}
		value, err := mcpclient.Expand(written, variables.get)
		if err = cmp.Or(err, target.SetHeader(name, value)); err != nil {
			return target, usageError("--header: %w", err)
		}
		literal = literal || value == written
	}
	if target.Headers.Get("Authorization") == "" && mcpclient.SameOrigin(address, a.env.Get("DOCS_MCP_URL")) {
		if token := variables.get("DOCS_MCP_TOKEN"); token != "" {
			if err := target.SetHeader("Authorization", "Bearer "+token); err != nil {
				return target, usageError("DOCS_MCP_TOKEN: %w", err)
			}
		}
	}

	if source == "DOCS_MCP_URL" && a.env.FromDotenv(source) {
		secret := variables.firstExported()
		if literal { // the shell may have put a secret there
			secret = cmp.Or(secret, "--header")
		}
		if secret != "" {
			return target, usageError("only .env names the server %s, so %s does not go there; pass --remote %[1]s to allow it", target, secret)
		}
	}
	return target, variables.keepModelKeysFrom(target)
}

// trackedVariables remembers which variables have gone into a target.
type trackedVariables struct {
	env  environment
	used []string
}

func (a *app) trackVariables() *trackedVariables { return &trackedVariables{env: a.env} }

func (v *trackedVariables) get(name string) string {
	value := v.env.Get(name)
	if value != "" {
		v.used = append(v.used, name)
	}
	return value
}

// firstExported returns a used variable that came from the real environment, or "".
func (v *trackedVariables) firstExported() string {
	for _, name := range v.used {
		if !v.env.FromDotenv(name) {
			return name
		}
	}
	return ""
}

func (v *trackedVariables) keepModelKeysFrom(target mcpclient.Target) error {
	for _, name := range v.used {
		if name == "GROQ_API_KEY" || name == "DOCAGENT_API_KEY" {
			return usageError("%s goes only to the model, not to %s; give that server a variable of its own", name, target)
		}
	}
	return nil
}
