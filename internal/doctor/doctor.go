// Package doctor tests a user's set-up: the models' servers, the cache and OCR.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net"
	"os"
	"slices"
	"strings"

	"docagent/agent"
	"docagent/internal/config"
	"docagent/internal/endpoint"
	"docagent/internal/llm"
	"docagent/internal/remedy"
	"docagent/internal/words"
	"docagent/localtools/extract/ocr"
)

// A Check is the result of one test: what it found, or else an error.
type Check struct {
	Name, Found string
	Err         error
	// Optional says that questions can be answered in spite of Err.
	Optional bool
}

// Checks runs the tests in turn, and leaves out those that an earlier failure makes pointless.
func Checks(ctx context.Context, settings *config.Settings) iter.Seq[Check] {
	return func(yield func(Check) bool) {
		wanted := true
		report := func(check Check) { wanted = wanted && yield(check) }
		checkServer(ctx, settings, report)
		if settings.Embeds() {
			report(checkMeaning(ctx, settings))
		}
		report(checkCache(settings))
		report(checkOCR())
	}
}

func checkServer(ctx context.Context, settings *config.Settings, report func(Check)) {
	chosen, err := settings.Model()
	timeout, timeoutErr := settings.Get(config.Timeout).Duration()
	if err := cmp.Or(err, timeoutErr); err != nil {
		report(Check{Name: "settings", Err: err})
		return
	}
	if timeout > 0 {
		var cancel context.CancelFunc
		late := agent.Fail(agent.Unavailable, remedy.Suggest(fmt.Errorf("no reply within %s", timeout), remedy.RaiseTimeout))
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, late)
		defer cancel()
	}
	chosen.CacheDir, _ = settings.CacheDir() // its own check reports a fault

	listed, err := llm.New(llm.Config(chosen.Client)).Models(ctx)
	// A server may answer though it gives no list. Anthropic's even refuses there the key that its chat takes.
	_, refused := errors.AsType[llm.LastingError](err)
	keyRefused := refused && !answersAChat(ctx, chosen.Client)
	if refused && !keyRefused {
		err = errors.New("it takes the key for a chat, but not for its list of models")
	}
	_, unreachable := errors.AsType[*net.OpError](err)
	hopeless := keyRefused || unreachable || ctx.Err() != nil
	found := "lists " + words.Count(len(listed), "model")
	if chosen.APIKey != "" {
		found = "did not refuse the key, and " + found
	}
	report(Check{Name: "server", Found: found, Err: err, Optional: !hopeless})
	if hopeless {
		return
	}
	var first *llm.Client
	for _, name := range llm.ModelNames(chosen.Model) {
		report(checkListed(name, listed))
		chosen.Model = name
		client := llm.New(llm.Config(chosen.Client))
		first = cmp.Or(first, client)
		tryTool(ctx, client, chosen.MaxTokens, report)
		report(Check{Name: "limits", Found: describeLimits(client.Limits(), endpoint.IsGroq(chosen.BaseURL))})
		if adapted := client.Adaptations(); len(adapted) > 0 {
			report(Check{Name: "requests", Found: strings.Join(adapted, "; ")})
		}
	}
	report(checkVision(ctx, settings, first, listed))
	suggestMeaning(settings, listed, report)
}

func answersAChat(ctx context.Context, client config.Client) bool {
	client.Model = llm.ModelNames(client.Model)[0]
	greeting := agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Content: "Hello"}}, MaxTokens: 16}
	_, err := llm.New(llm.Config(client)).Complete(ctx, greeting, func(agent.Event) {})
	return err == nil
}

// checkListed only warns, since some servers answer to any name.
func checkListed(name string, listed []llm.ModelInfo) Check {
	check := Check{Name: "model", Found: name, Optional: true}
	switch i := slices.IndexFunc(listed, func(m llm.ModelInfo) bool { return m.IsCalled(name) }); {
	case i >= 0 && listed[i].Context > 0:
		check.Found += fmt.Sprintf(" is listed, with a context of %d tokens", listed[i].Context)
	case i >= 0:
		check.Found += " is listed"
	case len(listed) > 0:
		var names []string
		for _, model := range listed {
			names = append(names, model.ID)
		}
		check.Err = fmt.Errorf("%s is not among those that docagent models lists", name)
		if near := words.Nearest(name, names); near != "" {
			check.Err = fmt.Errorf("%s is not listed; did you mean %s?", name, near)
		}
	}
	return check
}

func describeLimits(limits llm.Limits, groq bool) string {
	var parts []string
	if tokens := limits.Tokens; tokens.Limit > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d tokens a minute left", tokens.Remaining, tokens.Limit))
	}
	if requests := limits.Requests; requests.Limit > 0 {
		period := "minute"
		if groq {
			period = "day"
		}
		parts = append(parts, fmt.Sprintf("%d of %d requests a %s left", requests.Remaining, requests.Limit, period))
	}
	if limits.Ceiling > 0 {
		parts = append(parts, fmt.Sprintf("at most %d tokens in a request", limits.Ceiling))
	}
	if limits.ReplyCeiling > 0 {
		parts = append(parts, fmt.Sprintf("at most %d tokens in a reply", limits.ReplyCeiling))
	}
	return cmp.Or(strings.Join(parts, "; "), "the server states none")
}

func checkCache(settings *config.Settings) Check {
	dir, err := settings.CacheDir()
	if err != nil {
		return Check{Name: "cache", Err: err}
	}
	check := Check{Name: "cache", Found: dir + " can be written", Optional: true}
	if err := tryWriting(dir); err != nil {
		check.Err = fmt.Errorf("each run will index afresh (%w); set DOCAGENT_CACHE_DIR to a folder that you can write", err)
	}
	return check
}

func tryWriting(dir string) error {
	if dir == "" {
		return errors.New("there is no home folder")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "doctor-")
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func checkOCR() Check {
	languages, err := ocr.Languages()
	return Check{Name: "tesseract", Found: "reads " + languages, Err: err, Optional: true}
}
