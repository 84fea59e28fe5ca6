//go:build interop

package mcpserver_test

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"docagent/internal/llm/llmtest"
	"docagent/internal/mcpserver/servertest"
	"docagent/internal/testbin"
)

func guideFolder(t *testing.T) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "guide.md"), []byte("# Guide\nThe keeper rows out at dawn.\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func testdata(name string) string {
	return filepath.Join(testbin.Root(), "internal", "mcpserver", "testdata", name)
}

// run runs a program in an empty home, and returns its stdout.
func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), name, args...)
	command.Dir, command.Stderr = t.TempDir(), &stderr
	command.Env = testbin.Env(command.Dir)
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s\n%s", command, err, stdout, &stderr)
	}
	return string(stdout)
}

func TestInteropFastMCPClient(t *testing.T) {
	folder := guideFolder(t)
	docs, _ := servertest.Process(t, "docs", "-d", folder)
	users, _ := servertest.Process(t, "users")
	got := run(t, "python", testdata("fastmcp_client.py"), testbin.Path(t), folder, docs, users)

	var want string
	for i, version := range []string{servertest.Legacy, servertest.Current} {
		want += strings.Repeat(version+" check_text compare_docs list_docs outline_doc query_tables read_doc search_docs view_page 2\tThe keeper rows out at dawn. # Guide\n", 2)
		want += strings.Repeat(fmt.Sprintf(`%s {"id":%d,"name":"Max Made","email":"max@example.com","address":"1 Elm St","phone":"555"}`+"\n", version, i+1), 2)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestInteropInspector(t *testing.T) {
	folder := guideFolder(t)
	docs, _ := servertest.Process(t, "docs", "-d", folder)
	users, _ := servertest.Process(t, "users")
	for _, test := range []struct{ name, arguments, want string }{
		{"portable docs schemas", docs + " --method tools/list --strict", `"readOnlyHint": true`},
		{"portable users schemas", users + " --method tools/list --strict", "create-random-user"},
		{"search", docs + " --method tools/call --tool-name search_docs --tool-arg query=keeper", "rows out at dawn"},
		{"current era", docs + "/ --transport http --protocol-era modern --method tools/call --tool-name read_doc --tool-arg path=guide.md", "rows out at dawn"},
		{"resource", users + " --protocol-era modern --method resources/read --uri users:/all", `"text": "[]"`},
		{"docs on stdio", testbin.Path(t) + " serve docs -d " + folder + " -- --method resources/read --uri docs:///guide.md", "rows out at dawn"},
		{"users on stdio", testbin.Path(t) + " serve users -- --method tools/call --tool-name create-user --tool-arg name=Ada email=ada@example.com", "Created user 1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			if got := run(t, "mcp-inspector", strings.Fields("--cli "+test.arguments)...); !strings.Contains(got, test.want) {
				t.Errorf("no %q in:\n%s", test.want, got)
			}
		})
	}
}

// The suite's other server scenarios call fixtures with fixed names, or test
// features that these servers do not offer.
func TestInteropConformance(t *testing.T) {
	const bothEras = "tools-list resources-list dns-rebinding-protection "
	docs, _ := servertest.Process(t, "docs", "-d", guideFolder(t))
	users, _ := servertest.Process(t, "users")
	chat, _ := servertest.Process(t, "chat")
	for _, test := range []struct{ server, url, version, scenarios string }{
		{"docs", docs, servertest.Legacy, bothEras + "server-initialize ping"},
		{"docs", docs, servertest.Current, bothEras + "server-sse-multiple-streams server-stateless caching http-header-validation sep-2164-resource-not-found"},
		{"users", users, servertest.Legacy, bothEras + "prompts-list server-initialize server-session-lifecycle server-sse-multiple-streams"},
		{"users", users, servertest.Current, "tools-list resources-list prompts-list caching sep-2164-resource-not-found"},
		{"chat", chat, servertest.Legacy, "tools-list resources-list"},
		{"chat", chat, servertest.Current, "tools-list server-stateless"},
	} {
		for scenario := range strings.FieldsSeq(test.scenarios) {
			t.Run(test.server+"/"+test.version+"/"+scenario, func(t *testing.T) {
				t.Parallel()
				report := run(t, "conformance", "server", "--url", test.url, "--spec-version", test.version,
					"--scenario", scenario, "--expected-failures", testdata("conformance-baseline.yml"))
				if !strings.Contains(report, "SUCCESS") {
					t.Errorf("no check ran:\n%s", report)
				}
			})
		}
	}
}

