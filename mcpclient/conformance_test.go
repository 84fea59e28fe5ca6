//go:build interop && linux

package mcpclient

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"docagent/internal/ptytest"
	"docagent/internal/testbin"
)

// TestInteropConformance runs the official suite's client scenarios. The suite
// starts a mock and runs this same test with its address, to drive the CLI.
func TestInteropConformance(t *testing.T) {
	if scenario := os.Getenv("MCP_CONFORMANCE_SCENARIO"); scenario != "" {
		playScenario(t, scenario, flag.Arg(0))
		return
	}
	binary := testbin.Path(t)
	for _, scenario := range []string{
		"initialize 2025-11-25",
		"tools_call 2025-11-25",
		"tools_call 2026-07-28",
		"request-metadata 2026-07-28",
		"json-schema-ref-no-deref 2026-07-28",
		"sse-retry 2025-11-25",
		"elicitation-sep1034-client-defaults 2025-11-25",
		"auth/metadata-default 2025-11-25",
		"auth/metadata-default 2026-07-28",
		"auth/metadata-var1 2025-11-25",
		"auth/metadata-var2 2025-11-25",
		"auth/metadata-var3 2025-11-25",
		"auth/scope-from-www-authenticate 2025-11-25",
		"auth/scope-from-scopes-supported 2025-11-25",
		"auth/scope-omitted-when-undefined 2025-11-25",
		"auth/scope-step-up 2025-11-25",
		"auth/scope-retry-limit 2025-11-25",
		"auth/token-endpoint-auth-basic 2025-11-25",
		"auth/token-endpoint-auth-post 2025-11-25",
		"auth/token-endpoint-auth-none 2025-11-25",
		"auth/pre-registration 2025-11-25",
		"auth/2025-03-26-oauth-metadata-backcompat 2025-03-26",
		"auth/2025-03-26-oauth-endpoint-fallback 2025-03-26",
		"auth/resource-mismatch 2026-07-28",
		"auth/offline-access-scope 2026-07-28",
		"auth/offline-access-not-supported 2026-07-28",
		"auth/authorization-server-migration 2026-07-28",
		"auth/iss-supported 2026-07-28",
		"auth/iss-not-advertised 2026-07-28",
		"auth/iss-supported-missing 2026-07-28",
		"auth/iss-wrong-issuer 2026-07-28",
		"auth/iss-unexpected 2026-07-28",
		"auth/iss-normalized 2026-07-28",
		"auth/metadata-issuer-mismatch 2026-07-28",
	} {
		t.Run(scenario, func(t *testing.T) {
			name, revision, _ := strings.Cut(scenario, " ")
			if name != "sse-retry" { // which times the client's wait
				t.Parallel()
			}
			// The mocks listen on every interface, so they get a network of their own.
			suite := exec.Command("unshare", "--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh",
				"conformance", "client", "--scenario", name, "--spec-version", revision,
				"--command", os.Args[0]+" -test.run=TestInteropConformance")
			suite.Dir = t.TempDir()
			suite.Env = testbin.Env(suite.Dir, "DOCAGENT_BINARY="+binary)
			if output, err := suite.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

func playScenario(t *testing.T, scenario, address string) {
	home := t.TempDir()
	args := []string{"call", "test-tool"}
	switch scenario {
	case "initialize", "request-metadata", "json-schema-ref-no-deref":
		args = []string{"tools"}
	case "tools_call":
		args = []string{"call", "add_numbers", "a=2", "b=3"}
	case "sse-retry":
		args = []string{"call", "test_reconnection"}
	case "elicitation-sep1034-client-defaults":
		args = []string{"call", "test_client_elicitation_defaults"}
	}
	server := "--remote=" + address
	if scenario == "auth/pre-registration" {
		server = "--mcp-config=" + registeredClientConfig(t, home, address)
	}
	command := exec.Command(os.Getenv("DOCAGENT_BINARY"), append([]string{"mcp", server}, args...)...)
	command.Dir, command.Env = home, testbin.Env(home, `BROWSER=node -e "fetch(process.argv[1])"`)

	terminal := ptytest.Start(t, command)
	if strings.HasPrefix(scenario, "elicitation") {
		acceptDefaults(terminal)
	}
	if status := terminal.Wait(); status != 0 {
		t.Fatalf("status %d:\n%s", status, terminal.Screen())
	}
}

func registeredClientConfig(t *testing.T, dir, address string) string {
	var client struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	if err := json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &client); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "mcp.json")
	config := fmt.Appendf(nil, `{"mcpServers": {"mock": {"url": %q, "oauth": {"clientId": %q, "clientSecret": %q}}}}`, address, client.ID, client.Secret)
	if err := os.WriteFile(path, config, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func acceptDefaults(terminal *ptytest.Terminal) {
	for _, field := range []string{"age", "name", "score", "status", "verified"} {
		terminal.Expect(field + " (")
		terminal.Type(ptytest.Enter)
	}
}
