package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"docagent/agent"
	"docagent/internal/remedy"
)

// hostedTimeout bounds a whole hosted loop, whose steps we can neither see nor cap.
const hostedTimeout = 10 * time.Minute

// A Remote is an MCP server that the model's server connects to by itself.
type Remote struct {
	Label string
	URL   string
	// Headers, a token included, are handed to the model's server.
	Headers map[string]string
	// Tools maps the name of each tool in a request to its name on this server.
	Tools map[string]string
}

// Hosted is an [agent.Model] whose server runs the tool loop, through the Responses API.
type Hosted struct {
	*Chain
	Remotes []Remote
}

// Complete runs a whole loop, in which only the request's tools may be called.
func (h Hosted) Complete(ctx context.Context, request agent.Request, emit func(agent.Event)) (agent.Reply, error) {
	repeatable := true
	for _, tool := range request.Tools {
		repeatable = repeatable && tool.ReadOnly
	}
	return h.try(request, emit, repeatable, func(c *Client) (agent.Reply, error) {
		return c.completeHosted(ctx, request, h.Remotes, repeatable, emit)
	})
}

func (c *Client) completeHosted(ctx context.Context, request agent.Request, remotes []Remote, repeatable bool, emit func(agent.Event)) (agent.Reply, error) {
	reply, err := c.retry(ctx, request, emit, repeatable, func(ctx context.Context, _ *exchange) (agent.Reply, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, hostedTimeout, errStalled)
		defer cancel()
		response, err := c.api.CreateResponse(ctx, c.responseRequest(request, remotes))
		if err != nil {
			return agent.Reply{}, cmp.Or(context.Cause(ctx), err)
		}
		return readResponse(response)
	})
	_, slipped := errors.AsType[*agent.SlipError](err)
	tooLarge, _ := errors.AsType[*agent.TooLargeError](err)
	switch {
	case tooLarge != nil && !tooLarge.Output: // it is the tools' results that are large, and we cannot cut them
		err = agent.Fail(agent.Unavailable, remedy.Suggest(errors.New(tooLarge.Reason), remedy.LeaveOutHosted))
	case !repeatable && (slipped || tooLarge != nil): // the loop would ask again
		err = agent.Fail(agent.Unavailable, errors.New(err.Error()))
	}
	if _, lasting := errors.AsType[LastingError](err); err != nil && !repeatable && !lasting {
		err = fmt.Errorf("%w (check first: a tool that writes may have run)", err)
	}
	if err != nil {
		return agent.Reply{}, err
	}
	return normalize(request, reply)
}

func (c *Client) responseRequest(request agent.Request, remotes []Remote) openai.CreateResponseRequest {
	hosted := openai.CreateResponseRequest{Model: c.config.Model, MaxOutputTokens: request.MaxTokens, Temperature: c.config.Temperature}
	if c.config.ReasoningEffort != "" {
		hosted.Reasoning = &openai.ResponseReasoning{Effort: c.config.ReasoningEffort}
	}
	var input []openai.ResponseInputMessage
	for _, message := range request.Messages {
		if message.Role == agent.RoleSystem {
			hosted.Instructions = message.Content
		} else {
			input = append(input, openai.ResponseInputMessage{Role: message.Role, Content: message.Content})
		}
	}
	hosted.Input = input

	for _, remote := range remotes {
		var allowed []string
		for _, tool := range request.Tools {
			if name, ok := remote.Tools[tool.Name]; ok {
				allowed = append(allowed, name)
			}
		}
		if len(allowed) == 0 { // an empty list could be read as "all"
			continue
		}
		// Groq cannot take an answer to an approval request, so the list does that job.
		entry := map[string]any{"server_label": remote.Label, "server_url": remote.URL, "allowed_tools": allowed, "require_approval": "never"}
		if len(remote.Headers) > 0 {
			entry["headers"] = remote.Headers
		}
		hosted.Tools = append(hosted.Tools, openai.ResponseTool{Type: openai.ToolTypeMCP, Parameters: entry})
	}
	return hosted
}

// outputItem is one step of a hosted loop. go-openai's own type lacks some of these fields.
type outputItem struct {
	Type      string     `json:"type"`
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Arguments textOrJSON `json:"arguments"`
	Output    textOrJSON `json:"output"`
	Error     textOrJSON `json:"error"`
	Content   []struct {
		Text string `json:"text"`
	} `json:"content"`
}

func (item outputItem) text() string {
	var text strings.Builder
	for _, part := range item.Content {
		text.WriteString(part.Text)
	}
	return text.String()
}

func readResponse(response openai.CreateResponseResponse) (agent.Reply, error) {
	if failure := response.Error; failure != nil {
		return agent.Reply{}, newAPIError(0, failure.Code, failure.Message)
	}
	reply := agent.Reply{Finish: agent.FinishStop, RequestID: response.ID}
	switch response.Status {
	case "completed":
	case "incomplete":
		reply.Finish = agent.FinishLength
	default:
		return agent.Reply{}, &apiError{message: fmt.Sprintf("the response's status is %q", response.Status)}
	}
	if usage := response.Usage; usage != nil {
		reply.Usage = agent.Usage{PromptTokens: usage.InputTokens, CompletionTokens: usage.OutputTokens}
		if details := usage.InputTokensDetails; details != nil {
			reply.Usage.CachedTokens = details.CachedTokens
		}
	}

	var items []outputItem
	encoded, err := json.Marshal(response.Output)
	if err = cmp.Or(err, json.Unmarshal(encoded, &items)); err != nil {
		return agent.Reply{}, fmt.Errorf("%w: %w", errNotAStream, err)
	}
	for _, item := range items {
		switch item.Type {
		case "reasoning":
			reply.Reasoning = item.text()
		case "message":
			reply.Content = item.text()
		case "mcp_call": // what was said before a call is its commentary, not the answer
			reply.Ran = append(reply.Ran, agent.HostedCall{
				ToolCall:  agent.ToolCall{ID: item.ID, Name: item.Name, Arguments: string(item.Arguments)},
				Reasoning: cmp.Or(reply.Content, reply.Reasoning),
				Output:    string(cmp.Or(item.Error, item.Output)),
				Failed:    item.Error != "",
			})
			reply.Content, reply.Reasoning = "", ""
		}
	}
	return reply, nil
}
