package askcmd

import (
	"bufio"
	"cmp"
	"context"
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
	"docagent/internal/cli/command"
	"docagent/internal/cli/save"
	"docagent/internal/runlog"
	"docagent/internal/ui"
)

// Logs is docagent logs.
func Logs(env *command.Env) *cli.Command {
	return &cli.Command{
		Name:      "logs",
		ArgsUsage: "[show RUN]",
		Usage:     "list this folder's past runs, the latest last",
		UsageText: `docagent logs
docagent logs show last
docagent logs --json | jq -s 'map(.tokens) | add'`,
		Flags:  []cli.Flag{command.LogDirFlag(), command.JSONFlag()},
		Action: env.Action(listRuns),
		Subcommands: []*cli.Command{{
			Name:      "show",
			ArgsUsage: "RUN|last",
			Usage:     "replay a run's thoughts and answer",
			UsageText: "docagent logs show last\ndocagent logs show 3fa9c2d1 --json\ndocagent logs show last --out answer.html",
			Flags:     []cli.Flag{command.LogDirFlag(), command.JSONFlag(), save.Flag(), command.BoolFlag("no-mask", "allow a report of a run that was made with --no-mask")},
			Action:    env.Action(showRun),
		}},
	}
}

func logPaths(env *command.Env) (dir string, paths []string, err error) {
	dir, err = env.Settings.LogDir()
	if err == nil {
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

func listRuns(_ context.Context, env *command.Env, args []string) error {
	if len(args) > 0 {
		return command.UsageError("unexpected argument %q; docagent logs lists the runs, and docagent logs show RUN replays one", args[0])
	}
	dir, paths, err := logPaths(env)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		env.Note("There are no runs from this folder yet; their logs go to %s.", cmp.Or(dir, "--log-dir"))
		return nil
	}
	slices.Reverse(paths)
	runs, failures := summarize(paths)

	out := bufio.NewWriter(env.Stdout)
	const columns = "%-8s  %-11s  %-14s %5v %6v %7s  %s\n"
	width, _ := env.Stdout.Size()
	if env.Stdout.TTY && !env.Settings.Bool("json") {
		fmt.Fprint(out, env.Stdout.Paint(fmt.Sprintf(columns, "RUN", "TIME", "STOP", "CALLS", "TOKENS", "TOOK", "QUESTION"), color.Faint))
	}
	for i, run := range runs {
		id, stop := ui.OneLine(run.ID, 20), ui.OneLine(string(run.Stop), 20)
		switch {
		case failures[i] != nil:
		case env.Settings.Bool("json"):
			_ = ui.WriteJSON(out, run) // Flush reports it
		case env.Stdout.TTY:
			fmt.Fprintf(out, columns, id, run.Time.Local().Format("01-02 15:04"), ui.OneLine(stop, 14), run.Iterations, run.Tokens, ui.Duration(run.DurationMS), ui.OneLine(run.Question, max(width-60, 20)))
		default:
			fmt.Fprintf(out, "%s\t%s\t%s\t%d\t%d\t%s\t%s\n", id, run.Time.Format(time.RFC3339), stop, run.Iterations, run.Tokens, ui.Duration(run.DurationMS), ui.OneLine(run.Question, 1000))
		}
	}
	err = out.Flush()
	for _, failure := range failures { // one bad file does not hide the others
		if failure != nil {
			env.Warn("%v", failure)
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
			failures[i] = err
			if err == nil {
				o := run.Outcome
				runs[i] = runSummary{run.ID, run.Time, run.Question.Text, o.Stop, o.Iterations, o.Usage.Total(), o.DurationMS}
			}
			return nil
		})
	}
	_ = readers.Wait() // each failure is kept beside its run
	return runs, failures
}

func showRun(ctx context.Context, env *command.Env, args []string) error {
	if len(args) > 1 {
		return command.UsageError("logs show takes one run: its id, its file, or last")
	}
	out, err := save.Out(env, args)
	if err != nil {
		return err
	}
	path, err := findRun(env, cmp.Or(strings.Join(args, ""), "last"))
	if err != nil {
		return err
	}
	run, err := runlog.Read(path)
	if err != nil {
		return err
	}
	if out != nil && run.Masking == runlog.MaskingOff && !env.Settings.Masker().KeysOnly {
		return command.UsageError("that run was made with --no-mask, so its report may hold secrets; ask again without it, or pass --no-mask here too")
	}
	r := ask.Answer{
		Outcome: run.Outcome, Question: run.Question.Text, Model: cmp.Or(run.Outcome.AnsweredBy, run.Model), Log: path, Folder: run.Folder, Structured: run.Structured,
		SeveralSources: strings.Contains(run.Source, ", "),
	}
	r.NumberSources()
	switch {
	case !env.Settings.Bool("json"):
		replay(env, run, r)
	case isCheck(r):
		printFindingsJSON(env, r, "", env.Settings.Redactor())
	default:
		printJSON(env, jsonOf(r), env.Settings.Redactor())
	}
	return saveRun(ctx, env, out, run, r)
}

func isCheck(r ask.Answer) bool { return r.Answer == "" && r.Findings != nil }

// replay prints a run's thoughts and answer. Here the thoughts are the result, so all of it goes to stdout.
func replay(env *command.Env, run *runlog.Run, r ask.Answer) {
	out := env.Stdout
	out.Printf("%s %s\n", out.Paint("Question:", color.Bold), ui.Clean(r.Question))
	for _, event := range run.Events {
		out.Printf("%s", ui.Trace(out, event))
	}
	if isCheck(r) {
		printFindings(env, r, "", env.Settings.Redactor())
	}
	printAnswer(env, r, env.Settings.Redactor())
	if r.Error != "" {
		out.Printf("%s %s\n", out.Paint("Stopped ("+ui.Clean(string(r.Stop))+"):", color.FgRed), ui.Clean(r.Error))
	}
	out.Printf("%s", ui.Summary(out, r.Outcome, r.Log))
}

// findRun takes "last", a log's path or name, or the start of an id.
func findRun(env *command.Env, name string) (string, error) {
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && filepath.Ext(name) == ".jsonl" {
		return name, nil
	}
	dir, paths, err := logPaths(env)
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
		return "", command.UsageError("there is no run %q in %s; docagent logs lists them", name, dir)
	case 1:
		return paths[0], nil
	default:
		return "", command.UsageError("%d runs have an id that starts with %s; give more of it", len(paths), name)
	}
}
