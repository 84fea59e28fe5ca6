package llm

import (
	"strings"
	"testing"

	"docagent/internal/llm/llmtest"
)

func TestAnOversizedReplyIsNamedAndNotFetchedAgain(t *testing.T) {
	for name, start := range map[string]string{"streamed": "data: ", "whole": ""} {
		t.Run(name, func(t *testing.T) {
			server := llmtest.Start(t, llmtest.Reply{Body: start + `{"id":"` + strings.Repeat("x", maxReplyBytes)})
			_, _, err := complete(t, hasty(server.URL), hello)
			if err == nil || !strings.Contains(err.Error(), "more than 64 MB") || len(server.Requests()) != 1 {
				t.Errorf("got %v after %d requests", err, len(server.Requests()))
			}
		})
	}
}
