package cli

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"docagent/agent"
	"docagent/internal/ask"
	"docagent/internal/mask"
	"docagent/internal/ui"
)

const conversationHelp = `Type a question, and then follow-ups. A paste may have several lines.
  /sources  show the text that the last answer cites
  /open N   open its source N in your editor or viewer
  /tools    list the model's tools
  /new      forget the conversation so far
  /help     show this
Ctrl-C cancels an answer; Ctrl-D leaves.
`

// A conversation is questions at a terminal, each of which knows those before it.
type conversation struct {
	*app
	asker   *ask.Asker
	json    bool
	earlier []agent.Exchange
	last    ask.Answer
	// history is empty if what is typed is not to be kept.
	history ui.HistoryFile
	// copies are the temporary files that /open has made.
	copies []string
}

func (a *app) converse(ctx context.Context, request askRequest) error {
	asker, err := a.openAsker(ctx, request, false)
	if err != nil {
		return err
	}
	defer asker.Toolset.Close()
	talk := &conversation{app: a, asker: asker, json: request.json, history: ui.HistoryFile(a.settings.HistoryFile())}
	defer talk.removeCopies()
	if request.follows {
		if talk.earlier, err = a.lastConversation(asker); err != nil {
			return err
		}
	}
	if _, err := asker.Toolset.Tools(ctx); err != nil { // before a question has been typed in vain
		return err
	}
	a.note("Ask about %s. /help lists the commands; Ctrl-D leaves.", asker.Toolset.Name())

	var editor ui.Editor
	editor.Recall(talk.history.Lines())
	for {
		line, err := editor.ReadLine(ctx, "> ")
		switch {
		case errors.Is(err, io.EOF), slices.Contains([]string{"exit", "quit", "/exit", "/quit"}, strings.TrimSpace(line)):
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, ui.ErrInterrupt):
			continue
		case err != nil:
			return err
		}
		talk.keep(strings.TrimSpace(line))
		turn, done := a.interrupts.turn(ctx)
		a.report(talk.respond(turn, strings.TrimSpace(line)))
		done()
	}
}

func (t *conversation) respond(ctx context.Context, line string) error {
	switch word, rest, _ := strings.Cut(line, " "); word {
	case "":
	case "/help":
		t.stdout.Printf("%s", conversationHelp)
	case "/new":
		t.earlier, t.last = nil, ask.Answer{}
		t.stdout.Printf("Started afresh.\n")
	case "/sources":
		t.printSources()
	case "/open":
		return t.open(ctx, rest)
	case "/tools":
		return t.printTools(ctx)
	default:
		// A question may start with a path, such as /etc/hosts or /tmp.
		if strings.HasPrefix(word, "/") && !strings.ContainsAny(word[1:], "/.\n") && (word == line || !exists(word)) {
			return usageError("there is no command %s; /help lists them, and Ctrl-D leaves", word)
		}
		r := t.askAloud(ctx, t.asker, agent.Question{Text: line, Earlier: t.earlier}, t.json)
		if t.earlier = agent.Remember(t.earlier, r.Outcome); r.Usable() {
			t.last = r
		}
		return r.Err
	}
	return nil
}

func (t *conversation) printSources() {
	sources := listedSources(t.last)
	if len(sources) == 0 {
		t.stdout.Printf("There is no answer with sources yet.\n")
	}
	for _, citation := range sources {
		t.printCitedText(t.last, citation, t.asker.Recorder.Secrets)
	}
}

// keep saves a line for later conversations, unless it holds a secret.
func (t *conversation) keep(line string) {
	masker := mask.Masker{Known: t.settings.Secrets()}
	if t.history == "" || masker.Text(t.asker.Recorder.Secrets.Replace(line)) != line {
		return
	}
	if err := t.history.Add(line); err != nil {
		t.warn("cannot keep what you type for later conversations: %v", err)
		t.history = ""
	}
}

func (t *conversation) printTools(ctx context.Context) error {
	tools, err := t.asker.Agent.Tools(ctx)
	width, _ := t.stdout.Size()
	for _, tool := range tools {
		if d := tool.Definition(); len(t.asker.Agent.Only) == 0 || slices.Contains(t.asker.Agent.Only, d.Name) {
			if d.NeedsApproval {
				d.Description = "(needs approval) " + d.Description
			}
			t.stdout.Printf("%s  %s\n", t.stdout.Paint(d.Name, color.Bold), ui.OneLine(d.Description, width-len(d.Name)-2))
		}
	}
	return err
}
