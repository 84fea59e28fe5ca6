// Package agent is the tool loop, with its token budget and citation checks.
// It prints nothing, and knows nothing of HTTP, MCP or files.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"docagent/agent/cite"
	"docagent/agent/schema"
	"docagent/internal/passage"
	"docagent/internal/remedy"
	"docagent/prompts"
)

// An Agent answers questions. It keeps nothing between them but what its
// Budget learns, so one Agent can serve many goroutines.
type Agent struct {
	Model  Model
	Budget *Budget
	// Vision, if set, looks at the pictures that tools return.
	Vision Vision
	// Tools is asked at each iteration, since a server's list can change.
	Tools func(context.Context) ([]Tool, error)
	// Only, unless empty, names the tools to offer.
	Only []string
	// Approve returns nil if a call that needs approval may run.
	Approve func(context.Context, ToolCall) error
	// ToolContext, if set, lets a run's tools report to its event stream.
	ToolContext func(ctx context.Context, emit func(Event)) context.Context

	// Now, if set, gives the date that the model is told.
	Now func() time.Time

	MaxIterations int
	// Instructions are added to the system prompt.
	Instructions string
	// Schema, if set, is what the answer must match.
	Schema *schema.Schema
	// Fields, if set, are what Schema describes. Each must be found in the documents, or be null.
	Fields []Field
	// ClaimsOf, if set, cuts an answer into claims, which are then judged against what they cite.
	ClaimsOf func(ctx context.Context, answer string) ([]Claim, error)
	// Whole has every part of the documents read, in place of the opening search.
	Whole bool
	// PortionIn, if set, finds the pages or the section that a question keeps a whole read to.
	PortionIn func(question string) Portion
	// Confirm, if set, asks a person whether a long read that the model wants may go ahead.
	Confirm func(ctx context.Context, question string) (bool, error)
	// Cache, if set, keeps the notes of such reads.
	Cache Cache
	// Jobs is how many parts are read at once. With 0, the rate limit decides.
	Jobs int
	// Prefetch turns the opening search on.
	Prefetch bool
	// Hosted says that the Model runs the tools itself, so we see no lines to check.
	Hosted bool
}

// maxStalls is how many replies in a row may get nowhere before the tools are taken away.
const maxStalls = 3

// run is the state of one question.
type run struct {
	*Agent
	emit     func(Event)
	question Question
	outcome  Outcome

	tools    toolbox
	history  history
	shown    cite.Shown
	calls    callMemory
	pictures pictureLog
	// previous is the last prompt that the server read.
	previous PromptCount
	// partCalls counts the model calls that read a part, which are no steps of the loop.
	partCalls int
	// knowsOfTables says that the tools which wait for that are now offered.
	knowsOfTables bool
	// unshownChanges are those between two versions, if the first request had no room for them.
	unshownChanges []passage.Passage
	// cited holds the lines of the answer's verified citations, in their order.
	cited []passage.Passage
}

// Ask answers one question. The error is nil only for a complete answer, and
// the outcome is filled in either way. Events reach emit one at a time.
func (a *Agent) Ask(ctx context.Context, question Question, emit func(Event)) (Outcome, error) {
	r := &run{Agent: a, question: question}
	return r.track(ctx, emit, func(ctx context.Context) error { return r.admitUnseen(r.loop(ctx)) })
}

// track does the work of a run between its first event and its last.
func (r *run) track(ctx context.Context, emit func(Event), work func(context.Context) error) (Outcome, error) {
	start := time.Now()
	var emitting sync.Mutex
	r.emit = func(event Event) {
		emitting.Lock()
		defer emitting.Unlock()
		event.Iteration = r.outcome.Iterations
		if event.Kind == EventSampling || event.Kind == EventPart {
			r.outcome.Usage.Add(event.Reply.Usage)
		}
		if event.Reply != nil && event.Reply.Model != "" {
			r.outcome.AnsweredBy = event.Reply.Model
		}
		if event.Kind == EventPart && event.Reply.Finish != "" {
			r.partCalls++
		}
		emit(event)
	}

	r.emit(Event{Kind: EventStart, Question: &r.question})
	if r.ToolContext != nil {
		ctx = r.ToolContext(ctx, r.emit)
	}
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	r.outcome.Iterations += r.partCalls
	r.outcome.NumberSources()
	r.outcome.End(err, start)
	r.emit(Event{Kind: EventEnd, Outcome: &r.outcome})
	return r.outcome, err
}

// loop asks the model until it gives an answer that passes the checks, or a limit is reached.
func (r *run) loop(ctx context.Context) error {
	if err := r.open(ctx); err != nil {
		return err
	}
	var (
		tools       = r.tools.definitions
		stalls      int   // replies in a row that got nowhere
		corrections int   // answers that were sent back
		fault       error // what the next reply has to mend; that may go past the step limit
	)
	for fault != nil || r.outcome.Iterations < r.MaxIterations && stalls < maxStalls {
		reply, err := r.complete(ctx, tools)
		if fault != nil && errors.Is(err, ErrNoRoom) { // the answer is too long to send back
			return fault
		}
		fault = nil
		if len(reply.Ran) > 0 { // a hosted loop's calls must not run again
			tools = nil
		}
		switch slip, slipped := errors.AsType[*SlipError](err); {
		case slipped:
			stalls++
			r.correct("the model's tool call failed: "+slip.Reason, "", slip.feedback())
		case err != nil:
			return err
		case len(reply.Calls) > 0:
			gained, err := r.runCalls(ctx, reply)
			if err == nil {
				err = r.refreshTools(ctx)
			}
			if err != nil {
				return err
			}
			tools = r.tools.definitions
			stalls++
			if gained {
				stalls = 0
			}
		case reply.Content == "":
			stalls++
			r.correct("the reply was empty", "", prompts.Empty)
		default:
			fault = r.settle(reply.Content)
			if fault == nil && r.ClaimsOf != nil {
				fault = r.verify(ctx)
			}
			mendable, ok := errors.AsType[*answerFault](fault)
			corrections++
			if !ok || corrections > mendable.tries {
				return cmp.Or(fault, r.incomplete())
			}
			r.correct(fault.Error(), reply.Content, mendable.feedback)
		}
	}
	return r.lastAnswer(ctx, stalls >= maxStalls)
}

// lastAnswer takes the tools away and asks for what the model has.
func (r *run) lastAnswer(ctx context.Context, stalled bool) error {
	reason := "the step limit is reached"
	if stalled {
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
	switch answered := r.outcome.Answer != ""; {
	case stalled && answered:
		return Fail(MaxIterations, remedy.Suggest(errors.New("the model kept making broken or repeated calls, so the answer may be incomplete"), remedy.TryAnotherModel))
	case stalled:
		return Fail(Empty, remedy.Suggest(errors.New("the model gave no usable answer"), remedy.AskAgain))
	case answered:
		return Fail(MaxIterations, remedy.Suggest(fmt.Errorf("stopped after %d iterations, so the answer may be incomplete", r.MaxIterations), remedy.RaiseIterations))
	default:
		return Fail(MaxIterations, remedy.Suggest(fmt.Errorf("no answer after %d iterations", r.MaxIterations), remedy.RaiseIterations))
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
