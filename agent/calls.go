package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"docagent/internal/display"
	"docagent/internal/passage"
)

const maxConcurrentCalls = 8

// A pendingCall is one call on its way to exactly one result.
type pendingCall struct {
	ToolCall
	tool Tool // nil once the call has its result
	// key is the same for calls that are the same.
	key    string
	result Result
	err    error
	took   time.Duration
	// wasted marks a call that was broken, or that brought nothing new.
	wasted bool
}

// runCalls gives each of the reply's calls one result, in order, whatever
// happens. It reports whether any of them brought something new. Its error is
// the first that ends the run.
func (r *run) runCalls(ctx context.Context, reply Reply) (gained bool, err error) {
	r.emit(Event{Kind: EventCalls, Calls: reply.Calls, Text: cmp.Or(reply.Content, reply.Reasoning)})
	calls := make([]*pendingCall, len(reply.Calls))
	replayed := make([]ToolCall, len(reply.Calls))
	for i, call := range reply.Calls {
		r.outcome.ToolCalls = append(r.outcome.ToolCalls, call.use())
		calls[i] = r.plan(call)
		replayed[i] = calls[i].ToolCall
	}
	r.history.add(entry{Message: Message{Role: RoleAssistant, Content: reply.Content, Calls: replayed, Thought: reply.Thought}})

	fatal := r.execute(WithHints(ctx, Hints{PageBytes: r.Budget.pageBytes(), SearchBytes: r.Budget.searchBytes()}), calls)
	if r.topics() == nil { // each field has hits of its own, which a search for another does not replace
		r.history.setAside(calls, r.question.Text, reply.Content+"\n"+reply.Reasoning)
	}
	for _, c := range calls {
		r.record(c)
		gained = gained || !c.wasted
	}
	return gained, cmp.Or(fatal, ctx.Err())
}

// plan answers at once a call that should not run.
func (r *run) plan(call ToolCall) *pendingCall {
	arguments, err := canonical(call.Arguments)
	if err != nil || arguments == "{}" {
		call.Arguments = "{}" // servers refuse a history with broken arguments
	}
	c := &pendingCall{ToolCall: call, key: call.Name + arguments, wasted: true}
	tool := r.tools.byName[call.Name]
	switch {
	case tool == nil:
		c.Name = cmp.Or(call.Name, "unnamed")
		c.err = fmt.Errorf("there is no tool %q; the tools are: %s", call.Name, r.tools.names())
	case err != nil:
		c.err = fmt.Errorf("the arguments are not a JSON object (%w); call %s again", err, call.Name)
	case c.key == r.calls.lastWrite && arguments != "{}":
		// With no arguments, as in create-random-user, a repeat is the only way to ask for two.
		c.err = fmt.Errorf("not run again, as you have made this very call already. It gave: %s", cmp.Or(prefixWithin(r.calls.results[c.key], 100), "the result before this one"))
	default:
		c.tool, c.wasted = tool, false
		if !tool.Definition().ReadOnly {
			r.calls.lastWrite = c.key
			delete(r.calls.results, c.key)
		}
	}
	return c
}

// execute runs neighbouring read-only calls together, and any other alone.
func (r *run) execute(ctx context.Context, calls []*pendingCall) (fatal error) {
	var readers errgroup.Group
	readers.SetLimit(maxConcurrentCalls)
	for _, c := range calls {
		if c.tool == nil {
			continue
		}
		definition := c.tool.Definition()
		if !definition.ReadOnly {
			fatal = cmp.Or(fatal, readers.Wait())
		}
		if fatal == nil && ctx.Err() == nil && definition.NeedsApproval {
			fatal = r.Approve(ctx, c.ToolCall)
		}
		switch {
		case fatal != nil:
			c.err = fmt.Errorf("not run: %w", fatal)
		case definition.ReadOnly:
			readers.Go(func() error { return c.run(ctx) })
		default:
			fatal = c.run(ctx)
		}
	}
	return cmp.Or(readers.Wait(), fatal)
}

// run calls the tool, and returns an error only if it ends the run.
func (c *pendingCall) run(ctx context.Context) error {
	if ctx.Err() != nil {
		c.err = errors.New("not run: the run was stopped first")
		return nil
	}
	start := time.Now()
	c.result, c.err = c.tool.Call(ctx, json.RawMessage(c.Arguments))
	c.took = time.Since(start)
	if c.err != nil && ctx.Err() != nil {
		c.err = errors.New("interrupted: the call may or may not have taken effect")
	} else if _, fatal := errors.AsType[stopError](c.err); fatal {
		return c.err
	}
	return nil
}

// record puts the call's result in the history.
func (r *run) record(c *pendingCall) {
	switch {
	case c.err != nil:
		c.result = Result{Text: "Error: " + c.err.Error()}
	case c.result.empty():
		c.result.Text = "(no output)" // servers refuse an empty message
	}
	report := Event{Kind: EventResult, Calls: []ToolCall{c.ToolCall}, Failed: c.err != nil, DurationMS: c.took.Milliseconds()}
	if c.tool != nil {
		c.result = r.tools.withScanAdvice(r.tools.withServerNames(c.result))
		r.noteTables(c.result)
		definition, text := c.tool.Definition(), c.result.String()
		if c.err == nil && definition.Job == 0 && len(c.result.Passages) == 0 {
			c.result, report.Text = Result{Passages: []display.Excerpt{verbatim(passage.ToolOutput, c.Name, text)}}, text
		}
		c.wasted = r.calls.remember(c.key, text) && definition.ReadOnly
		if c.wasted && c.err == nil && r.history.stillShows(c.result) {
			c.result = Result{Text: "You have made this very call already, and its result above still holds. Use it, or try something else."}
		} else {
			c.result = r.history.withoutShown(c.result)
		}
	}
	e := r.history.add(entry{Message: Message{Role: RoleTool, CallID: c.ID}, found: c.result})
	if report.Text == "" {
		report.Text, report.Sources = e.data(), c.result.locations()
	}
	r.emit(report)
}

// recordHosted reports the calls that the model's server made, as if we had.
func (r *run) recordHosted(calls []HostedCall) {
	for _, call := range calls {
		r.shown.AddHosted(call.Output)
		r.outcome.ToolCalls = append(r.outcome.ToolCalls, call.use())
		r.emit(Event{Kind: EventCalls, Calls: []ToolCall{call.ToolCall}, Text: call.Reasoning})
		r.emit(Event{Kind: EventResult, Calls: []ToolCall{call.ToolCall}, Text: call.Output, Failed: call.Failed})
		r.history.add(entry{Message: Message{Role: RoleUser}, found: Result{Text: call.Name + " returned:\n" + call.Output}})
	}
}

func (c ToolCall) use() ToolUse {
	arguments := json.RawMessage(cmp.Or(strings.TrimSpace(c.Arguments), "{}"))
	if !json.Valid(arguments) {
		arguments, _ = json.Marshal(c.Arguments) // a string always encodes
	}
	return ToolUse{Name: c.Name, Arguments: arguments}
}

// canonical spells an object of arguments one way, whatever its spacing and order.
func canonical(arguments string) (string, error) {
	var fields map[string]json.RawMessage
	if text := bytes.TrimSpace([]byte(arguments)); len(text) > 0 {
		if err := json.Unmarshal(text, &fields); err != nil {
			if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
				err = errors.New("they are another kind of value")
			}
			return "", err
		}
	}
	if len(fields) == 0 {
		return "{}", nil
	}
	sorted, err := json.Marshal(fields)
	return string(sorted), err
}
