package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/internal/words"
)

func (a *app) askCommand() *cli.Command {
	return &cli.Command{
		Name:      "ask",
		ArgsUsage: "[QUESTION...]",
		Usage:     "answer one question, with checked citations",
		UsageText: `docagent ask -d docs/example "Who suits the project best?"
docagent ask --offline "how do I use Ollama?"
git diff | docagent ask "Which page of the manual does this outdate?"
docagent ask --continue "And why?"
docagent ask --batch < questions.txt > answers.jsonl
docagent ask --remote http://127.0.0.1:8080/mcp "What is the refund policy?"`,
		Description: "With no question, stdin is the question, or a terminal starts a conversation.\nWith one, piped stdin is context. Status 0 means a complete answer.",
		Flags:       askFlags(),
		Action:      a.ask,
	}
}

func askFlags() []cli.Flag {
	return slices.Concat([]cli.Flag{
		docsFlag(),
		boolFlag("offline", "use no model: print the passages that match best"),
		jsonFlag(),
		boolFlag("continue", "follow up on the last run over the same folder or server"),
		boolFlag("batch", "answer each line of stdin, as JSON"),
		&cli.IntFlag{Name: "jobs", Value: 4, Usage: "answer `N` questions of a batch at once"},
		&cli.StringFlag{Name: "schema", Usage: "answer in JSON that matches the JSON Schema in `FILE`", TakesFile: true},
		boolFlag("no-stdin", "leave stdin alone", "n"),
	}, modelFlags(), loopFlags(), serverFlags(), []cli.Flag{
		boolFlag("hosted", "have Groq run the loop against --remote"),
	})
}

// noCommand is ask, unless its one word looks like a mistyped command.
func (a *app) noCommand(c *cli.Context) error {
	if word := c.Args().First(); c.NArg() == 1 && word != "" && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz-") == "" {
		if near := nearest(word, commandNames(c.App.Commands)); near != "" {
			return usageError("unknown command %q; did you mean %s?", word, near)
		}
		return usageError("unknown command %q; to ask it as a question, use docagent ask %[1]s, or see docagent --help", word)
	}
	return a.ask(c)
}

func (a *app) ask(c *cli.Context) error {
	if c.Bool("batch") {
		return a.batch(c)
	}
	if c.NArg() == 0 && a.interactive() && a.stdout.TTY {
		return a.converse(c)
	}
	var k *asker
	question, err := a.question(c)
	if err == nil {
		k, err = a.openAsker(c, question.Context != "" || c.Bool("continue"))
	}
	if err == nil {
		defer k.toolset.close()
		question.Earlier, err = k.earlier(c)
	}
	if err != nil {
		if c.Bool("json") {
			a.printJSON(failedAnswer(question.Text, err).object(), a.env.secrets())
		}
		return err
	}
	return k.askAloud(c.Context, question).err
}

// openAsker is newAsker for the tools that the flags name. The caller closes them.
func (a *app) openAsker(c *cli.Context, hasContext bool) (*asker, error) {
	given := func(flag string) bool { return c.Bool(flag) || flag == "schema" && c.IsSet(flag) }
	for _, clash := range [][2]string{{"offline", "schema"}, {"offline", "hosted"}, {"offline", "continue"}, {"batch", "continue"}, {"batch", "no-stdin"}} {
		if given(clash[0]) && given(clash[1]) {
			return nil, usageError("--%s and --%s do not go together; leave one out", clash[0], clash[1])
		}
	}
	tools, err := a.openToolset(c, hasContext)
	if err != nil {
		return nil, err
	}
	k, err := a.newAsker(c, tools)
	if err != nil {
		tools.close()
	}
	return k, err
}

// question takes the question from the arguments, or else from stdin.
func (a *app) question(c *cli.Context) (agent.Question, error) {
	question := agent.Question{Text: strings.TrimSpace(strings.Join(c.Args().Slice(), " "))}
	if !c.Bool("no-stdin") && a.stdinIsOurs() && (question.Text != "" || c.NArg() == 0) {
		piped, err := a.readStdin(c.Context)
		switch {
		case err != nil:
			return question, err
		case question.Text == "":
			question.Text = strings.TrimSpace(piped)
		case piped != "":
			question.Context = piped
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
