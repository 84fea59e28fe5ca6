package cli

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/agent/cite"
	"docagent/internal/ui"
)

const conversationHelp = `Type a question, and then follow-ups. A paste may have several lines.
  /sources  show the text that the last answer cites
  /tools    list the model's tools
  /new      forget the conversation so far
  /help     show this
Ctrl-C cancels an answer; Ctrl-D leaves.
`

// A conversation is questions at a terminal, each of which knows those before it.
type conversation struct {
	*asker
	earlier []agent.Exchange
	last    answer
}

func (a *app) converse(c *cli.Context) error {
	k, err := a.openAsker(c, false)
	if err != nil {
		return err
	}
	defer k.toolset.close()
	talk := &conversation{asker: k}
	if talk.earlier, err = k.earlier(c); err != nil {
		return err
	}
	if _, err := k.toolset.tools(c.Context); err != nil { // before a question has been typed in vain
		return err
	}
	a.note("Ask about %s. /help lists the commands; Ctrl-D leaves.", k.toolset.name())

	var editor ui.Editor
	for {
		line, err := editor.ReadLine(c.Context, "> ")
		switch {
		case errors.Is(err, io.EOF), slices.Contains([]string{"exit", "quit", "/exit", "/quit"}, strings.TrimSpace(line)):
			return nil
		case c.Err() != nil:
			return c.Err()
		case errors.Is(err, ui.ErrInterrupt):
			continue
		case err != nil:
			return err
		}
		ctx, done := a.interrupts.turn(c.Context)
		a.report(talk.respond(ctx, strings.TrimSpace(line)))
		done()
	}
}

func (t *conversation) respond(ctx context.Context, line string) error {
	switch word, _, _ := strings.Cut(line, " "); word {
	case "":
	case "/help":
		t.app.stdout.Printf("%s", conversationHelp)
	case "/new":
		t.earlier, t.last = nil, answer{}
		t.app.stdout.Printf("Started afresh.\n")
	case "/sources":
		t.printSources()
	case "/tools":
		return t.printTools(ctx)
	default:
		if strings.HasPrefix(line, "/") && !strings.ContainsAny(line[1:], " /.\n") {
			return usageError("there is no command %s; /help lists them, and Ctrl-D leaves", line)
		}
		r := t.askAloud(ctx, agent.Question{Text: line, Earlier: t.earlier})
		if t.earlier = agent.Remember(t.earlier, r.Outcome); r.Usable() {
			t.last = r
		}
		return r.err
	}
	return nil
}

func (t *conversation) printSources() {
	out := t.app.stdout
	cited := slices.DeleteFunc(slices.Clone(t.last.Citations), func(c cite.Citation) bool { return !c.Verified })
	if len(cited) == 0 {
		out.Printf("There is no answer with sources yet.\n")
	}
	for _, citation := range cited {
		text := ui.Clean(t.recorder.secrets.Replace(citation.Text))
		out.Printf("%s\n  %s\n", out.Paint(ui.Clean(t.last.source(citation)), color.Bold), strings.ReplaceAll(text, "\n", "\n  "))
	}
}

func (t *conversation) printTools(ctx context.Context) error {
	tools, err := t.agent.Tools(ctx)
	width, _ := t.app.stdout.Size()
	for _, tool := range tools {
		if d := tool.Definition(); len(t.agent.Only) == 0 || slices.Contains(t.agent.Only, d.Name) {
			if d.NeedsApproval {
				d.Description = "(needs approval) " + d.Description
			}
			t.app.stdout.Printf("%s  %s\n", t.app.stdout.Paint(d.Name, color.Bold), ui.OneLine(d.Description, width-len(d.Name)-2))
		}
	}
	return err
}
