package llm

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"net/http"
	"strings"
	"testing"
	"time"

	"docagent/agent"
	"docagent/internal/llm/llmtest"
)

func withPicture(t *testing.T) agent.Request {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	return agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Content: "What is it?", Picture: &agent.Picture{MIME: "image/png", Data: data.Bytes()}}}}
}

func TestARefusedPictureIsNotSentAgain(t *testing.T) {
	for message, status := range map[string]int{
		"messages[0].content must be a string":        http.StatusBadRequest,
		"Image input is not enabled for this model":   http.StatusBadRequest,
		"No endpoints found that support image input": http.StatusNotFound,
		"this model does not support image input":     http.StatusBadRequest,
		"Model does not support images":               http.StatusBadRequest,
		"image input is not supported":                http.StatusInternalServerError,
	} {
		server := llmtest.Start(t, llmtest.Failure(status, "", message), llmtest.Reply{Text: "A square."})
		config := Config{BaseURL: server.URL, Model: "a,b", CacheDir: t.TempDir()}
		chain := NewChain(config, func(*Client, string) { t.Errorf("%s: fell back", message) })
		_, err := chain.Complete(t.Context(), withPicture(t), func(agent.Event) {})
		config.Model = "a"
		later := New(config)
		if err == nil || len(server.Requests()) != 1 || later.Blind() == nil || later.ledger.read().Outage.known() {
			t.Errorf("%s: %v, after %d requests", message, err, len(server.Requests()))
		}
		if _, _, err := complete(t, later, withPicture(t)); err != nil || later.Blind() != nil {
			t.Errorf("%s: a model that has learned to see gave %v, %v", message, err, later.Blind())
		}
	}
}

func TestOneBadPictureIsNoBlindness(t *testing.T) {
	request := withPicture(t)
	encoded := base64.StdEncoding.EncodeToString(request.Messages[0].Picture.Data)
	client := hasty(llmtest.Start(t, llmtest.Failure(http.StatusBadRequest, "", "invalid image data:image/png;base64,"+encoded)).URL)
	_, _, err := complete(t, client, request)
	if err == nil || strings.Contains(err.Error(), encoded[:12]) || client.Blind() != nil {
		t.Errorf("got %v, and %v", err, client.Blind())
	}
}

func TestAnyCountForAPictureIsBelieved(t *testing.T) {
	for _, tokens := range []int{512, 1024, 2050} {
		client := hasty(llmtest.Start(t, llmtest.Reply{Text: "A square.", PromptTokens: tokens}).URL)
		request := withPicture(t)
		request.Messages[0].Content = strings.Repeat("word ", 700)
		if _, _, err := complete(t, client, request); err != nil {
			t.Errorf("%d tokens: %v", tokens, err)
		}
	}
}

func TestOnlyGroqsListChoosesTheViewer(t *testing.T) {
	for kind, want := range map[llmtest.Kind]string{llmtest.Groq: llmtest.VisionModel, llmtest.OpenAI: "m"} {
		server := kind.NewServer(llmtest.Script(llmtest.Reply{Text: "Hello."}))
		t.Cleanup(server.Close)
		config := Config{BaseURL: server.URL, Model: "m", CacheDir: t.TempDir()}
		client := New(config)
		if _, _, err := complete(t, client, hello); err != nil {
			t.Fatal(err)
		}
		if got, err := client.Viewer(t.Context()); got != want || err != nil || New(config).KnownViewer() != want {
			t.Errorf("%s: %q, %v", kind, got, err)
		}
	}
}

func TestPicturesArePacedAtTheirPrice(t *testing.T) {
	plan := &llmtest.FreePlan{Minute: 300 * time.Millisecond, IgnoresCap: true}
	server := llmtest.NewServer(plan.Limit(llmtest.Script(llmtest.Reply{Text: "A square."})))
	t.Cleanup(server.Close)
	client := hasty(server.URL)
	for range 6 {
		if _, _, err := complete(t, client, withPicture(t)); err != nil {
			t.Fatal(err)
		}
	}
	if tally := plan.Tally(); tally.RateLimited > 0 || tally.Tokens < 6*llmtest.ImageTokens {
		t.Errorf("%+v", tally)
	}
}
