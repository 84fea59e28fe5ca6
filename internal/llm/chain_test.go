package llm

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"docagent/agent"
	"docagent/internal/llm/llmtest"
)

// startModels serves models that behave as they are named.
func startModels(t *testing.T) (server *llmtest.Server, asked func() string) {
	server = llmtest.NewServer(func(request llmtest.Request) llmtest.Reply {
		return map[string]llmtest.Reply{
			"spent":   limited("60", "on tokens per day (TPD)"),
			"empty":   limited("900", "on requests per day (RPD)"),
			"retired": llmtest.Failure(404, "model_not_found", "no"),
			"down":    llmtest.Failure(503, "", "over capacity"),
			"locked":  llmtest.Failure(401, "invalid_api_key", "no"),
			"good":    {Text: "ok", Header: map[string]string{"x-ratelimit-limit-tokens": "8000", "x-ratelimit-remaining-tokens": "8000"}},
		}[request.Model]
	})
	t.Cleanup(server.Close)
	return server, func() string {
		var names []string
		for _, request := range server.Requests() {
			names = append(names, request.Model)
		}
		return strings.Join(names, " ")
	}
}

func askChain(t *testing.T, config Config, request agent.Request) (reply agent.Reply, changes []string, err error) {
	chain := NewChain(config, func(_ *Client, why string) { changes = append(changes, why) })
	for _, client := range chain.clients {
		client.limits.backoff = time.Millisecond
	}
	reply, err = chain.Complete(t.Context(), request, func(agent.Event) {})
	return reply, changes, err
}

func TestFallback(t *testing.T) {
	server, asked := startModels(t)
	config := Config{BaseURL: server.URL, Model: "spent, retired,down,good,", CacheDir: t.TempDir()}
	for _, want := range []string{"spent retired down down down down good", "spent retired down down down down good good"} {
		reply, changes, err := askChain(t, config, hello)
		if err != nil || reply.Model != "good" || asked() != want {
			t.Fatalf("%+v, %v after asking %s", reply, err, asked())
		}
		for _, words := range []string{"daily limit for spent", "retired is retired", "down is down", "asking good"} {
			if !strings.Contains(changes[len(changes)-1], words) {
				t.Errorf("%q lacks %q", changes, words)
			}
		}
	}
	_, _, err := askChain(t, config, prompt(9000))
	if tooLarge, _ := errors.AsType[*agent.TooLargeError](err); tooLarge == nil || tooLarge.Limit != 8000 {
		t.Errorf("a request made for another budget gave %v", err)
	}
}

func TestNoFallbackFromABadKey(t *testing.T) {
	server, asked := startModels(t)
	if _, _, err := askChain(t, Config{BaseURL: server.URL, Model: "locked,good"}, hello); err == nil || asked() != "locked" {
		t.Errorf("%v after asking %s", err, asked())
	}
}

func TestEveryModelFails(t *testing.T) {
	server, asked := startModels(t)
	config := Config{BaseURL: server.URL, Model: "retired,empty", CacheDir: t.TempDir()}
	for range 2 {
		_, _, err := askChain(t, config, hello)
		if agent.StopOf(err) != agent.RateLimited || strings.Count(err.Error(), "retired or unknown") != 1 || strings.Count(err.Error(), "daily limit") != 1 {
			t.Errorf("got %v", err)
		}
	}
	if asked() != "retired empty retired empty" { // a model that failed lately is still the last resort
		t.Errorf("asked %s", asked())
	}
}

func TestServersWordsStayOutOfTheLedger(t *testing.T) {
	server := llmtest.Start(t, llmtest.Failure(503, "", "no upstream for Bearer the-key"))
	config := Config{BaseURL: server.URL, APIKey: "the-key", Model: "a,b", CacheDir: t.TempDir()}
	if _, changes, _ := askChain(t, config, hello); len(changes) != 1 || !strings.Contains(changes[0], "a is down: no upstream") {
		t.Errorf("the user heard %q", changes)
	}
	config.Model = "a"
	if data, err := os.ReadFile(newLedger(config).path); !strings.Contains(string(data), "a is down") || strings.Contains(string(data), "the-key") {
		t.Errorf("the ledger holds %s (%v)", data, err)
	}
}

func TestAnotherProcessesWaitDoesNotHoldUpAFallback(t *testing.T) {
	server, asked := startModels(t)
	config := Config{BaseURL: server.URL, Model: "spent", CacheDir: t.TempDir()}
	ctx, stopWaiting := context.WithCancel(t.Context())
	_, _ = New(config).Complete(ctx, hello, func(agent.Event) { stopWaiting() }) // only the ledger matters

	config.Model = "spent,good"
	ctx, stopWaiting = context.WithCancel(t.Context())
	defer stopWaiting()
	_, err := NewChain(config, func(*Client, string) {}).Complete(ctx, hello, func(event agent.Event) {
		if event.Kind == agent.EventWait {
			stopWaiting()
		}
	})
	if err != nil || asked() != "spent good" {
		t.Errorf("%v after asking %s", err, asked())
	}
}
