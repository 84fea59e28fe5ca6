package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/fatih/color"
	"github.com/urfave/cli/v2"
	"golang.org/x/sync/errgroup"

	"docagent/agent"
	"docagent/internal/ask"
	"docagent/internal/runlog"
	"docagent/internal/ui"
)

func (a *app) logsCommand() *cli.Command {
	return &cli.Command{
		Name:      "logs",
		ArgsUsage: "[show RUN]",
		Usage:     "list past runs, the latest last",
		UsageText: `docagent logs
docagent logs show last
docagent logs --json | jq -s 'map(.tokens) | add'`,
		Flags:  []cli.Flag{logDirFlag(), jsonFlag()},
		Action: a.listRuns,
		Subcommands: []*cli.Command{{
			Name:      "show",
			ArgsUsage: "RUN|last",
			Usage:     "replay a run's thoughts and answer",
			UsageText: "docagent logs show last\ndocagent logs show 3fa9c2d1 --json",
			Flags:     []cli.Flag{logDirFlag(), jsonFlag()},
			Action:    a.showRun,
		}},
	}
}

func (a *app) logPaths() (dir string, paths []string, err error) {
	if dir, err = a.settings.LogDir(); err == nil {
		paths, err = runlog.Paths(dir)
	}
	return dir, paths, err
}

// runSummary is a line of logs --json.
type runSummary struct {
	ID         string     `json:"id"`
	Time       time.Time  `json:"time"`
	Question   string     `json:"question"`
	Stop       agent.Stop `json:"stop"`
	Iterations int        `json:"iterations"`
	Tokens     int        `json:"tokens"`
	DurationMS int64      `json:"duration_ms"`
}

func (a *app) listRuns(c *cli.Context) error {
	if c.Args().Present() {
		return usageError("unexpected argument %q; docagent logs lists the runs, and docagent logs show RUN replays one", c.Args().First())
	}
	dir, paths, err := a.logPaths()
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		a.note("There are no runs in %s yet.", dir)
		return nil
	}
	slices.Reverse(paths)
	runs, failures := summarize(paths)

	out := bufio.NewWriter(a.stdout)
	const columns = "%-8s  %-11s  %-14s %5v %6v %7s  %s\n"
	width, _ := a.stdout.Size()
	if a.stdout.TTY && !c.Bool("json") {
		fmt.Fprint(out, a.stdout.Paint(fmt.Sprintf(columns, "RUN", "TIME", "STOP", "CALLS", "TOKENS", "TOOK", "QUESTION"), color.Faint))
	}
	for i, run := range runs {
		id, stop := ui.OneLine(run.ID, 20), ui.OneLine(string(run.Stop), 20)
		switch {
		case failures[i] != nil:
		case c.Bool("json"):
			_ = ui.WriteJSON(out, run) // Flush reports it
		case a.stdout.TTY:
			fmt.Fprintf(out, columns, id, run.Time.Local().Format("01-02 15:04"), ui.OneLine(stop, 14), run.Iterations, run.Tokens, ui.Duration(run.DurationMS), ui.OneLine(run.Question, max(width-60, 20)))
		default:
			fmt.Fprintf(out, "%s\t%s\t%s\t%d\t%d\t%s\t%s\n", id, run.Time.Format(time.RFC3339), stop, run.Iterations, run.Tokens, ui.Duration(run.DurationMS), ui.OneLine(run.Question, 1000))
		}
	}
	err = out.Flush()
	for _, failure := range failures { // one bad file does not hide the others
		if failure != nil {
			a.warn("%v", failure)
		}
	}
	return err
}

func summarize(paths []string) ([]runSummary, []error) {
	runs, failures := make([]runSummary, len(paths)), make([]error, len(paths))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0) * 2)
	for i, path := range paths {
		readers.Go(func() error {
			run, err := runlog.Summarize(path)
			if failures[i] = err; err == nil {
				o := run.Outcome
				runs[i] = runSummary{run.ID, run.Time, run.Question.Text, o.Stop, o.Iterations, o.Usage.Total(), o.DurationMS}
			}
			return nil
		})
	}
	_ = readers.Wait() // each failure is kept beside its run
	return runs, failures
}

func (a *app) showRun(c *cli.Context) error {
	if c.NArg() > 1 {
		return usageError("logs show takes one run: its id, its file, or last")
	}
	path, err := a.findRun(cmp.Or(c.Args().First(), "last"))
	if err != nil {
		return err
	}
	run, err := runlog.Read(path)
	if err != nil {
		return err
	}
	r := ask.Answer{
		Outcome: run.Outcome, Question: run.Question.Text, Model: cmp.Or(run.Outcome.AnsweredBy, run.Model), Log: path, Folder: run.Folder, Structured: run.Structured,
		SeveralSources: strings.Contains(run.Source, ", "),
	}
	if c.Bool("json") {
		a.printJSON(jsonOf(r), a.settings.Redactor())
		return nil
	}

	// Here the thoughts are the result, so all of it goes to stdout.
	out := a.stdout
	out.Printf("%s %s\n", out.Paint("Question:", color.Bold), ui.Clean(r.Question))
	for _, event := range run.Events {
		out.Printf("%s", ui.Trace(out, event))
	}
	a.printAnswer(r, a.settings.Redactor())
	if r.Error != "" {
		out.Printf("%s %s\n", out.Paint("Stopped ("+ui.Clean(string(r.Stop))+"):", color.FgRed), ui.Clean(r.Error))
	}
	out.Printf("%s", ui.Summary(out, r.Outcome, path))
	return nil
}

// findRun takes "last", a log's path or name, or the start of an id.
func (a *app) findRun(name string) (string, error) {
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && filepath.Ext(name) == ".jsonl" {
		return name, nil
	}
	dir, paths, err := a.logPaths()
	if err != nil {
		return "", err
	}
	if name == "last" {
		paths = paths[:min(len(paths), 1)]
	} else {
		paths = slices.DeleteFunc(paths, func(path string) bool {
			return !strings.HasPrefix(runlog.ID(path), name) && filepath.Base(path) != name
		})
	}
	switch len(paths) {
	case 0:
		return "", usageError("there is no run %q in %s; docagent logs lists them", name, dir)
	case 1:
		return paths[0], nil
	default:
		return "", usageError("%d runs have an id that starts with %s; give more of it", len(paths), name)
	}
}
