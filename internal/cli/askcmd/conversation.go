package askcmd

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"docagent/agent"
	"docagent/internal/ask"
	"docagent/internal/cli/command"
	"docagent/internal/cli/open"
	"docagent/internal/mask"
	"docagent/internal/ui"
)

// slashCommands are what help lists and Tab completes.
var slashCommands = []struct {
	name, argument, job string
	takesPath           bool
}{
	{"/sources", "", "show the text that the last answer cites", false},
	{"/open", " N", "open its source N in your editor or viewer", false},
	{"/add", " SOURCE", "read one more file, folder, glob or address", true},
	{"/save", " FILE", "write the answers with their evidence, as .html or .md", true},
	{"/tools", "", "list the model's tools", false},
	{"/new", "", "forget the conversation so far", false},
	{"/help", "", "show this", false},
}

// A Conversation is questions at a terminal, each of which knows those before it.
type Conversation struct {
	env     *command.Env
	asker   *ask.Asker
	json    bool
	earlier []agent.Exchange
	// answers are the whole ones, in order.
	answers []ask.Answer
	// openAsker is nil if the asker is another's, and cannot be replaced.
	openAsker func(context.Context) (*ask.Asker, error)
	// history is empty if what is typed is not to be kept.
	history ui.HistoryFile
	// copies are the temporary files that /open has made.
	copies []string
}

// NewConversation returns one that has not begun, and keeps no typed lines.
func NewConversation(env *command.Env, asker *ask.Asker) *Conversation {
	return &Conversation{env: env, asker: asker}
}

func converse(ctx context.Context, env *command.Env, opts options) (err error) {
	talk := &Conversation{env: env, json: opts.json, history: ui.HistoryFile(env.Settings.HistoryFile())}
	talk.openAsker = func(ctx context.Context) (*ask.Asker, error) { return readyAsker(ctx, env, opts) }
	if talk.asker, err = talk.openAsker(ctx); err != nil {
		return err
	}
	defer talk.close()
	if opts.followUp {
		if talk.earlier, err = lastConversation(ctx, env, talk.asker); err != nil {
			return err
		}
	}
	env.Note("Ask about %s. /help lists the commands; Ctrl-D leaves.", talk.asker.Toolset.Name())

	editor := ui.Editor{Complete: completions}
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
		turn, done := env.Interrupts.Turn(ctx)
		env.Report(talk.Respond(turn, strings.TrimSpace(line)))
		done()
	}
}

// Respond answers a line: a question, or a slash command.
func (t *Conversation) Respond(ctx context.Context, line string) error {
	switch word, rest, _ := strings.Cut(line, " "); word {
	case "":
	case "/help":
		t.printHelp()
	case "/new":
		t.earlier, t.answers = nil, nil
		t.env.Stdout.Printf("Started afresh.\n")
	case "/sources":
		t.printSources()
	case "/open":
		return t.openSource(ctx, rest)
	case "/add":
		return t.addSources(ctx, strings.TrimSpace(rest))
	case "/save":
		return t.save(ctx, strings.TrimSpace(rest))
	case "/tools":
		return t.printTools(ctx)
	default:
		// A question may start with a path, such as /etc/hosts or /tmp.
		if strings.HasPrefix(word, "/") && !strings.ContainsAny(word[1:], "/.\n") && (word == line || !open.Exists(word)) {
			return command.UsageError("there is no command %s; /help lists them, and Ctrl-D leaves", word)
		}
		r := AskAndPrint(ctx, t.env, t.asker, agent.Question{Text: line, Earlier: t.earlier}, t.json)
		t.earlier = agent.Remember(t.earlier, r.Outcome)
		if r.Usable() {
			t.answers = append(t.answers, r)
		}
		return r.Err
	}
	return nil
}

func (t *Conversation) last() ask.Answer {
	if len(t.answers) == 0 {
		return ask.Answer{}
	}
	return t.answers[len(t.answers)-1]
}

func (t *Conversation) save(ctx context.Context, name string) error {
	switch {
	case len(t.answers) == 0:
		return command.UsageError("there is no answer to save yet")
	case name == "":
		return command.UsageError("/save takes the name of a report, as in /save answers.html")
	}
	return saveAnswers(ctx, t.env, t.asker, strings.Trim(name, `"'`), t.answers)
}

func (t *Conversation) printHelp() {
	t.env.Stdout.Printf("Type a question, and then follow-ups. A paste may have several lines.\n")
	for _, c := range slashCommands {
		t.env.Stdout.Printf("  %-12s %s\n", c.name+c.argument, c.job)
	}
	t.env.Stdout.Printf("Tab completes a command or its path; Ctrl-C cancels an answer; Ctrl-D leaves.\n")
}

func (t *Conversation) printSources() {
	sources := listedSources(t.last())
	if len(sources) == 0 {
		t.env.Stdout.Printf("There is no answer with sources yet.\n")
	}
	for _, citation := range sources {
		printCitedText(t.env, t.last(), citation, t.asker.Recorder.Secrets)
	}
}

// keep saves a line for later conversations, unless it holds a secret.
func (t *Conversation) keep(line string) {
	masker := mask.Masker{Known: t.env.Settings.Secrets()}
	if t.history == "" || masker.Text(t.asker.Recorder.Secrets.Replace(line)) != line {
		return
	}
	if err := t.history.Add(line); err != nil {
		t.env.Warn("cannot keep what you type for later conversations: %v", err)
		t.history = ""
	}
}

func (t *Conversation) printTools(ctx context.Context) error {
	tools, err := t.asker.Agent.Tools(ctx)
	width, _ := t.env.Stdout.Size()
	for _, tool := range tools {
		if d := tool.Definition(); len(t.asker.Agent.Only) == 0 || slices.Contains(t.asker.Agent.Only, d.Name) {
			if d.NeedsApproval {
				d.Description = "(needs approval) " + d.Description
			}
			t.env.Stdout.Printf("%s  %s\n", t.env.Stdout.Paint(d.Name, color.Bold), ui.OneLine(d.Description, width-len(d.Name)-2))
		}
	}
	return err
}
