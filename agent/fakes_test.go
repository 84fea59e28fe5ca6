package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"docagent/internal/passage"
)

type modelFunc func(context.Context, Request) (Reply, error)

func (f modelFunc) Complete(ctx context.Context, request Request, _ func(Event)) (Reply, error) {
	return f(ctx, request)
}

type fakeTool struct {
	definition Definition
	call       func(context.Context, json.RawMessage) (Result, error)
}

func (t fakeTool) Definition() Definition { return t.definition }

func (t fakeTool) Call(ctx context.Context, arguments json.RawMessage) (Result, error) {
	return t.call(ctx, arguments)
}

func reader(name string, result Result) fakeTool {
	return fakeTool{
		Definition{Name: name, Schema: json.RawMessage(`{"type":"object"}`), ReadOnly: true, Job: map[string]Job{SearchTool: Searches, ReadTool: Reads, ListTool: Lists}[name]},
		func(context.Context, json.RawMessage) (Result, error) { return result, nil },
	}
}

// document is a passage of so many lines, each of which names itself.
func document(path string, lines int) passage.Passage {
	text := make([]string, lines)
	for i := range text {
		text[i] = fmt.Sprintf("this is line %d of the document %s", i+1, path)
	}
	return passage.Passage{Path: path, StartLine: 1, EndLine: lines, Text: strings.Join(text, "\n")}
}

func saying(text string) Reply { return Reply{Content: text, Finish: "stop"} }

// calling takes pairs of name and arguments.
func calling(pairs ...string) Reply {
	reply := Reply{Finish: "tool_calls"}
	for pair := range slices.Chunk(pairs, 2) {
		reply.Calls = append(reply.Calls, ToolCall{ID: fmt.Sprint("call", len(reply.Calls)), Name: pair[0], Arguments: pair[1]})
	}
	return reply
}

// A rig is an agent whose model follows a script, and checks every request.
type rig struct {
	Agent
	requests []Request
	events   []Event
}

// newRig takes a script of Reply and error values. The last one repeats.
func newRig(t *testing.T, tools []Tool, script ...any) *rig {
	r := &rig{}
	r.Agent = Agent{Budget: NewBudget(0, 0), MaxIterations: 8, Prefetch: true}
	r.Tools = func(context.Context) ([]Tool, error) { return tools, nil }
	r.Model = modelFunc(func(ctx context.Context, request Request) (Reply, error) {
		checkHistory(t, request.Messages)
		if size := request.Tokens() + request.MaxTokens; size > r.Budget.Limit() {
			t.Errorf("request %d holds %d tokens, over the budget of %d", len(r.requests)+1, size, r.Budget.Limit())
		}
		r.requests = append(r.requests, request)
		switch step := script[min(len(r.requests), len(script))-1].(type) {
		case error:
			return Reply{}, step
		default:
			return step.(Reply), ctx.Err()
		}
	})
	return r
}

func (r *rig) ask(ctx context.Context, question Question) (Outcome, error) {
	return r.Ask(ctx, question, func(event Event) { r.events = append(r.events, event) })
}

// expect asks a question, and checks how the run ends and how many calls it takes.
func (r *rig) expect(t *testing.T, stop Stop, iterations int) Outcome {
	t.Helper()
	outcome, err := r.ask(t.Context(), Question{Text: "What is it?"})
	if outcome.Stop != stop || outcome.Iterations != iterations {
		t.Fatalf("stop %s after %d calls (%v), want %s after %d", outcome.Stop, outcome.Iterations, err, stop, iterations)
	}
	return outcome
}

// sent returns the text of a request, counted from 1.
func (r *rig) sent(number int) string {
	var text strings.Builder
	for _, message := range r.requests[number-1].Messages {
		text.WriteString(message.Content + "\n")
	}
	return text.String()
}

func checkHistory(t *testing.T, messages []Message) {
	t.Helper()
	var open []ToolCall
	for i, message := range messages {
		if message.Content == "" && len(message.Calls) == 0 {
			t.Errorf("message %d is empty", i)
		}
		if message.Role == RoleTool {
			if len(open) == 0 || open[0].ID != message.CallID {
				t.Fatalf("message %d answers no call", i)
			}
			open = open[1:]
			continue
		}
		if len(open) > 0 {
			break
		}
		open = message.Calls
		for _, call := range open {
			if !json.Valid([]byte(call.Arguments)) || call.Name == "" {
				t.Errorf("message %d replays the broken call %+v", i, call)
			}
		}
	}
	if len(open) > 0 {
		t.Errorf("the call %s has no result", open[0].ID)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("missing %q in:\n%s", want, text)
		}
	}
}