// nginxConfig is the one in docs/serving.md, with its files in one folder.
const nginxConfig = `
daemon off; master_process off; pid nginx.pid;
events {}
http {
	log_format replicas $upstream_addr; access_log access.log replicas;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	upstream docagent { server %s; server %s; }
	server {
		listen %s;
		location / {
			proxy_pass http://docagent;
			proxy_set_header Host $host;
			proxy_next_upstream error timeout non_idempotent;
		}
	}
}`

// behindNginx balances between two endpoints, and returns its own URL and the
// file that names the replicas that each request went to.
func behindNginx(t *testing.T, first, second string) (url, accessLog string) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address, dir := free.Addr().String(), t.TempDir()
	free.Close()
	config := fmt.Sprintf(nginxConfig, hostOf(first), hostOf(second), address)
	if err := os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	nginx := exec.Command("nginx", "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = t.Output()
	if err := nginx.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { servertest.Kill(nginx) })
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			conn.Close()
			return "http://" + address + "/mcp", filepath.Join(dir, "access.log")
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

func hostOf(url string) string { return strings.Split(url, "/")[2] }

func TestInteropNginxIsTakenForAProxy(t *testing.T) {
	docs, _ := servertest.Process(t, "docs", "-d", guideFolder(t))
	url, _ := behindNginx(t, docs, docs)
	if status, reply := send(t, http.MethodPost, url, initialize); status != http.StatusForbidden || !strings.Contains(reply, "through a proxy") {
		t.Errorf("got %d %q", status, reply)
	}
}

func TestInteropAskOutlivesAReplica(t *testing.T) {
	folder := guideFolder(t)
	doomed, process := servertest.Process(t, "docs", "-d", folder, "--no-auth")
	survivor, _ := servertest.Process(t, "docs", "-d", folder, "--no-auth")
	url, accessLog := behindNginx(t, doomed, survivor)

	script := llmtest.Script(
		llmtest.Calling("list_docs", `{}`),
		llmtest.Calling("read_doc", `{"path":"guide.md"}`),
		llmtest.Calling("search_docs", `{"query":"dawn"}`),
		llmtest.Reply{Text: "At dawn [1]."},
	)
	model := llmtest.NewServer(func(request llmtest.Request) llmtest.Reply {
		if request.Number == 2 {
			servertest.Kill(process)
		}
		return script(request)
	})
	defer model.Close()

	got := run(t, testbin.Path(t), "ask", "--json", "--remote", url, "--base-url", model.URL, "When does the keeper row out?")
	if !strings.Contains(got, `"stop":"answered"`) || !strings.Contains(got, `"verified":true`) {
		t.Errorf("ask printed %s", got)
	}
	for _, request := range model.Requests() {
		if result := request.Last().Text(); !strings.Contains(result, "guide.md") && !strings.Contains(result, "already shown") {
			t.Errorf("request %d ends with %q, which is no tool's result", request.Number, result)
		}
	}
	routes, err := os.ReadFile(accessLog)
	for _, want := range []string{hostOf(doomed) + "\n", hostOf(doomed) + ", " + hostOf(survivor)} {
		if !strings.Contains(string(routes), want) {
			t.Errorf("no request went to %q (%v):\n%s", want, err, routes)
		}
	}
}
