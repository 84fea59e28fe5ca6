package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestWhereSecretsGo(t *testing.T) {
	const here, there = "http://127.0.0.1:1/mcp", "http://127.0.0.1:2/mcp"
	type vars = map[string]string
	for name, test := range map[string]struct {
		exported, dotenv vars
		flags            []string
		// want is the targets' addresses, headers and variables, or part of the error.
		want string
	}{
		"the variable alone switches nothing": {exported: vars{"DOCS_MCP_URL": here}},
		"a bare --remote needs the variable":  {flags: []string{"--remote="}, want: "error: --remote needs an address"},
		"the token goes to its origin alone": {
			exported: vars{"DOCS_MCP_URL": here, "DOCS_MCP_TOKEN": "t"}, flags: []string{"--remote=", "--remote=" + there},
			want: here + " map[Authorization:[Bearer t]] []; " + there + " map[] []; ",
		},
		".env's token goes to .env's address": {
			dotenv: vars{"DOCS_MCP_URL": here, "DOCS_MCP_TOKEN": "t"}, flags: []string{"--remote="},
			want: here + " map[Authorization:[Bearer t]] []; ",
		},
		"an exported token does not": {
			exported: vars{"DOCS_MCP_TOKEN": "t"}, dotenv: vars{"DOCS_MCP_URL": here}, flags: []string{"--remote="},
			want: "error: only .env names the server " + here + ", so DOCS_MCP_TOKEN does not go there; pass --remote " + here,
		},
		"unless the flag names the address": {
			exported: vars{"DOCS_MCP_TOKEN": "t"}, dotenv: vars{"DOCS_MCP_URL": here}, flags: []string{"--remote=" + here},
			want: here + " map[Authorization:[Bearer t]] []; ",
		},
		"nor does a header's variable": {
			exported: vars{"KEY": "k"}, dotenv: vars{"DOCS_MCP_URL": here}, flags: []string{"--remote=", "--header=X-Key: ${KEY}"},
			want: "error: only .env names the server " + here + ", so KEY",
		},
		"nor one that the shell expanded": {
			dotenv: vars{"DOCS_MCP_URL": here}, flags: []string{"--remote=", "--header=X-Key: k"},
			want: "error: only .env names the server " + here + ", so --header",
		},
		"nor a config file's": {
			exported: vars{"KEY": "k"}, dotenv: vars{"ADDRESS": there}, flags: []string{"--mcp-config=mcp.json"},
			want: "error: only .env gives the address",
		},
		"a config file's own address is trusted": {
			exported: vars{"KEY": "k"}, flags: []string{"--mcp-config=mcp.json"}, want: here + " map[X-Key:[k]] []; ",
		},
		"the model's key goes to no server": {
			exported: vars{"GROQ_API_KEY": "k"}, flags: []string{"--remote=" + here, "--header=X-Key: ${GROQ_API_KEY}"},
			want: "error: GROQ_API_KEY goes only to the model",
		},
		"a built-in child gets its exported settings": {
			exported: vars{"NEO4J_PASSWORD": "p", "GROQ_API_KEY": "k"}, dotenv: vars{"READ_ONLY": "true"},
			flags: []string{"--server=cypher", "--server=users"}, want: " map[] [NEO4J_PASSWORD=p];  map[] []; ",
		},
		"an exported password does not go to .env's database": {
			exported: vars{"NEO4J_PASSWORD": "p"}, dotenv: vars{"NEO4J_URI": "bolt://127.0.0.1:1"},
			flags: []string{"--server=cypher"}, want: "error: only .env names NEO4J_URI",
		},
		"a command may set variables": {flags: []string{"--stdio=A=1 server b=2"}, want: " map[] [A=1]; "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			config := `{"mcpServers": {"s": {"url": "${ADDRESS:-` + here + `}", "headers": {"X-Key": "${KEY}"}}}}`
			if err := os.WriteFile("mcp.json", []byte(config), 0o600); err != nil {
				t.Fatal(err)
			}
			for _, entry := range os.Environ() {
				if name, _, _ := strings.Cut(entry, "="); name != "" {
					t.Setenv(name, "")
					os.Unsetenv(name)
				}
			}
			for name, value := range test.exported {
				t.Setenv(name, value)
			}
			got := describeTargets(t, &app{env: environment{test.dotenv}}, test.flags)
			if got != test.want && (!strings.HasPrefix(test.want, "error: ") || !strings.HasPrefix(got, test.want)) {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func describeTargets(t *testing.T, a *app, args []string) (description string) {
	set := flag.NewFlagSet("", flag.ContinueOnError)
	for _, f := range serverFlags() {
		if err := f.Apply(set); err != nil {
			t.Fatal(err)
		}
	}
	if err := set.Parse(args); err != nil {
		t.Fatal(err)
	}
	targets, err := a.targets(cli.NewContext(nil, set, nil))
	if err != nil {
		if statusOf(err) != statusUsage {
			t.Errorf("status %d", statusOf(err))
		}
		return "error: " + err.Error()
	}
	for _, target := range targets {
		description += fmt.Sprintf("%s %v %v; ", target.URL, target.Headers, target.Env)
	}
	return description
}
