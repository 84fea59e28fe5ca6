package askcmd

import (
	"context"
	"errors"
	"fmt"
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
	"docagent/internal/report"
	"docagent/internal/ui"
	"docagent/internal/words"
	"docagent/localtools"
	"docagent/localtools/claims"
)

// Check is docagent check.
func Check(env *command.Env) *cli.Command {
	return &cli.Command{
		Name:      "check",
		ArgsUsage: "TEXT [SOURCE...]",
		Usage:     "check each claim of a text against the sources",
		UsageText: `docagent check draft.md report.pdf
docagent check --each --csv rules.txt contracts/ > review.csv
echo "Revenue rose by 12%." | docagent check - report.pdf
docagent check --offline draft.docx sources/`,
		Description: "TEXT is a file of any format, or - for stdin. Status 0 means that every claim is supported, 1 that one is not, and 3 that one could not be judged.",
		Flags: slices.Concat(command.SourceFlags(
			command.InFlag(),
			command.PageFlag(),
			command.SectionFlag(),
			command.BoolFlag("offline", "use no model: only look up figures, dates and quotations"),
			command.JSONFlag(),
			save.Flag(),
			command.BoolFlag("each", "check against each document by itself"),
			command.BoolFlag("csv", "print a table"),
			&cli.IntFlag{Name: "jobs", DefaultText: strconv.Itoa(config.DefaultJobs), Usage: "make `N` requests at once"},
			&cli.DurationFlag{Name: "timeout", Usage: "give up on the text, or with --each on a document, after `DURATION`", DefaultText: "none"},
		), command.ModelFlags(), command.EmbedFlags()),
		Action: env.Action(check),
	}
}

// A checking is one run of the command.
type checking struct {
	env   *command.Env
	asker *ask.Asker
	name  string
	draft claims.Draft
	// table is set under --csv.
	table *csvTable
	// verdicts counts those that have been printed, and unread is what the sources were missing.
	verdicts map[agent.Verdict]int
	unread   []string
	// out is nil unless a report is wanted, and then the findings are gathered for it.
	out      *report.File
	gathered report.Check
}

func check(ctx context.Context, env *command.Env, args []string) error {
	s := env.Settings
	if len(args) == 0 {
		return command.UsageError("check needs a text: docagent check draft.md report.pdf, or - for stdin")
	}
	if s.Bool("csv") && s.Bool("json") {
		return command.UsageError("--csv and --json do not go together; leave one out")
	}
	jobs, err := readJobs(env)
	if err != nil {
		return err
	}
	for _, source := range args[1:] {
		s.AddSource(source)
	}
	c := &checking{env: env, name: args[0], verdicts: map[agent.Verdict]int{}}
	if c.out, err = save.Out(env, args); err != nil {
		return err
	}
	if err := c.readDraft(ctx); err != nil {
		return err
	}
	c.asker, err = openAsker(ctx, env, options{Options: ask.Options{Offline: s.Bool("offline")}}, false)
	if err != nil {
		return err
	}
	defer c.asker.Toolset.Close()
	if c.asker.Toolset.Docs == nil {
		return command.UsageError("check reads its sources itself, and not through a server; name them after the text")
	}
	if s.Bool("each") {
		err = c.againstEach(ctx, jobs)
	} else {
		err = c.againstAll(ctx)
	}
	if errors.Is(err, localtools.ErrNoEvidence) || err == nil && len(c.verdicts) == 0 {
		return command.UsageError("%w; name the sources after it", localtools.ErrNoEvidence)
	}
	if err == nil {
		err = c.result()
	}
	if c.gathered.Rows == nil {
		return err
	}
	c.gathered.Name, c.gathered.Draft = c.name, c.draft
	return save.Write(ctx, env, c.out, c.gathered, reportOptions(env, c.asker), err)
}

func (c *checking) gather(path string, answer ask.Answer) {
	if c.out != nil {
		c.gathered.Rows = append(c.gathered.Rows, report.Row{Path: path, Answer: answer})
	}
}

