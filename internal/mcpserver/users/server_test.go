package users

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/mcpserver"
	"docagent/internal/mcpserver/servertest"
	"docagent/internal/testbin"
)

const invented = `{"name":"Max Made","email":"max@example.com","address":"1 Elm St, Leeds","phone":"5550100"}`

func serviceOf(store *Store) mcpserver.Service { return mcpserver.Service{Shared: New(store)} }

// answering is a client whose model always gives the same answer.
func answering(version, answer string) servertest.Client {
	return servertest.Client{Version: version, Options: &mcp.ClientOptions{
		CreateMessageHandler: func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
			return &mcp.CreateMessageResult{Role: "assistant", Content: &mcp.TextContent{Text: answer}}, nil
		},
	}}
}

func TestToolList(t *testing.T) {
	servertest.SnapshotTools(t, servertest.Client{}.Connect(t, serviceOf(storeHolding(t, ""))), "testdata/tools.json")
}

func TestCreateThenRead(t *testing.T) {
	session := servertest.Client{}.Connect(t, serviceOf(storeHolding(t, "")))
	result := servertest.Call(t, session, "create-user", `{"name":" Ada ","email":"ada@example.com","address":"1 Elm St\nLeeds","phone":null}`)
	if got := servertest.Text(result); !strings.HasPrefix(got, "Created user 1: Ada; ada@example.com") {
		t.Errorf("got %q", got)
	}
	const ada = `{"id":1,"name":"Ada","email":"ada@example.com","address":"1 Elm St\nLeeds","phone":""}`
	for uri, want := range map[string]string{"users:/all": "[" + ada + "]", "users://all": "[" + ada + "]", "users://1/profile": ada} {
		got, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		if err != nil || got.Contents[0].Text != want || got.Contents[0].MIMEType != "application/json" || got.CacheScope != "private" {
			t.Errorf("%s gave %+v, %v", uri, got, err)
		}
	}
	for _, uri := range []string{"users://2/profile", "users:///profile"} {
		if _, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri}); err == nil || !strings.Contains(err.Error(), "no user has the id") {
			t.Errorf("%s gave %v", uri, err)
		}
	}
}

func TestRefusedCallsStoreNothing(t *testing.T) {
	store := storeHolding(t, "")
	session := servertest.Client{}.Connect(t, serviceOf(store))
	for _, test := range []struct{ tool, arguments, mention string }{
		{"create-user", `{"name":"Ada"}`, "email"},
		{"create-user", `{"name":" ","email":"a@example.com"}`, "name is missing or empty"},
		{"create-user", `{"name":"Ada","email":"ada"}`, "not an address"},
		{"create-user", `{"name":"Ada","email":"Ada <a@example.com>"}`, "not an address"},
		{"create-user", `{"name":"Ada\u001b[2J","email":"a@example.com"}`, "control character"},
		{"create-user", `{"name":"` + strings.Repeat("a", 501) + `","email":"a@example.com"}`, "longer than 500"},
		{"create-user-from-name", `{"name":""}`, "name is missing or empty"},
		{"create-user-from-name", `{"name":"Ada"}`, "call create-user"},
		{"create-random-user", `{}`, "call create-user"},
	} {
		if result := servertest.Call(t, session, test.tool, test.arguments); !result.IsError || !strings.Contains(servertest.Text(result), test.mention) {
			t.Errorf("%s %s gave %q, want an error with %q", test.tool, test.arguments, servertest.Text(result), test.mention)
		}
	}
	if got := onDisk(t, store); got != "" {
		t.Errorf("stored %s", got)
	}
}

func TestSamplingOnEachTransportInEachEra(t *testing.T) {
	for _, version := range []string{servertest.Legacy, servertest.Current} {
		store, client := storeHolding(t, ""), answering(version, invented)
		for _, session := range []*mcp.ClientSession{
			client.Connect(t, serviceOf(store)),
			client.Dial(t, servertest.Listen(t, serviceOf(store), mcpserver.HTTPOptions{})),
		} {
			if got := servertest.Text(servertest.Call(t, session, "create-random-user", `{}`)); !strings.Contains(got, "Max Made; max@example.com") {
				t.Errorf("%s: got %q", version, got)
			}
			if got := servertest.Text(servertest.Call(t, session, "create-user-from-name", `{"name":"Ada"}`)); !strings.Contains(got, "Ada; max@example.com") {
				t.Errorf("%s: the given name was not kept: %q", version, got)
			}
		}
		if users := reread(t, store); len(users) != 4 {
			t.Errorf("%s: four calls left %s", version, users)
		}
	}
}

