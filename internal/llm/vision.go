package llm

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"docagent/agent"
	"docagent/internal/remedy"
)

// partsOf puts a message with a picture into the form that every server takes from a user.
func partsOf(message agent.Message) []openai.ChatMessagePart {
	address := "data:" + message.Picture.MIME + ";base64," + base64.StdEncoding.EncodeToString(message.Picture.Data)
	return []openai.ChatMessagePart{
		{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: address}},
		{Type: openai.ChatMessagePartTypeText, Text: message.Content},
	}
}

func hasPicture(request agent.Request) bool {
	return slices.ContainsFunc(request.Messages, func(m agent.Message) bool { return m.Picture != nil })
}

// refusesPictures goes by the words alone: OpenRouter says them under 404, and llama.cpp under 500.
func refusesPictures(err error) bool {
	e, answered := errors.AsType[*apiError](err)
	return answered && e.says(
		"content must be a string", "image input is not", "support image input", "support images", "required for image input",
		"unknown variant `image_url`", "image_url is only supported", "not a multimodal model",
	)
}

// noteSight remembers whether the model took a picture.
func (c *Client) noteSight(sees bool) {
	c.ledger.update(func(r *record, now time.Time) {
		r.Blind = fact[bool]{}
		if !sees {
			r.Blind = fact[bool]{true, now.Add(lessonLife)}
		}
	})
}

// Blind returns an error if the model has lately refused a picture, in any process.
func (c *Client) Blind() error {
	if !c.ledger.read().Blind.Value {
		return nil
	}
	return remedy.Suggest(fmt.Errorf("the model %s takes no pictures", c.config.Model), remedy.NameVisionModel)
}

// KnownViewer returns what [Client.Viewer] last chose, or "" if it has to choose afresh.
func (c *Client) KnownViewer() string { return c.ledger.read().Viewer.Value }

// Viewer chooses the model that looks at pictures for this one. Only on Groq may that be
// another: a list elsewhere can have hundreds, at prices that the user has not agreed to.
func (c *Client) Viewer(ctx context.Context) (string, error) {
	name := c.config.Model
	if c.groq || c.behindProxy.Load() {
		listed, err := c.Models(ctx)
		if err != nil && (c.groq || ctx.Err() != nil) { // a proxy need not have a list
			return "", err
		}
		name = ViewerAmong(listed, name)
	}
	c.ledger.update(func(r *record, now time.Time) { r.Viewer = fact[string]{name, now.Add(lessonLife)} })
	return name, nil
}

// ViewerAmong returns the first model that a list says can see, unless main can or none does.
func ViewerAmong(listed []ModelInfo, main string) string {
	// A guard model takes pictures only to rate them.
	able := slices.DeleteFunc(slices.Clone(listed), func(m ModelInfo) bool { return !m.Sees || strings.Contains(m.ID, "guard") })
	if len(able) == 0 || slices.ContainsFunc(able, func(m ModelInfo) bool { return m.IsCalled(main) }) {
		return main
	}
	return able[0].ID
}

// ForgetViewer has the choice made again, as it must be once that model is retired.
func (c *Client) ForgetViewer() {
	c.ledger.update(func(r *record, _ time.Time) { r.Viewer = fact[string]{} })
}

// ForPictures returns a client for another model of the same server, or c if the name is its own.
func (c *Client) ForPictures(model string) *Client {
	if model == c.config.Model {
		return c
	}
	config := c.config
	config.Model, config.ReasoningEffort = model, ""
	// The free plan gives Qwen 1,000 tokens of output a minute, which its thoughts would use up.
	if (c.groq || c.behindProxy.Load()) && strings.HasPrefix(model, "qwen/") {
		config.ReasoningEffort = openai.ReasoningEffortNone
	}
	return New(config)
}
