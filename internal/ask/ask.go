// Package ask holds the ways to run the agent: one question, a follow-up, a
// batch, offline, and with the loop hosted by the model's server.
package ask

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"docagent/agent"
	"docagent/agent/schema"
	"docagent/internal/config"
	"docagent/internal/remedy"
	"docagent/internal/ui"
	"docagent/localtools"
	"docagent/mcpclient"
)

// A User is how an asker reaches the person or the script that runs it.
type User struct {
	// Note tells of progress, and Warn of a fault that does not stop the run.
	Note, Warn func(message string)
	// Sending sees the text of each message that goes to the model.
	Sending func(text string)
	// Explain words an error, with what to do about it.
	Explain func(error) string
	// Confirm puts a question of yes or no, if CanConfirm reports that someone is there.
	CanConfirm func() bool
	Confirm    func(ctx context.Context, question string) (bool, error)
}

// Options say what kind of answer is wanted.
type Options struct {
	// Offline quotes the best passages, and uses no model.
	Offline bool
	// Hosted has the model's server run the loop.
	Hosted bool
	Schema *schema.Schema
	// Fields, in place of a Schema, are values to look up.
	Fields []agent.Field
	// Whole has every part of the documents read.
	Whole bool
	// Verify has the claims of an answer judged against what they cite.
	Verify bool
	// RequireAnswer makes [ErrNotFound] of an answer that says the documents lack one.
	RequireAnswer bool
}

// ErrNotFound means that the documents do not hold the answer.
var ErrNotFound = errors.New("the documents do not say")

// An Asker puts questions to the agent. It is safe for concurrent use, and a
// copy may be given another Agent.
type Asker struct {
	Agent    agent.Agent
	Toolset  *Toolset
	Recorder *Recorder

	user           User
	timeout        time.Duration
	options        Options
	cache          *replyCache
	visionSettings config.Vision
	// docs are the toolset's, or one of them.
	docs *localtools.Docs
}

// An Answer is a finished run, and what it takes to print it.
type Answer struct {
	agent.Outcome
	Question, Model, Log string
	// Folder is put before cited paths, so that they open from the working folder.
	Folder string
	// SeveralSources says that a path alone may not tell which source is meant.
	SeveralSources bool
	// Cached says that an earlier run paid for the answer.
	Cached bool
	// Structured says that the answer is JSON.
	Structured bool
}

// Failed stands for a run that could not start.
func Failed(question string, err error) Answer {
	answer := Answer{Question: question}
	answer.End(err, time.Now())
	return answer
}

// New returns an asker that works with the tools, as the settings say.
func New(settings *config.Settings, tools *Toolset, options Options, user User) (a *Asker, err error) {
	a = &Asker{Toolset: tools, user: user, options: options, docs: tools.Docs}
	if options.Fields != nil {
		if options.Schema, err = schemaOf(options.Fields); err != nil {
			return nil, err
		}
	}
	allowed := settings.List(config.Allow)
	a.Agent = agent.Agent{
		Tools:        tools.Tools,
		Only:         settings.List(config.Tools),
		Approve:      approver(allowed, user),
		Instructions: settings.Get(config.System).Text,
		Schema:       options.Schema,
		Fields:       options.Fields,
		Whole:        options.Whole,
		Now:          time.Now,
		Confirm: func(ctx context.Context, question string) (bool, error) {
			if !user.CanConfirm() {
				return false, nil
			}
			return user.Confirm(ctx, question)
		},
		Prefetch: !settings.Get(config.NoPrefetch).Bool(),
	}
	if options.Verify {
		a.Agent.ClaimsOf = claimsOf
	}
	if tools.Docs == nil || tools.Docs.Scope().Part == (localtools.Selection{}) { // flags overrule the question
		a.Agent.PortionIn = localtools.PortionIn
	}
	if a.Agent.MaxIterations, err = settings.Get(config.MaxIterations).Int(1, config.DefaultMaxIterations); err != nil {
		return nil, err
	}
	if a.Agent.Jobs, err = settings.Get(config.Jobs).Int(1, 0); err != nil {
		return nil, err
	}
	if a.cache, err = openReplyCache(settings); err != nil {
		return nil, err
	}
	a.Agent.Cache = a.cache
	if a.timeout, err = settings.Get(config.Timeout).Duration(); err != nil {
		return nil, err
	}
	header := headerOf(settings, tools, options)
	if !options.Offline {
		m, err := openModel(settings, user)
		if err != nil {
			return nil, err
		}
		header.Model, a.Agent.Model, a.Agent.Budget, a.Agent.ToolContext = m.Model(), m.Chain, m.budget, m.withSampler
		if a.visionSettings, err = settings.Vision(); err != nil {
			return nil, err
		}
		a.Agent.Vision = &vision{Vision: a.visionSettings, main: m, cache: a.cache, mask: tools.Mask}
		if options.Hosted {
			if err := a.host(settings, m, allowed); err != nil {
				return nil, err
			}
		}
		a.Agent.Model = watchedModel{a.Agent.Model, user.Sending}
	}
	a.Recorder, err = newRecorder(settings, header, user, tools.secrets()...)
	return a, err
}

