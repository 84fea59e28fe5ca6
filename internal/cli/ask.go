package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/internal/ask"
	"docagent/internal/config"
	"docagent/internal/ui"
	"docagent/internal/words"
	"docagent/localtools"
)

func (a *app) askCommand() *cli.Command {
	return &cli.Command{
		Name:      "ask",
		ArgsUsage: "[QUESTION [FILE...]]",
		Usage:     "answer one question, with checked citations",
		UsageText: `docagent ask -d docs/example "Who suits the project best?"
docagent ask "What were total revenues?" reports/*.pdf
docagent ask --whole "Summarise this report" report.pdf
docagent ask --each --csv --fields "company, revenue: in USD millions" "From the income statement" reports/*.pdf
docagent ask --offline "how do I use Ollama?"
git diff | docagent ask "Which page of the manual does this outdate?"
docagent ask --continue "And why?"
docagent ask --batch < questions.txt > answers.jsonl
docagent ask --remote http://127.0.0.1:8080/mcp "What is the refund policy?"`,
		Description: "With no question, stdin is the question, or a terminal starts a conversation.\nWith one, piped text is context, and a piped document is a source. Status 0 means a complete answer.",
		Flags:       askFlags(),
		Action:      a.ask,
	}
}

func askFlags() []cli.Flag {
	return slices.Concat(sourceFlags(
		inFlag(),
		boolFlag("offline", "use no model: print the passages that match best"),
		jsonFlag(),
		boolFlag("continue", "follow up on the last run over the same sources"),
		boolFlag("whole", "read every part of the sources before answering"),
		boolFlag("each", "ask each document by itself, and print a JSON line for each"),
		boolFlag("csv", "with --each, print a table"),
		&cli.StringFlag{Name: "fields", Usage: "answer with the values `\"A, B: what B means\"`, each found or null"},
		boolFlag("batch", "answer each line of stdin, as JSON"),
		&cli.IntFlag{Name: "jobs", Value: config.DefaultJobs, Usage: "work on `N` questions, documents or parts at once"},
		&cli.StringFlag{Name: "schema", Usage: "answer in JSON that matches the JSON Schema in `FILE`, or given inline", TakesFile: true},
		boolFlag("require-answer", "end with status 1 if the documents do not say"),
		boolFlag("no-stdin", "leave stdin alone", "n"),
	), modelFlags(), loopFlags(), serverFlags(), []cli.Flag{
		boolFlag("hosted", "have Groq run the loop against --remote"),
	})
}

// noCommand is ask, unless its first word looks like a mistyped command.
func (a *app) noCommand(c *cli.Context) error {
	word, commands := c.Args().First(), commandNames(c.App.Commands)
	near := mistypedCommand(c.Args().Slice(), commands)
	if c.NArg() == 1 && word != "" && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz-") == "" {
		if near = words.Nearest(word, commands); near == "" {
			return usageError("unknown command %q; to ask it as a question, use docagent ask %[1]s, or see docagent --help", word)
		}
	}
	if near != "" {
		return usageError("unknown command %q; did you mean %s? A question can follow docagent ask", word, near)
	}
	return a.ask(c)
}

// An askRequest is the part of ask's command line that is no setting.
type askRequest struct {
	ask.Options
	words                                     []string
	json, batch, each, csv, follows, useStdin bool
	// columns are the keys of a JSON answer, in the user's order.
	columns []string
}

