package llm

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"docagent/agent"
	"docagent/internal/llm/llmtest"
)

func startPlan(t *testing.T, plan *llmtest.FreePlan) Config {
	server := llmtest.NewServer(plan.Limit(llmtest.Script(llmtest.Reply{Text: "ok"})))
	t.Cleanup(server.Close)
	return Config{BaseURL: server.URL, APIKey: "the-key", Model: "m", CacheDir: t.TempDir()}
}

func TestProcessesShareTheRateLimit(t *testing.T) {
	plan := &llmtest.FreePlan{Minute: 150 * time.Millisecond}
	config := startPlan(t, plan)
	request := agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Content: strings.Repeat("word ", 1600)}}, MaxTokens: 2000}
	var processes sync.WaitGroup
	for range 8 {
		processes.Go(func() {
			for range 3 { // a new client has nothing but the file
				if _, _, err := complete(t, New(config), request); err != nil {
					t.Error(err)
				}
			}
		})
	}
	processes.Wait()
	if tally := plan.Tally(); tally.Served != 24 || tally.RateLimited > 8 {
		t.Errorf("%+v", tally)
	}
}

func TestLedgerIsForOneKeyAndModel(t *testing.T) {
	config := startPlan(t, &llmtest.FreePlan{Minute: time.Hour})
	c := New(config)
	if _, _, err := complete(t, c, hello); err != nil {
		t.Fatal(err)
	}
	if got := New(config).Limits().Tokens; got.Limit != llmtest.TokensPerMinute || got.Remaining < 7000 {
		t.Errorf("a new process knows %+v", got)
	}
	otherKey, otherModel := config, config
	otherKey.APIKey, otherModel.Model = "another", "another"
	if New(otherKey).Limits() != (Limits{}) || New(otherModel).Limits() != (Limits{}) {
		t.Error("limits were shared too widely")
	}
	if data, err := os.ReadFile(c.ledger.path); err != nil || bytes.Contains(data, []byte(config.APIKey)) || strings.Contains(c.ledger.path, config.APIKey) {
		t.Errorf("%s holds %s (%v)", c.ledger.path, data, err)
	}
}

func TestBrokenLedgerCostsOnlyTheSharing(t *testing.T) {
	holding := func(text string) func(*testing.T, string) error {
		return func(_ *testing.T, path string) error { return os.WriteFile(path, []byte(text), 0o600) }
	}
	for name, damage := range map[string]func(t *testing.T, path string) error{
		"cut short":       holding(`{"tokens":{"limit":80`),
		"noise":           holding(strings.Repeat("\x00\xff", 4000)),
		"from the future": holding(`{"not_before":"2999-01-01T00:00:00Z"}`),
		"never refilled":  holding(`{"tokens":{"limit":8000,"per_second":0}}`),
		"a folder":        func(_ *testing.T, path string) error { return os.Mkdir(path, 0o700) },
		"its folder is a file": func(t *testing.T, path string) error {
			_ = os.Remove(filepath.Dir(path)) // or else the write fails
			return holding("")(t, filepath.Dir(path))
		},
		"locked for ever": func(t *testing.T, path string) error {
			lock := flock.New(filepath.Join(filepath.Dir(path), "lock"))
			t.Cleanup(func() { lock.Close() })
			return lock.Lock()
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := New(startPlan(t, &llmtest.FreePlan{Minute: time.Minute}))
			if err := os.Mkdir(filepath.Dir(c.ledger.path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := damage(t, c.ledger.path); err != nil {
				t.Fatal(err)
			}
			if _, waits, err := complete(t, c, hello); err != nil || len(waits) > 0 || c.Limits().Tokens.Limit != llmtest.TokensPerMinute {
				t.Errorf("%v, %+v, %v", waits, c.Limits(), err)
			}
		})
	}
}

func TestQueue(t *testing.T) {
	now := time.Now()
	r := record{Heard: true, Tokens: bucket{Limit: 8000, PerSecond: 100, Remaining: 3000, At: now}}
	expect := func(why string, id uint64, prompt int, goes bool) {
		t.Helper()
		r.expire(now)
		if _, wait := r.claim(id, demand{prompt, 2000}, now); (wait <= 0) != goes {
			t.Errorf("%s: the wait is %s", why, wait)
		}
	}
	expect("what is left need not hold the whole cap", 1, 2000, true)
	expect("a request under way counts", 2, 2000, false)
	expect("a small request does not overtake", 3, 10, false)
	now = now.Add(claimLife + time.Millisecond)
	expect("the claims of killed processes lapse", 3, 10, true)
	r.CountsCap = fact[bool]{true, now.Add(time.Hour)}
	expect("this server wants room for the cap", 4, 2000, false)

	r = record{Heard: true}
	r.Requests.hear(http.Header{"X-Ratelimit-Limit-Requests": {"30"}, "X-Ratelimit-Remaining-Requests": {"0"}, "X-Ratelimit-Reset-Requests": {"1m"}}, "Requests", 24*time.Hour, now, now)
	expect("no request is left", 5, 10, false)
	now = now.Add(2100 * time.Millisecond)
	expect("one has come back", 5, 10, true)
}

func TestShortWaitForTheDailyLimit(t *testing.T) {
	plan := &llmtest.FreePlan{Minute: 300 * time.Millisecond, UsedToday: llmtest.TokensPerDay, IgnoresCap: true}
	reply, waits, err := complete(t, New(startPlan(t, plan)), hello)
	if err != nil || reply.Content != "ok" || len(waits) == 0 {
		t.Errorf("%v, %v", waits, err)
	}
}

// BenchmarkLedger is what a question of one request spends on the shared ledger.
func BenchmarkLedger(b *testing.B) {
	config := Config{CacheDir: b.TempDir()}
	header := http.Header{"X-Ratelimit-Limit-Tokens": {"8000"}, "X-Ratelimit-Remaining-Tokens": {"8000"}}
	for b.Loop() {
		c := New(config)
		c.Limits()
		ticket, err := c.pace.admit(b.Context(), demand{2000, 2000}, nil)
		if err != nil {
			b.Fatal(err)
		}
		c.quirks()
		ticket.settle(header)
		c.noteSuccess(agent.Reply{TokenLimit: 8000})
	}
}
