package ask

import (
	"docagent/agent"
	"docagent/internal/llm"
	"docagent/internal/llm/llmtest"
	"os"
	"path/filepath"
	"testing"
)

func TestBudgetStartsFromTheLedger(t *testing.T) {
	server := llmtest.Start(t, llmtest.Reply{
		Status: 413, Body: `{"error":{"message":"Request too large (ITPM): Limit 7000"}}`,
		Header: map[string]string{"x-ratelimit-limit-tokens": "8000", "x-ratelimit-remaining-tokens": "8000"},
	})
	cache := t.TempDir()
	client := llm.New(llm.Config{BaseURL: server.URL, Model: "m", CacheDir: cache})
	if _, err := client.Complete(t.Context(), agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Content: "Hello"}}}, func(agent.Event) {}); err == nil {
		t.Fatal("the request was not refused")
	}
	expect := func(why string, asked, want int, wantNote bool) {
		t.Helper()
		budget, noted := agent.NewBudget(asked, 0), false
		restartBudget(budget, client, asked > 0, User{Note: func(string) { noted = true }})
		if budget.Limit() != want || noted != wantNote {
			t.Errorf("%s: the budget is %d (noted %v)", why, budget.Limit(), noted)
		}
	}
	expect("a remembered limit is announced", 0, 7000, true)
	expect("fresh headers go before the user's word", 32000, 8000, false)

	files, _ := filepath.Glob(filepath.Join(cache, "limits", "*.json"))
	old := `{"tokens":{"limit":8000,"per_second":133,"remaining":8000,"at":"2020-01-01T00:00:00Z"}}`
	if err := os.WriteFile(files[0], []byte(old), 0o600); err != nil {
		t.Fatal(err)
	}
	expect("old headers do not", 32000, 32000, false)
}
