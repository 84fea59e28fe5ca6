package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"docagent/agent"
	"docagent/internal/remedy"
)

const listTimeout = 30 * time.Second

// A ModelInfo is an entry in a server's list of models. Only its ID is always given.
type ModelInfo struct {
	ID      string `json:"id"`
	OwnedBy string `json:"owned_by,omitempty"`
	// Context is in tokens.
	Context int `json:"context,omitempty"`
	// Sees says that the list has images among its inputs. Few lists say.
	Sees bool `json:"sees,omitempty"`
}

// IsCalled reports whether the model answers to name. Ollama and Gemini list longer names than they need.
func (m ModelInfo) IsCalled(name string) bool {
	return m.ID == name || m.ID == name+":latest" || m.ID == "models/"+name
}

// Embeds reports whether the model's name is like those of embedding models. No list of models says so outright.
func (m ModelInfo) Embeds() bool {
	name := strings.ToLower(m.ID)
	return !strings.Contains(name, "rerank") && slices.ContainsFunc([]string{"embed", "minilm", "mpnet", "bge-", "e5-", "gte-", "paraphrase-"},
		func(part string) bool { return strings.Contains(name, part) })
}

// Models returns the server's models, sorted by name.
func (c *Client) Models(ctx context.Context) ([]ModelInfo, error) {
	body, err := c.getModels(ctx)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), agent.Fail(agent.Unavailable, c.listFailure(err)))
	}
	var list struct {
		Object string `json:"object"`
		Data   []struct {
			ID         string   `json:"id"`
			OwnedBy    string   `json:"owned_by"`
			Groq       int      `json:"context_window"`
			OpenRouter int      `json:"context_length"`
			Mistral    int      `json:"max_context_length"`
			VLLM       int      `json:"max_model_len"`
			Inputs     []string `json:"input_modalities"`
		} `json:"data"`
	}
	// Some servers send the bare array. Ollama with no models sends a list whose data is null.
	if json.Unmarshal(body, &list.Data) != nil && (json.Unmarshal(body, &list) != nil || list.Data == nil && list.Object != "list") {
		return nil, agent.Fail(agent.Unavailable, c.noList())
	}
	models := make([]ModelInfo, len(list.Data))
	for i, m := range list.Data {
		models[i] = ModelInfo{m.ID, m.OwnedBy, cmp.Or(m.Groq, m.OpenRouter, m.Mistral, m.VLLM), slices.Contains(m.Inputs, "image")}
	}
	slices.SortFunc(models, func(a, b ModelInfo) int { return strings.Compare(a.ID, b.ID) })
	return models, nil
}

// getModels fetches the list itself, since go-openai's type drops the size of the context.
func (c *Client) getModels(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, listTimeout, errStalled)
	defer cancel()
	return c.transport.fetch(ctx, c.config, http.MethodGet, "/models", nil)
}

func (c *Client) listFailure(err error) error {
	known := c.unreachable(err)
	if failure, answered := errors.AsType[*apiError](err); answered && (failure.status == http.StatusNotFound || failure.status == http.StatusMethodNotAllowed) {
		known = c.noList()
	} else if answered {
		known = c.refusal(failure)
	}
	return cmp.Or(known, fmt.Errorf("%s failed: %w; try again later", c.server(), cause(err)))
}

func (c *Client) noList() error {
	return remedy.Suggest(fmt.Errorf("%s has no list of models", c.server()), remedy.CheckBaseURL)
}
