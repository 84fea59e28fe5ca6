package cli

import (
	"strings"

	"docagent/agent"
	"docagent/agent/cite"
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
	// streamed is the reply so far, and previewed how much of it the preview has had.
	streamed  strings.Builder
	previewed int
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
			d.preview(event.Text)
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
			d.streamed.Reset()
			d.previewed = 0
		}
		if !d.app.quiet && event.Kind != agent.EventFallback { // which comes as a warning
			event.Text = d.secrets.Replace(event.Text) // before the trace cuts it short
			d.app.stderr.Printf("%s", d.secrets.Replace(ui.Trace(d.app.stderr, event)))
		}
	}
}

// preview shows more of the reply, without the words by which a model says
// that it found nothing. A start that may yet become those words is held back.
func (d *display) preview(delta string) {
	d.streamed.WriteString(delta)
	reply := strings.TrimLeft(d.streamed.String(), " \n")
	if start, whole := strings.TrimLeft(reply, "*_# "), cite.NotFoundPrefix; strings.HasPrefix(whole, start) {
		return
	}
	if reply, _ = cite.CutNotFound(reply); len(reply) > d.previewed {
		d.waiting.Clear()
		d.live.Write(reply[d.previewed:])
		d.previewed = len(reply)
	}
}

func (d *display) summarize(outcome agent.Outcome, log string) {
	if !d.app.quiet {
		d.app.stderr.Printf("%s", ui.Summary(d.app.stderr, outcome, log))
	}
}
