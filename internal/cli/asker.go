package cli

import (
	"context"
	"errors"
	"slices"

	"docagent/agent"
	"docagent/internal/ask"
	"docagent/internal/config"
	"docagent/internal/ui"
	"docagent/mcpclient"
)

// openToolset opens the sources and names the servers. With piped context, a missing ./docs is no error.
func (a *app) openToolset(ctx context.Context, hasContext bool) (t *ask.Toolset, err error) {
	t = &ask.Toolset{Mask: a.settings.Masker(), Masked: func() { a.warnOfMasking(func() {}) }}
	if t.Targets, err = a.targets(); err != nil {
		return nil, err
	}
	if len(t.Targets) > 0 {
		if t.Options, err = a.clientOptions(); err != nil {
			return nil, err
		}
	}
	served := slices.Contains(a.settings.List(config.Server), "docs")
	local := len(t.Targets) == 0 || a.settings.Get(config.Docs).Origin == config.Flag && !served
	if local {
		t.Docs, err = a.openToAnswer(ctx)
		if hasContext && errors.Is(err, config.ErrNoDefaultDocs) {
			err = nil
		}
	}
	switch {
	case err != nil:
		return nil, err
	case t.Docs != nil:
		t.Folder = t.Docs.Root()
	case a.settings.Get(config.In).Text != "":
		return nil, usageError("--in narrows only the sources that docagent reads itself; name them with -d")
	case served:
		if names, _ := a.settings.Sources(); len(names) == 1 && kindOf(names[0]) == "folder" { // targets has met any error
			t.Folder = names[0]
		}
	}
	return t, nil
}

// openAsker returns an asker over the tools that the settings name. The caller closes its Toolset.
func (a *app) openAsker(ctx context.Context, request askRequest, hasContext bool) (*ask.Asker, error) {
	tools, err := a.openToolset(ctx, hasContext)
	if err != nil {
		return nil, err
	}
	// Piped text is what the user wants read whole, and not ./docs as well.
	if request.Whole && hasContext && !request.follows && !a.settings.Get(config.Docs).IsSet() && tools.Docs != nil {
		tools.Docs.Close()
		tools.Docs = nil
	}
	user := a.user()
	if request.batch || request.each {
		user.CanConfirm = func() bool { return false }
	}
	asker, err := ask.New(a.settings, tools, request.Options, user)
	if err != nil {
		tools.Close()
	}
	return asker, err
}

func (a *app) user() ask.User {
	return ask.User{
		Note:       func(message string) { a.note("%s", message) },
		Warn:       func(message string) { a.warn("%s", message) },
		Explain:    explain,
		CanConfirm: ui.CanAsk,
		Confirm:    ui.Confirm,
	}
}

// lastConversation returns what --continue follows up on.
func (a *app) lastConversation(asker *ask.Asker) ([]agent.Exchange, error) {
	dir, err := a.settings.LogDir()
	if err != nil {
		return nil, err
	}
	earlier, err := asker.LastConversation(dir)
	if err == nil {
		a.note("Following up on: %s", ui.OneLine(earlier[len(earlier)-1].Question, 60))
	}
	return earlier, err
}

// askAloud asks with the trace on stderr and the answer on stdout.
func (a *app) askAloud(ctx context.Context, asker *ask.Asker, question agent.Question, asJSON bool) ask.Answer {
	secrets := asker.Recorder.Secrets
	display := a.newDisplay(secrets, !asJSON && asker.Agent.Schema == nil)
	answer := asker.Ask(ctx, question, display.watch)
	if asJSON {
		a.printJSON(jsonOf(answer), secrets)
	} else {
		a.printAnswer(answer, secrets)
	}
	if !asker.Offline() {
		display.summarize(answer.Outcome, answer.Log)
	}
	return answer
}

// withSampling lets servers use the model while they serve a person's own
// call. Most never do, so the model's settings are read only when one asks.
func (a *app) withSampling(ctx context.Context) context.Context {
	return mcpclient.WithSampler(ctx, func(ctx context.Context, sample mcpclient.Sample) (string, error) {
		display := a.newDisplay(a.settings.Redactor(), false)
		answer := ask.Sample(ctx, a.settings, a.user(), sample, display.watch)
		if answer.Iterations > 0 {
			display.summarize(answer.Outcome, answer.Log)
		}
		return answer.Answer, answer.Err
	})
}
