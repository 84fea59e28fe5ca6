package cli

import (
	"strings"

	"docagent/agent"
	"docagent/internal/ui"
)

// A display shows one run as it happens: the trace on stderr and, at a
// terminal, the answer as it is written.
type display struct {
	app     *app
	secrets *strings.Replacer
	waiting *ui.Progress
	// live is nil when the answer is for a program.
	live *ui.LiveAnswer
}

func (a *app) newDisplay(secrets *strings.Replacer, live bool) *display {
	d := &display{app: a, secrets: secrets, waiting: ui.NewProgress(a.stderr)}
	if live {
		d.live = ui.NewLiveAnswer(a.stdout)
	}
	return d
}

func (d *display) watch(event agent.Event) {
	switch event.Kind {
	case agent.EventDelta:
		if d.live != nil && d.app.stdout.TTY {
			d.waiting.Clear()
			d.live.Write(event.Text)
		}
	case agent.EventRequest:
		if !d.app.quiet {
			d.waiting.Update("Waiting for the model (about %d tokens sent)…", event.Size.EstimatedTokens)
		}
	case agent.EventReply: // the preview stays until we know what the reply was
		d.waiting.Clear()
	default:
		d.waiting.Clear()
		if d.live != nil {
			d.live.Discard()
		}
		if !d.app.quiet && event.Kind != agent.EventFallback { // which comes as a warning
			event.Text = d.secrets.Replace(event.Text) // before the trace cuts it short
			d.app.stderr.Printf("%s", d.secrets.Replace(ui.Trace(d.app.stderr, event)))
		}
	}
}

func (d *display) summarize(outcome agent.Outcome, log string) {
	if !d.app.quiet {
		d.app.stderr.Printf("%s", ui.Summary(d.app.stderr, outcome, log))
	}
}
