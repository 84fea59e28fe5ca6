package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/internal/runlog"
	"docagent/mcpclient"
)

// An asker puts questions to the agent as the flags describe it. One asker
// serves a single question, a conversation or all the jobs of a batch.
type asker struct {
	app      *app
	toolset  *toolset
	recorder *recorder
	agent    agent.Agent
	timeout  time.Duration
	offline  bool
	json     bool
}

func (a *app) newAsker(c *cli.Context, tools *toolset) (k *asker, err error) {
	k = &asker{app: a, toolset: tools, timeout: c.Duration("timeout"), offline: c.Bool("offline"), json: c.Bool("json")}
	k.agent = agent.Agent{
		Tools:         tools.tools,
		Only:          commaList(c, "tools"),
		Approve:       approver(commaList(c, "allow"), !c.Bool("batch")),
		MaxIterations: c.Int("max-iterations"),
		Instructions:  c.String("system"),
		Prefetch:      !c.Bool("no-prefetch"),
	}
	if k.agent.MaxIterations < 1 || k.timeout < 0 {
		return nil, usageError("--max-iterations and --timeout must be above 0")
	}
	if c.IsSet("schema") {
		if k.agent.Schema, err = readSchema(c.String("schema")); err != nil {
			return nil, usageError("--schema %s: %w", c.String("schema"), err)
		}
	}
	header := runlog.Header{Source: tools.source(), Folder: tools.folder, Structured: k.agent.Schema != nil}
	if !k.offline {
		m, err := a.openModel(c)
		if err != nil {
			return nil, err
		}
		header.Model, k.agent.Model, k.agent.Budget = m.Model(), m.Client, m.budget
		k.agent.ToolContext = func(ctx context.Context, emit func(agent.Event)) context.Context {
			return mcpclient.WithSampler(ctx, m.sampler(emit))
		}
		if c.Bool("hosted") {
			if err := k.host(m, commaList(c, "allow")); err != nil {
				return nil, err
			}
		}
	}
	k.recorder, err = a.newRecorder(c, header, tools.secrets()...)
	return k, err
}

// ask runs one question, with a log of its own. watch sees each event.
func (k *asker) ask(ctx context.Context, question agent.Question, watch func(agent.Event)) answer {
	if k.timeout > 0 {
		var cancel context.CancelFunc
		late := agent.Fail(agent.Timeout, fmt.Errorf("no answer within %s; raise --timeout", k.timeout))
		ctx, cancel = context.WithTimeoutCause(ctx, k.timeout, late)
		defer cancel()
	}
	if k.offline {
		return k.quote(ctx, question)
	}
	if question.Context == "" || k.agent.Budget.HoldsContext(question.Context) {
		r := k.run(ctx, k.agent, question, watch)
		// The server may turn out to take less than we thought.
		if question.Context == "" || !errors.Is(r.err, agent.ErrNoRoom) || len(r.ToolCalls) > 0 {
			return r
		}
	}
	return k.askOverPiped(ctx, question, watch)
}

func (k *asker) run(ctx context.Context, loop agent.Agent, question agent.Question, watch func(agent.Event)) answer {
	r := answer{question: question.Text, model: k.recorder.header.Model, folder: k.toolset.folder, structured: loop.Schema != nil}
	r.log = k.recorder.record(watch, func(emit func(agent.Event)) {
		r.Outcome, r.err = loop.Ask(ctx, question, emit)
	})
	return r
}

// askAloud is ask with the trace on stderr and the answer on stdout.
func (k *asker) askAloud(ctx context.Context, question agent.Question) answer {
	display := k.app.newDisplay(k.recorder.secrets, !k.json && k.agent.Schema == nil)
	r := k.ask(ctx, question, display.watch)
	if k.json {
		k.app.printJSON(r.object(), k.recorder.secrets)
	} else {
		k.app.printAnswer(r, k.recorder.secrets)
	}
	if !k.offline {
		display.summarize(r.Outcome, r.log)
	}
	return r
}
