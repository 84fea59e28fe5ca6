// Package agent is the tool loop, with its token budget and citation checks.
// It prints nothing, and knows nothing of HTTP, MCP or files.
package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"docagent/prompts"
)

// An Agent answers questions. It keeps nothing between them but what its
// Budget learns, so one Agent can serve many goroutines.
type Agent struct {
	Model  Model
	Budget *Budget
	// Tools is asked at each iteration, since a server's list can change.
	Tools func(context.Context) ([]Tool, error)
	// Only, unless empty, names the tools to offer.
	Only []string
	// Approve returns nil if a call that needs approval may run.
	Approve func(context.Context, ToolCall) error
	// ToolContext, if set, lets a run's tools report to its event stream.
	ToolContext func(ctx context.Context, emit func(Event)) context.Context

	MaxIterations int
	// Instructions are added to the system prompt.
	Instructions string
	// Schema, if set, is what the answer must match.
	Schema *Schema
	// Prefetch turns the opening search on.
	Prefetch bool
	// Hosted says that the Model runs the tools itself, so we see no lines to check.
	Hosted bool
}

// maxSlips is how many replies in a row may get nowhere before the tools are taken away.
const maxSlips = 3

// run is the state of one question.
type run struct {
	*Agent
	emit     func(Event)
	question Question
	outcome  Outcome

	tools   toolbox
	history history
	sources sources
	made    map[string]string // each call made so far, and its result

	slips       int
	corrections int
	// fault is set while the next reply only has to mend an answer.
	fault error
	// toolsSpent says that a hosted loop has run its calls, which must not run again.
	toolsSpent bool
}

// Ask answers one question. The error is nil only for a complete answer, and
// the outcome is filled in either way. Events reach emit one at a time.
func (a *Agent) Ask(ctx context.Context, question Question, emit func(Event)) (Outcome, error) {
	start := time.Now()
	r := &run{Agent: a, question: question, made: map[string]string{}}
	var emitting sync.Mutex
	r.emit = func(event Event) {
		emitting.Lock()
		defer emitting.Unlock()
		event.Iteration = r.outcome.Iterations
		if event.Kind == EventSampling {
			r.outcome.Usage.Add(event.Reply.Usage)
		}
		emit(event)
	}

	r.emit(Event{Kind: EventStart, Question: &question})
	if a.ToolContext != nil {
		ctx = a.ToolContext(ctx, r.emit)
	}
	err := r.loop(ctx)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	r.outcome.End(err, start)
	r.emit(Event{Kind: EventEnd, Outcome: &r.outcome})
	return r.outcome, err
}

func (r *run) loop(ctx context.Context) error {
	if err := r.open(ctx); err != nil {
		return err
	}
	for r.fault != nil || r.outcome.Iterations < r.MaxIterations && r.slips < maxSlips {
		fault := r.fault
		r.fault = nil
		reply, err := r.complete(ctx, r.offered())
		slip, slipped := errors.AsType[*SlipError](err)
		switch {
		case slipped:
			r.slipped(slip)
		case fault != nil && errors.Is(err, ErrNoRoom): // the answer is too long to send back
			return fault
		case err != nil:
			return err
		case len(reply.Calls) > 0:
			if err := r.runCalls(ctx, reply); err != nil {
				return err
			}
			if err := r.refreshTools(ctx); err != nil {
				return err
			}
		case reply.Content == "":
			r.slips++
			r.correct("the reply was empty", "", prompts.Empty)
		default:
			if err := r.accept(reply.Content); r.fault == nil {
				return err
			}
		}
	}
	return r.lastAnswer(ctx)
}

func (r *run) offered() []Definition {
	if r.toolsSpent {
		return nil
	}
	return r.tools.definitions
}

// lastAnswer takes the tools away and asks for what the model has.
func (r *run) lastAnswer(ctx context.Context) error {
	stopped := Fail(MaxIterations, fmt.Errorf("stopped after %d iterations, so the answer may be incomplete; raise --max-iterations", r.MaxIterations))
	reason := "the step limit is reached"
	if r.slips >= maxSlips {
		stopped = Fail(MaxIterations, errors.New("the model kept making broken or repeated calls, so the answer may be incomplete; try another --model"))
		reason = "the model is getting nowhere"
	}
	r.correct(reason+"; asking for an answer without tools", "", prompts.AnswerNow)

	reply, err := r.complete(ctx, nil)
	if _, slipped := errors.AsType[*SlipError](err); slipped || len(reply.Calls) > 0 {
		// The calls in the history tempt some models to make another.
		r.history.flatten()
		r.emit(Event{Kind: EventCorrection, Text: "the model called a tool all the same; asking once more"})
		reply, err = r.complete(ctx, nil)
	}
	if _, slipped := errors.AsType[*SlipError](err); err != nil && !slipped {
		return err
	}
	if err == nil && len(reply.Calls) == 0 && reply.Content != "" {
		if err := r.settle(reply.Content); StopOf(err) == SchemaMismatch {
			return err
		}
	}
	switch {
	case r.outcome.Answer != "":
		return stopped
	case r.slips >= maxSlips:
		return Fail(Empty, errors.New("the model gave no usable answer; ask again, or try another --model"))
	default:
		return Fail(MaxIterations, fmt.Errorf("no answer after %d iterations; raise --max-iterations", r.MaxIterations))
	}
}

// correct tells the model what was wrong with what it said, and the user why it is asked again.
func (r *run) correct(reason, said, feedback string) {
	r.emit(Event{Kind: EventCorrection, Text: reason})
	if said != "" {
		r.history.add(entry{Message: Message{Role: RoleAssistant, Content: said}})
	}
	r.say(entry{Message: Message{Role: RoleUser, Content: strings.TrimSpace(feedback)}})
}

// say adds a message of ours to the history.
func (r *run) say(e entry) {
	message := r.history.add(e).message()
	r.emit(Event{Kind: EventMessage, Message: &message})
}