func TestModelAnswers(t *testing.T) {
	const created = "Created user 1: Max Made; max@example.com; 1 Elm St, Leeds; 5550100"
	with := func(old, replacement string) string { return strings.Replace(invented, old, replacement, 1) }
	for answer, want := range map[string]string{
		"```json\n" + invented + "\n```":                                    created,
		"Sure {as asked}! " + invented + " Anything else? {}":               created,
		`The form is {"name":"","email":""}, so: ` + invented:               created,
		`{"user":` + invented + `}`:                                         created,
		"[" + invented + "]":                                                created,
		with(`"5550100"`, `5550100`):                                        created,
		with(`"1 Elm St, Leeds"`, `{"street" : "1 Elm St","city":"Leeds"}`): created,
		with(`"Max Made"`, `{"first":"Max","last":"Made"}`):                 created,
		with(`{`, `{"id":99,`):                                              created,
		with(`"5550100"`, `null`):                                           "phone is missing or empty; nothing was stored",
		with(`"1 Elm St, Leeds"`, `" "`):                                    "address is missing or empty",
		with(`"Max Made"`, `""`):                                            "name is missing or empty",
		with(`max@`, ``):                                                    "not an address",
		invented[:40]:                                                       "no complete JSON object",
		"I would rather not.":                                               "no complete JSON object",
		strings.Repeat("{", 20_000):                                         "longer than 16 KiB",
	} {
		store := storeHolding(t, "")
		result := servertest.Call(t, answering("", answer).Connect(t, serviceOf(store)), "create-random-user", `{}`)
		stored := onDisk(t, store) != ""
		if got := servertest.Text(result); !strings.Contains(got, want) || stored != (want == created) || result.IsError == stored {
			t.Errorf("%.200q gave %q (stored: %t), want %q", answer, got, stored, want)
		}
	}
}

func TestPrompt(t *testing.T) {
	session := servertest.Client{}.Connect(t, serviceOf(storeHolding(t, "")))
	prompt, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "generate-fake-user", Arguments: map[string]string{"name": "Ada"}})
	if err != nil || !strings.Contains(prompt.Messages[0].Content.(*mcp.TextContent).Text, `named "Ada"`) {
		t.Errorf("got %+v, %v", prompt, err)
	}
	if _, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "generate-fake-user", Arguments: map[string]string{"name": " "}}); err == nil {
		t.Error("a blank name was accepted")
	}
}

func TestEightProcessesCreate200Users(t *testing.T) {
	binary, store := testbin.Path(t), storeHolding(t, "")
	var processes sync.WaitGroup
	for process := range 8 {
		var input strings.Builder
		for n := range 25 {
			fmt.Fprintf(&input, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"create-user","arguments":{"name":"%[1]d of %d","email":"a@example.com"}}}`+"\n", n, process)
		}
		command := exec.Command(binary, "serve", "users", "--db", store.path)
		command.Stdin = strings.NewReader(input.String())
		processes.Go(func() {
			if output, err := command.CombinedOutput(); err != nil || strings.Count(string(output), "Created user") != 25 {
				t.Errorf("process %d: %v\n%s", process, err, output)
			}
		})
	}
	processes.Wait()

	var users []User
	if err := json.Unmarshal([]byte(onDisk(t, store)), &users); err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for i, user := range users {
		names[user.Name] = true
		if user.ID != int64(i+1) {
			t.Fatalf("user %d has the id %d", i+1, user.ID)
		}
	}
	if len(users) != 200 || len(names) != 200 {
		t.Errorf("%d users with %d names, want 200", len(users), len(names))
	}
}
