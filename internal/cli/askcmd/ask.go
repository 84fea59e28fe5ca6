// Package askcmd has the commands that ask the model and show its answers: ask, check and logs.
package askcmd

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/internal/ask"
	"docagent/internal/cli/command"
	"docagent/internal/cli/open"
	"docagent/internal/cli/save"
	"docagent/internal/config"
	"docagent/internal/format"
	"docagent/internal/plaintext"
	"docagent/internal/report"
	"docagent/internal/ui"
	"docagent/internal/words"
	"docagent/localtools"
)

// Ask is docagent ask.
func Ask(env *command.Env) *cli.Command {
	return &cli.Command{
		Name:      "ask",
		ArgsUsage: "[QUESTION] [SOURCE...]",
		Usage:     "answer a question, with checked citations",
		UsageText: `docagent ask report.pdf "How many warehouses?"
docagent ask "What were total revenues?" reports/*.pdf
docagent ask --whole "Summarise this report" report.pdf
docagent ask --each --csv --fields "company, revenue: in USD millions" *.pdf
docagent ask --out answer.html report.pdf "How many warehouses?"
docagent ask --offline "how do I use Ollama?"
git diff | docagent ask "Which page of the manual does this outdate?"
docagent ask --continue "And why?"
docagent ask --batch < questions.txt > answers.jsonl
docagent ask --remote http://127.0.0.1:8080/mcp "What is the refund policy?"`,
		Description: "With no question, stdin is the question, or a terminal starts a conversation.\nWith one, piped text is context, and a piped document is a source. Status 0 means a complete answer.",
		Flags:       Flags(),
		Action:      env.Action(run),
	}
}

// Flags are those of ask, which docagent also takes with no command.
func Flags() []cli.Flag {
	return slices.Concat(command.SourceFlags(
		command.InFlag(),
		command.PageFlag(),
		command.SectionFlag(),
		command.BoolFlag("offline", "use no model: print the passages that match best"),
		command.JSONFlag(),
		save.Flag(),
		command.BoolFlag("continue", "follow up on the last run over the same sources"),
		command.BoolFlag("whole", "read every part of the sources before answering"),
		command.BoolFlag("each", "ask each document by itself, and print a JSON line for each"),
		command.BoolFlag("csv", "with --each, print a table"),
		&cli.StringFlag{Name: "fields", Usage: "answer with the values `\"A, B: what B means\"`, each found or null"},
		command.BoolFlag("batch", "answer each line of stdin, as JSON"),
		&cli.IntFlag{Name: "jobs", DefaultText: strconv.Itoa(config.DefaultJobs), Usage: "work on `N` questions, documents or parts at once"},
		&cli.StringFlag{Name: "schema", Usage: "answer in JSON that matches the JSON Schema in `FILE`, or given inline", TakesFile: true},
		command.BoolFlag("verify", "have each claim of the answer judged against what it cites"),
		command.BoolFlag("require-answer", "end with status 1 if the documents do not say"),
		command.BoolFlag("no-stdin", "leave stdin alone", "n"),
	), command.ModelFlags(), command.EmbedFlags(), command.LoopFlags(), command.ServerFlags(), []cli.Flag{
		command.BoolFlag("hosted", "have Groq run the loop against --remote"),
	})
}

// findValues is the question if there is none beside --fields.
const findValues = "Find these values."

// options say which way to ask, and how to print the answer.
type options struct {
	ask.Options
	words                                      []string
	json, batch, each, csv, followUp, useStdin bool
	// columns are the keys of a JSON answer, in the user's order.
	columns []string
	// out is nil unless a report is wanted.
	out *report.File
}

func readOptions(s *config.Settings, args []string) (opts options, err error) {
	opts = options{
		Options: ask.Options{Offline: s.Bool("offline"), Hosted: s.Bool("hosted"), Whole: s.Bool("whole"), Verify: s.Bool("verify"), RequireAnswer: s.Bool("require-answer")},
		words:   args, json: s.Bool("json"), batch: s.Bool("batch"), each: s.Bool("each"), csv: s.Bool("csv"),
		followUp: s.Bool("continue"), useStdin: !s.Bool("no-stdin"),
	}
	given := func(flag config.Key) bool { return s.Get(flag).IsSet() && s.Get(flag).Text != "false" }
	for _, clash := range [][2]config.Key{
		{"offline", "schema"}, {"offline", "fields"}, {"offline", "whole"}, {"offline", "hosted"}, {"offline", "continue"}, {"batch", "continue"}, {"batch", "no-stdin"},
		{"each", "batch"}, {"each", "continue"}, {"each", "hosted"}, {"whole", "hosted"}, {"fields", "schema"}, {"csv", "json"},
		{"verify", "offline"}, {"verify", "hosted"}, {"verify", "schema"}, {"verify", "fields"},
	} {
		if given(clash[0]) && given(clash[1]) {
			return opts, command.UsageError("--%s and --%s do not go together; leave one out", clash[0], clash[1])
		}
	}
	if s.Get("schema").IsSet() {
		if opts.Schema, err = readSchema(s.Get("schema").Text); err != nil {
			return opts, command.UsageError("--schema %s: %w", ui.OneLine(s.Get("schema").Text, 80), err)
		}
		opts.columns = opts.Schema.Keys()
	}
	if s.Get("fields").IsSet() {
		if opts.Fields, err = ask.ParseFields(s.Get("fields").Text); err != nil {
			return opts, command.UsageError("--fields: %w", err)
		}
		for _, field := range opts.Fields {
			opts.columns = append(opts.columns, field.Name)
		}
	}
	if opts.csv && !opts.each {
		return opts, command.UsageError("--csv prints a row for each document; add --each")
	}
	return opts, nil
}

