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
)

const maxConcurrentCalls = 8

// A job is one call on its way to exactly one result.
type job struct {
	call ToolCall
	tool Tool // nil once the job has its result
	// key is the same for calls that are the same.
	key    string
	result Result
	err    error
	took   time.Duration
	// wasted marks a call that was broken, or that brought nothing new.
	wasted bool
}

// runCalls gives each of the reply's calls one result, in order, whatever
// happens. Its error is the first that ends the run.
func (r *run) runCalls(ctx context.Context, reply Reply) error {
	r.emit(Event{Kind: EventCalls, Calls: reply.Calls, Text: cmp.Or(reply.Content, reply.Reasoning)})
	jobs := make([]*job, len(reply.Calls))
	replayed := make([]ToolCall, len(reply.Calls))
	for i, call := range reply.Calls {
		r.outcome.ToolCalls = append(r.outcome.ToolCalls, call.use())
		jobs[i] = r.plan(call)
		replayed[i] = jobs[i].call
	}
	r.history.add(entry{Message: Message{Role: RoleAssistant, Content: reply.Content, Calls: replayed}})

	fatal := r.execute(ctx, jobs)
	r.slips++
	for _, j := range jobs {
		if r.record(j); !j.wasted {
			r.slips = 0
		}
	}
	return cmp.Or(fatal, ctx.Err())
}

// plan answers at once a call that should not run.
func (r *run) plan(call ToolCall) *job {
	arguments, err := canonical(call.Arguments)
	if err != nil || arguments == "{}" {
		call.Arguments = "{}" // servers refuse a history with broken arguments
	}
	j := &job{call: call, key: call.Name + arguments, wasted: true}
	tool := r.tools.byName[call.Name]
	earlier, repeated := r.made[j.key]
	switch {
	case tool == nil:
		j.call.Name = cmp.Or(call.Name, "unnamed")
		j.err = fmt.Errorf("there is no tool %q; the tools are: %s", call.Name, r.tools.names())
	case err != nil:
		j.err = fmt.Errorf("the arguments are not a JSON object (%w); call %s again", err, call.Name)
	case repeated && !tool.Definition().ReadOnly && arguments != "{}":
		// With no arguments, as in create-random-user, a repeat is the only way to ask for two.
		j.err = fmt.Errorf("not run again, as you have made this very call already. It gave: %s", cmp.Or(prefixWithin(earlier, 100), "the result before this one"))
	default:
		j.tool, j.wasted = tool, false
		if !repeated {
			r.made[j.key] = "" // for a twin in the same reply
		}
	}
	return j
}

// execute runs neighbouring read-only calls together, and any other alone.
func (r *run) execute(ctx context.Context, jobs []*job) (fatal error) {
	var readers errgroup.Group
	readers.SetLimit(maxConcurrentCalls)
	for _, j := range jobs {
		if j.tool == nil {
			continue
		}
		definition := j.tool.Definition()
		if !definition.ReadOnly {
			fatal = cmp.Or(fatal, readers.Wait())
		}
		if fatal == nil && ctx.Err() == nil && definition.NeedsApproval {
			fatal = r.Approve(ctx, j.call)
		}
		switch {
		case fatal != nil:
			j.err = fmt.Errorf("not run: %w", fatal)
		case definition.ReadOnly:
			readers.Go(func() error { return j.run(ctx) })
		default:
			fatal = j.run(ctx)
		}
	}
	return cmp.Or(readers.Wait(), fatal)
}

// run calls the tool, and returns an error only if it ends the run.
func (j *job) run(ctx context.Context) error {
	if ctx.Err() != nil {
		j.err = errors.New("not run: the run was stopped first")
		return nil
	}
	start := time.Now()
	j.result, j.err = j.tool.Call(ctx, json.RawMessage(j.call.Arguments))
	j.took = time.Since(start)
	if j.err != nil && ctx.Err() != nil {
		j.err = errors.New("interrupted: the call may or may not have taken effect")
	} else if _, fatal := errors.AsType[stopError](j.err); fatal {
		return j.err
	}
	return nil
}

// record puts the job's result in the history.
func (r *run) record(j *job) {
	switch {
	case j.err != nil:
		j.result = Result{Text: "Error: " + j.err.Error()}
	case j.result.empty():
		j.result.Text = "(no output)" // servers refuse an empty message
	}
	if j.tool != nil {
		if len(j.result.Passages) == 0 && !r.tools.isOurs(j.call.Name) {
			r.sources.unlined = true
		}
		text := j.result.String()
		j.wasted = r.made[j.key] == text && j.tool.Definition().ReadOnly
		r.made[j.key] = text
		if j.wasted && j.err == nil && r.history.stillShows(text) {
			j.result = Result{Text: "You have made this very call already, and its result above still holds. Use it, or try something else."}
		} else {
			j.result = r.history.withoutShown(j.result)
		}
	}
	e := r.history.add(entry{Message: Message{Role: RoleTool, CallID: j.call.ID}, found: j.result})
	r.emit(Event{Kind: EventResult, Calls: []ToolCall{j.call}, Text: e.data(), Sources: j.result.locations(), Failed: j.err != nil, DurationMS: j.took.Milliseconds()})
}

// recordHosted reports the calls that the model's server made, as if we had.
func (r *run) recordHosted(calls []HostedCall) {
	for _, call := range calls {
		r.toolsSpent = true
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
