package llm

import (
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

func TestDroppedPromptIsNoticed(t *testing.T) {
	followUp := prompt(1500, 1000)
	followUp.Previous = agent.PromptCount{Messages: followUp.Messages[:1], Tokens: 3000}
	for name, test := range map[string]struct {
		request     agent.Request
		ollama      bool
		way         counting
		read, limit int
	}{
		"cut to the context":                            {prompt(1500), false, byGroups, 2048, 2048},
		"short of whole messages":                       {prompt(3000), false, byGroups, 1100, 2048},
		"fewer than last time suggests":                 {followUp, false, byGroups, 3100, 4096},
		"a tokenizer that counts more":                  {prompt(1500), true, byGroups, 4096, 4096},
		"a context of the user's choice":                {prompt(2400), true, byGroups, 2500, 4096},
		"figures, cut to half":                          {ledgerOf(230), true, byDigits, 2050, 4096},
		"the same in a context of 5,000":                {ledgerOf(330), true, byDigits, 2502, 4096},
		"the same behind a proxy":                       {ledgerOf(230), false, byDigits, 2050, 4096},
		"half of 7,000, which looks honest for gpt-oss": {ledgerOf(330), true, byDigits, 3502, 4096},
		"the same count from gpt-oss":                   {ledgerOf(290), true, byGroups, 3502, 0},
		"a little over a context of 5,000":              {prompt(4000), true, byGroups, 5000, 5000},
		"figures that were all read":                    {ledgerOf(150), true, byDigits, 150 * 22, 0},
		"a proxy that counts bytes":                     {ledgerOf(230), false, byBytes, 230 * 22 / 4, 0},
		"an honest count like a context":                {prompt(900), false, byGroups, 2048, 0},
		"an honest round count":                         {prompt(1600), false, byGroups, 2500, 0},
	} {
		var watch promptWatch
		watch.ollama.Store(test.ollama)
		dropped, _ := errors.AsType[*agent.TooLargeError](watch.check(test.request, test.read, func() counting { return test.way }))
		if dropped == nil && test.limit != 0 || dropped != nil && dropped.Limit != test.limit {
			t.Errorf("%s: %+v", name, dropped)
		}
	}
}

func TestHonestCountsAreBelieved(t *testing.T) {
	for words := 200; words < 1000; words++ {
		var watch promptWatch
		request := prompt(words)
		if err := watch.check(request, request.Tokens()*9/10, nil); err != nil {
			t.Fatalf("%d words: %v", words, err)
		}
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
	var watch promptWatch
	watch.ollama.Store(true)
	if err := watch.check(request, 983, nil); err != nil {
		t.Error(err)
	}
}

func TestHowAServerCountsIsMeasuredOnce(t *testing.T) {
	counts := func(tokens int) llmtest.Reply {
		return stream(fmt.Sprintf(`{"choices":[{"delta":{"content":"ok"},"finish_reason":"stop"}],"usage":{"prompt_tokens":%d}}`, tokens))
	}
	for sample, wantsCut := range map[int]bool{215: false, 420: false, 820: true} {
		server := llmtest.Start(t, counts(3502), counts(sample), counts(3502))
		config := Config{BaseURL: server.URL, Model: "m", CacheDir: t.TempDir()}
		for range 2 {
			_, _, err := complete(t, New(config), ledgerOf(290))
			if _, isCut := errors.AsType[*agent.TooLargeError](err); isCut != wantsCut {
				t.Errorf("with %d tokens for the sample: %v", sample, err)
			}
		}
		if got := len(server.Requests()); got != 3 {
			t.Errorf("%d requests, want 3", got)
		}
	}
}