func run(ctx context.Context, env *command.Env, args []string) error {
	opts, err := readOptions(env.Settings, args)
	if err == nil {
		opts.out, err = save.Out(env, args)
	}
	// The fields are question enough.
	isWord := func(arg string) bool {
		return !open.Exists(arg) && (strings.Contains(arg, " ") || !open.LooksLikeSource(arg))
	}
	if opts.Fields != nil && !opts.batch && !slices.ContainsFunc(opts.words, isWord) {
		opts.words = slices.Insert(opts.words, 0, findValues)
	}
	if err == nil {
		opts.words, err = open.Question(env, opts.words)
	}
	if err == nil && env.ReadsStdin() && len(opts.words) == 0 {
		err = command.UsageError("stdin is a source, so it cannot also hold questions; give the question as an argument")
	}
	switch {
	case err != nil:
		return failedToAsk(env, opts, strings.Join(opts.words, " "), err)
	case opts.batch:
		return batch(ctx, env, opts)
	case len(opts.words) == 0 && env.Interactive() && env.Stdout.TTY && !opts.each:
		if opts.out != nil {
			return command.UsageError("--out needs a question; in a conversation, type /save FILE")
		}
		return converse(ctx, env, opts)
	default:
		return askOnce(ctx, env, opts)
	}
}

func askOnce(ctx context.Context, env *command.Env, opts options) error {
	question, err := readQuestion(ctx, env, opts)
	if err != nil {
		return failedToAsk(env, opts, question.Text, err)
	}
	asker, err := openAsker(ctx, env, opts, question.Context != "" || opts.followUp && !lastAskedWorkingFolder(env))
	if err != nil {
		return failedToAsk(env, opts, question.Text, err)
	}
	defer asker.Toolset.Close()
	if _, err := readJobs(env); err != nil && opts.Whole {
		return failedToAsk(env, opts, question.Text, err)
	}
	if opts.each {
		return each(ctx, env, opts, asker, question)
	}
	if opts.followUp {
		if question.Earlier, err = lastConversation(ctx, env, asker); err != nil {
			return failedToAsk(env, opts, question.Text, err)
		}
	}
	answer := AskAndPrint(ctx, env, asker, question, opts.json)
	return save.Write(ctx, env, opts.out, report.Answers{answer}, reportOptions(env, asker), answer.Err)
}

// failedToAsk keeps the promise that --json prints an object whatever happens.
func failedToAsk(env *command.Env, opts options, question string, err error) error {
	if opts.json && !opts.batch && !opts.each {
		printJSON(env, jsonOf(ask.Failed(question, err)), env.Settings.Redactor())
	}
	return err
}

// readQuestion takes the question from the arguments, or else from stdin.
func readQuestion(ctx context.Context, env *command.Env, opts options) (agent.Question, error) {
	question := agent.Question{Text: strings.TrimSpace(strings.Join(opts.words, " "))}
	if opts.useStdin && !env.ReadsStdin() && env.StdinIsOurs() && (question.Text != "" || len(opts.words) == 0) {
		piped, isDocument, err := readStdin(ctx, env)
		switch {
		case err != nil:
			return question, err
		case isDocument:
			env.Settings.AddSource(localtools.Stdin)
		case question.Text == "":
			question.Text = env.Masking.Apply(strings.TrimSpace(piped))
		case piped != "":
			if err := refuseRestOfLoop(env, piped, question.Text); err != nil {
				return question, err
			}
			question.Context = env.Masking.Apply(piped)
			env.Note("Read %s (%s) from stdin as context; -n leaves stdin alone, and --batch asks each line.",
				words.Size(int64(len(piped))), words.Count(strings.Count(piped, "\n")+1, "line"))
		case env.Stderr.TTY: // a program often passes an empty pipe and means nothing by it
			env.Note("stdin was empty, so there is no context.")
		}
	}
	if question.Text == "" {
		return question, command.UsageError(`no question; try docagent ask "What is in these documents?", or see docagent --help`)
	}
	return question, nil
}

// readStdin returns piped text, or reports that stdin holds a document in another format.
func readStdin(ctx context.Context, env *command.Env) (text string, isDocument bool, err error) {
	data, err := env.ReadPipe(ctx, localtools.Stdin)
	if err != nil || format.OfBinary(data) != format.Unknown {
		return "", err == nil, err
	}
	if text, err = plaintext.Decode([]byte(data)); err != nil {
		return "", false, command.UsageError("stdin: %w (-n leaves stdin alone)", err)
	}
	return strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), " \t\r\n"), false, nil
}