// Offline reports whether the asker uses no model.
func (a *Asker) Offline() bool { return a.options.Offline }

// Ask runs one question, with a log of its own. watch sees each event.
func (a *Asker) Ask(ctx context.Context, question agent.Question, watch func(agent.Event)) Answer {
	question.Text = a.Toolset.withoutKeys(question.Text)
	ctx, cancel := a.withTimeout(ctx)
	defer cancel()
	if a.options.Offline {
		return a.quote(ctx, question)
	}
	if question.Context == "" || a.Agent.Budget.HoldsContext(question.Context) {
		answer := a.run(ctx, a.Agent, question, watch)
		// The server may turn out to take less than we thought.
		if question.Context == "" || !errors.Is(answer.Err, agent.ErrNoRoom) || len(answer.ToolCalls) > 0 {
			return answer
		}
	}
	return a.askOverPiped(ctx, question, watch)
}

func (a *Asker) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if a.timeout == 0 {
		return context.WithCancel(ctx)
	}
	late := remedy.Suggest(fmt.Errorf("no answer within %s", a.timeout), remedy.RaiseTimeout)
	return context.WithTimeoutCause(ctx, a.timeout, agent.Fail(agent.Timeout, late))
}

// askOverPiped treats context that is too large to send as one more document.
func (a *Asker) askOverPiped(ctx context.Context, question agent.Question, watch func(agent.Event)) Answer {
	if a.Agent.Hosted {
		return Failed(question.Text, remedy.Suggest(config.Errorf("the piped text is too large for one request, and a hosted loop cannot search it"), remedy.LeaveOutHosted))
	}
	a.user.Note("That is too much for one request, so the model will search it like a document.")
	docs := a.withPiped(question.Context)
	defer docs.Close()

	loop := a.Agent
	loop.Tools = func(ctx context.Context) ([]agent.Tool, error) { return a.Toolset.toolsWith(ctx, docs) }
	if len(loop.Only) > 0 { // the model must be able to reach what the user piped in
		loop.Only = slices.Concat([]string{agent.SearchTool, agent.ReadTool}, loop.Only)
	}
	question.Context, question.LongContext = "", true
	return a.run(ctx, loop, question, watch)
}

func (a *Asker) run(ctx context.Context, loop agent.Agent, question agent.Question, watch func(agent.Event)) Answer {
	answer := a.answerTo(question)
	answer.Log = a.Recorder.record(watch, func(emit func(agent.Event)) {
		answer.Outcome, _ = loop.Ask(ctx, question, emit) // the outcome holds the error
	})
	answer.Model = cmp.Or(answer.AnsweredBy, answer.Model)
	return a.required(answer)
}

func (a *Asker) required(answer Answer) Answer {
	if a.options.RequireAnswer && answer.Err == nil && answer.NotFound {
		answer.Err = ErrNotFound
	}
	return answer
}

func (a *Asker) answerTo(question agent.Question) Answer {
	t := a.Toolset
	return Answer{
		Question: question.Text, Model: a.Recorder.header.Model, Folder: t.Folder, Structured: a.Agent.Schema != nil,
		SeveralSources: len(t.Targets) > 1 || len(t.Targets) == 1 && t.Docs != nil,
	}
}

// approver decides on the calls that need approval.
func approver(allowed []string, user User) func(context.Context, agent.ToolCall) error {
	return func(ctx context.Context, call agent.ToolCall) error {
		if isAllowed(allowed, call.Name) {
			return nil
		}
		refusal := fmt.Errorf("the tool %s needs approval, so it did not run", call.Name)
		if user.CanConfirm() {
			var arguments strings.Builder // with every hidden character spelled out
			if err := ui.WriteJSON(&arguments, json.RawMessage(call.Arguments)); err != nil {
				return err
			}
			if yes, err := user.Confirm(ctx, fmt.Sprintf("Run %s with %s?", call.Name, strings.TrimSpace(arguments.String()))); yes || err != nil {
				return err
			}
			refusal = fmt.Errorf("you declined %s, so it did not run", call.Name)
		}
		return agent.Fail(agent.NeedsApproval, remedy.Suggest(refusal, remedy.AllowTools, call.Name))
	}
}

// isAllowed takes a tool's name as its server spells it, too.
func isAllowed(allowed []string, name string) bool {
	return slices.ContainsFunc(allowed, func(entry string) bool { return mcpclient.ModelName(entry) == name })
}

// withPiped returns the documents with piped text as one more. The caller closes them.
func (a *Asker) withPiped(text string) *localtools.Docs {
	if a.docs == nil {
		return localtools.New(localtools.Options{Mask: a.Toolset.Mask}).WithPiped(text)
	}
	return a.docs.WithPiped(text)
}