// readDraft reads the text as any source is read, and so without its secrets.
func (c *checking) readDraft(ctx context.Context) error {
	switch {
	case c.name == localtools.Stdin && c.env.ReadsStdin():
		return command.UsageError("stdin cannot be both the text and a source; name a file for one of them")
	case c.name != localtools.Stdin && !open.Exists(c.name) && !open.LooksLikeSource(c.name):
		return command.UsageError("there is no file %q to check; pipe a sentence to docagent check -, or put ask before a question", ui.OneLine(c.name, 60))
	}
	docs, path, err := open.Text(ctx, c.env, c.name)
	if err != nil {
		return err
	}
	defer docs.Close()
	c.draft, err = claims.Read(docs.Read(ctx, path, 1, 0))
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return command.UsageError("%w", err)
	case len(c.draft.Claims) == 0:
		return command.UsageError("%s has no claim to check; headings, questions and code do not count", path)
	}
	if c.name == localtools.Stdin {
		c.name = path
	}
	return nil
}

func (c *checking) againstAll(ctx context.Context) error {
	display := newDisplay(c.env, c.asker.Recorder.Secrets, false)
	answer := c.asker.Check(ctx, c.name, c.draft, display.watch)
	if ctx.Err() != nil {
		return c.interrupted(ctx)
	}
	c.gather("", answer)
	wasJudged := func(f agent.Finding) bool { return f.Verdict != agent.Unchecked }
	if answer.Err == nil || slices.ContainsFunc(answer.Findings, wasJudged) {
		c.print("", answer)
	}
	if !c.asker.Offline() {
		display.summarize(answer.Outcome, answer.Log)
	}
	return withResumption(answer.Err)
}

func (c *checking) againstEach(ctx context.Context, jobs int) error {
	documents, err := c.asker.Documents(ctx)
	if err != nil {
		return err
	}
	tally := startTally(c.env, len(documents))
	rows := printRows(ctx, c.env, tally, c.asker.CheckEach(ctx, c.name, c.draft, documents, jobs, tally.watch), func(document localtools.Document, answer ask.Answer) {
		c.print(document.Path, answer)
		c.gather(document.Path, answer)
	})
	c.gathered.Unasked = unasked(documents, c.gathered.Rows)
	if ctx.Err() != nil {
		return c.interrupted(ctx)
	}
	for _, failure := range slices.Backward(rows.failures) {
		if !errors.Is(failure.err, ask.ErrUnreadable) { // whose rows say so
			return withResumption(failure.err)
		}
	}
	return nil
}

func (c *checking) interrupted(ctx context.Context) error {
	if !c.asker.Offline() { // only the model's verdicts are cached
		c.env.Warn("the same command carries on from here")
	}
	return ctx.Err()
}

func withResumption(err error) error {
	if agent.StopOf(err) != agent.RateLimited {
		return err
	}
	return command.WithStatus(command.StatusOf(err), fmt.Errorf("%s; the same command carries on from here", command.Explain(err)))
}

// print prints the findings against one document or, if path is empty, against all.
func (c *checking) print(path string, answer ask.Answer) {
	for _, f := range answer.Findings {
		c.verdicts[f.Verdict]++
	}
	c.unread = append(c.unread, answer.Unread...)
	secrets := c.asker.Recorder.Secrets
	switch s := c.env.Settings; {
	case s.Bool("csv"):
		if c.table == nil {
			c.table = newFindingTable(c.env, secrets)
		}
		printFindingRows(c.table, answer, path)
	case s.Bool("json"):
		printFindingsJSON(c.env, answer, path, secrets)
	default:
		printFindings(c.env, answer, path, secrets)
	}
}

// result sums up the verdicts, as an error unless all is supported.
func (c *checking) result() error {
	if c.unread != nil {
		c.env.Warn("what was not found may be in what could not be read: %s", ui.OneLine(strings.Join(c.unread, "; "), 600))
	}
	var counts []string
	total := 0
	for _, verdict := range worstFirst() {
		total += c.verdicts[verdict]
		if c.verdicts[verdict] > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", c.verdicts[verdict], labelOf(verdict)))
		}
	}
	summary := words.Count(total, "verdict") + ": " + strings.Join(counts, ", ")
	if c.draft.Unread != nil {
		summary += fmt.Sprintf("; this of %s could not be read: %s", c.name, strings.Join(c.draft.Unread, "; "))
	}
	switch {
	case total > c.verdicts[agent.Supported]+c.verdicts[agent.Unchecked]:
		return command.WithStatus(command.StatusNotFound, errors.New(summary))
	case c.verdicts[agent.Unchecked] > 0 || c.draft.Unread != nil:
		return command.WithStatus(command.StatusIncomplete, errors.New(summary))
	}
	c.env.Note("%s.", summary)
	return nil
}
