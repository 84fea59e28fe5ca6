package llm

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"docagent/agent"
	"docagent/internal/llm/llmtest"
)

// prompt is a request with one message for each count of words.
func prompt(words ...int) (request agent.Request) {
	for _, n := range words {
		request.Messages = append(request.Messages, agent.Message{Role: agent.RoleUser, Content: strings.Repeat("lengthy ", n)})
	}
	return request
}

// ledgerOf is a request with rows of figures. Some tokenizers spend a token on each of a row's 22 bytes.
func ledgerOf(rows int) agent.Request {
	return agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Content: strings.Repeat("2024-03-17,1840392.55\n", rows)}}}
}

// reads is a reply with a count of prompt tokens.
func reads(fingerprint string, tokens int) llmtest.Reply {
	return stream(fmt.Sprintf(`{"system_fingerprint":%q,"choices":[{"delta":{"content":"ok"},"finish_reason":"stop"}],"usage":{"prompt_tokens":%d}}`, fingerprint, tokens))
}

func TestDroppedPromptIsNoticed(t *testing.T) {
	const ollama, other = "fp_ollama", ""
	followUp := prompt(1500, 1000)
	followUp.Previous = agent.PromptCount{Messages: followUp.Messages[:1], Tokens: 3000}
	hindi := agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Content: strings.Repeat("नमस्ते ", 1100)}}}
	for name, test := range map[string]struct {
		request agent.Request
		server  string
		// counts has one for each request that is expected.
		counts []int
		limit  int
	}{
		"cut to the context":               {prompt(1500), other, []int{2048, 2048}, 2048},
		"short of whole messages":          {prompt(3000), other, []int{1100}, 2048},
		"fewer than last time suggests":    {followUp, other, []int{3100}, 4096},
		"a tokenizer that counts more":     {prompt(1500), ollama, []int{4096, 4096}, 4096},
		"a context of the user's choice":   {prompt(2400), ollama, []int{2500}, 4096},
		"a little over a context of 5,000": {prompt(4000), ollama, []int{5000, 5000}, 5000},
		"figures, cut to half":             {ledgerOf(230), ollama, []int{2050}, 4096},
		"figures, behind a proxy":          {ledgerOf(290), other, []int{3502, 3502}, 7000},
		"figures, in an odd context":       {ledgerOf(310), ollama, []int{3890, 3890}, 4096},
		"another script, cut to half":      {hindi, ollama, []int{3002, 3002}, 6000},
		"a cut like a count of bytes":      {ledgerOf(230), other, []int{1265, 1265}, 2048},

		"the same count from gpt-oss":      {ledgerOf(310), ollama, []int{3890, 3899}, 0},
		"figures that were all read":       {ledgerOf(150), ollama, []int{150 * 22}, 0},
		"figures on a hosted service":      {ledgerOf(310), other, []int{3890}, 0},
		"a proxy that counts bytes":        {ledgerOf(230), other, []int{1265, 1274}, 0},
		"an honest count like a context":   {prompt(1600), other, []int{3000, 3009}, 0},
		"an honest count like half of one": {prompt(1200), other, []int{2050}, 0},
		"the same from Ollama":             {prompt(1200), ollama, []int{2050, 2059}, 0},
	} {
		var replies []llmtest.Reply
		for _, count := range test.counts {
			replies = append(replies, reads(test.server, count))
		}
		server := llmtest.Start(t, replies...)
		_, _, err := complete(t, hasty(server.URL), test.request)
		dropped, _ := errors.AsType[*agent.TooLargeError](err)
		if limit := cmp.Or(dropped, &agent.TooLargeError{}).Limit; limit != test.limit || (err == nil) != (limit == 0) {
			t.Errorf("%s: %v, with a limit of %d", name, err, limit)
		}
		if sent := server.Requests(); len(sent) != len(test.counts) || len(sent) == 2 && len(sent[1].Last().Text()) <= len(sent[0].Last().Text()) {
			t.Errorf("%s: %d requests, want %d, the second of them longer", name, len(sent), len(test.counts))
		}
	}
}

func TestHonestCountsAreBelieved(t *testing.T) {
	client := New(Config{})
	for words := 200; words < 1000; words++ {
		request := prompt(words)
		if err := client.checkRead(t.Context(), request, request.Tokens()*9/10, nil); err != nil {
			t.Fatalf("%d words: %v", words, err)
		}
	}
}

func TestAServerWithRateLimitsIsNeverAskedTwice(t *testing.T) {
	server := llmtest.Start(t, llmtest.Reply{Text: "ok", PromptTokens: 4096, Header: map[string]string{"x-ratelimit-limit-tokens": "200000"}})
	if _, _, err := complete(t, hasty(server.URL), ledgerOf(310)); err != nil || len(server.Requests()) != 1 {
		t.Errorf("%v, after %d requests", err, len(server.Requests()))
	}
}

func TestAShorterCallInPlaceOfAnotherIsNoCut(t *testing.T) {
	afterCall := func(arguments string) agent.Request {
		request := prompt(600)
		request.Messages = append(request.Messages,
			agent.Message{Role: agent.RoleAssistant, Calls: []agent.ToolCall{{ID: "1", Name: "read_doc", Arguments: arguments}}},
			agent.Message{Role: agent.RoleTool, CallID: "1", Content: "Error"})
		return request
	}
	request := afterCall(`{"start":2}`)
	request.Previous = agent.PromptCount{Messages: afterCall(`{"start":2000}`).Messages, Tokens: 985}
	var client Client
	client.ollama.Store(true)
	if client.isTooLow(request, 983) {
		t.Error("two tokens fewer were taken for a cut")
	}
}

func TestThatAModelGroupsDigitsIsLearnedOnce(t *testing.T) {
	server := llmtest.Start(t, reads("fp_ollama", 3890), reads("fp_ollama", 3899), reads("fp_ollama", 3890))
	config := Config{BaseURL: server.URL, Model: "m", CacheDir: t.TempDir()}
	for range 2 {
		if _, _, err := complete(t, New(config), ledgerOf(310)); err != nil {
			t.Error(err)
		}
	}
	if got := len(server.Requests()); got != 3 {
		t.Errorf("%d requests, want 3", got)
	}
}