func readAskRequest(c *cli.Context) (request askRequest, err error) {
	request = askRequest{
		Options: ask.Options{Offline: c.Bool("offline"), Hosted: c.Bool("hosted"), Whole: c.Bool("whole"), RequireAnswer: c.Bool("require-answer")},
		words:   c.Args().Slice(), json: c.Bool("json"), batch: c.Bool("batch"), each: c.Bool("each"), csv: c.Bool("csv"),
		follows: c.Bool("continue"), useStdin: !c.Bool("no-stdin"),
	}
	given := func(flag string) bool { return c.IsSet(flag) && c.Value(flag) != false }
	for _, clash := range [][2]string{
		{"offline", "schema"}, {"offline", "fields"}, {"offline", "whole"}, {"offline", "hosted"}, {"offline", "continue"}, {"batch", "continue"}, {"batch", "no-stdin"},
		{"each", "batch"}, {"each", "continue"}, {"each", "hosted"}, {"whole", "hosted"}, {"fields", "schema"}, {"csv", "json"},
	} {
		if given(clash[0]) && given(clash[1]) {
			return request, usageError("--%s and --%s do not go together; leave one out", clash[0], clash[1])
		}
	}
	if c.IsSet("schema") {
		if request.Schema, err = readSchema(c.String("schema")); err != nil {
			return request, usageError("--schema %s: %w", ui.OneLine(c.String("schema"), 80), err)
		}
		request.columns = request.Schema.Keys()
	}
	if c.IsSet("fields") {
		if request.Fields, err = ask.ParseFields(c.String("fields")); err != nil {
			return request, usageError("--fields: %w", err)
		}
		for _, field := range request.Fields {
			request.columns = append(request.columns, field.Name)
		}
	}
	if request.csv && !request.each {
		return request, usageError("--csv prints a row for each document; add --each")
	}
	return request, nil
}

func (a *app) ask(c *cli.Context) error {
	request, err := readAskRequest(c)
	// The fields are question enough.
	if request.Fields != nil && !request.batch && !slices.ContainsFunc(request.words, func(word string) bool { return !exists(word) }) {
		request.words = slices.Insert(request.words, 0, "Find these values.")
	}
	if err == nil {
		request.words = a.takeSourceArguments(request.words)
	}
	if err == nil && a.readsStdin() && len(request.words) == 0 {
		err = usageError("stdin is a source, so it cannot also hold questions; give the question as an argument")
	}
	switch {
	case err != nil:
		return a.failedToAsk(request, strings.Join(request.words, " "), err)
	case request.batch:
		return a.batch(c.Context, request)
	case len(request.words) == 0 && a.interactive() && a.stdout.TTY && !request.each:
		return a.converse(c.Context, request)
	default:
		return a.askOnce(c.Context, request)
	}
}

func (a *app) askOnce(ctx context.Context, request askRequest) error {
	question, err := a.question(ctx, request)
	if err != nil {
		return a.failedToAsk(request, question.Text, err)
	}
	asker, err := a.openAsker(ctx, request, question.Context != "" || request.follows)
	if err != nil {
		return a.failedToAsk(request, question.Text, err)
	}
	defer asker.Toolset.Close()
	if _, err := a.jobs(); err != nil && request.Whole {
		return a.failedToAsk(request, question.Text, err)
	}
	if request.each {
		return a.each(ctx, request, asker, question)
	}
	if request.follows {
		if question.Earlier, err = a.lastConversation(asker); err != nil {
			return a.failedToAsk(request, question.Text, err)
		}
	}
	return a.askAloud(ctx, asker, question, request.json).Err
}

// failedToAsk keeps the promise that --json prints an object whatever happens.
func (a *app) failedToAsk(request askRequest, question string, err error) error {
	if request.json && !request.batch && !request.each {
		a.printJSON(jsonOf(ask.Failed(question, err)), a.settings.Redactor())
	}
	return err
}

// question takes the question from the arguments, or else from stdin.
func (a *app) question(ctx context.Context, request askRequest) (agent.Question, error) {
	question := agent.Question{Text: strings.TrimSpace(strings.Join(request.words, " "))}
	if request.useStdin && !a.readsStdin() && a.stdinIsOurs() && (question.Text != "" || len(request.words) == 0) {
		piped, isDocument, err := a.readStdin(ctx)
		switch {
		case err != nil:
			return question, err
		case isDocument:
			a.settings.AddSource(localtools.Stdin)
		case question.Text == "":
			question.Text = a.masked(strings.TrimSpace(piped))
		case piped != "":
			if err := a.refuseRestOfLoop(piped, question.Text); err != nil {
				return question, err
			}
			question.Context = a.masked(piped)
			a.note("Read %s (%s) from stdin as context; -n leaves stdin alone, and --batch asks each line.",
				words.Size(int64(len(piped))), words.Count(strings.Count(piped, "\n")+1, "line"))
		case a.stderr.TTY: // a program often passes an empty pipe and means nothing by it
			a.note("stdin was empty, so there is no context.")
		}
	}
	if question.Text == "" {
		return question, usageError(`no question; try docagent ask "What is in these documents?", or see docagent --help`)
	}
	return question, nil
}
