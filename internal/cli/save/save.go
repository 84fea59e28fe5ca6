// Package save is the --out flag, by which a command also writes its result as a report.
package save

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"docagent/internal/cli/command"
	"docagent/internal/cli/open"
	"docagent/internal/config"
	"docagent/internal/report"
	"docagent/internal/ui"
	"docagent/localtools/source"
)

// Flag is --out.
func Flag() cli.Flag {
	return &cli.StringFlag{Name: "out", Usage: "also write the result with its evidence to `FILE`, .html or .md", TakesFile: true}
}

// Out returns the file that --out names, or nil. A command calls it before its work, so that none is done in vain.
func Out(env *command.Env, args []string) (*report.File, error) {
	if !env.Settings.Get("out").IsSet() {
		return nil, nil
	}
	return As(env, env.Settings.Get("out").Text, args...)
}

// As checks a name for a report, which may be that of no argument, source or stream of the command.
func As(env *command.Env, name string, args ...string) (*report.File, error) {
	inputs := slices.Concat(args, env.Settings.Texts(config.Docs), []string{env.Settings.Get("schema").Text, "/dev/stdin", "/dev/stdout", "/dev/stderr"})
	for i, input := range inputs {
		inputs[i] = open.FileOf(input)
	}
	file, err := report.NewFile(source.ExpandHome(name), inputs)
	if err != nil {
		return nil, command.UsageError("cannot write the report %q: %w", name, err)
	}
	return file, nil
}

// Write writes a report if one is wanted, and returns the command's error: runErr, unless
// the writing fails. After Ctrl-C it leaves the file as it was.
func Write(ctx context.Context, env *command.Env, file *report.File, result report.Result, options report.Options, runErr error) error {
	if file == nil || ctx.Err() != nil {
		return runErr
	}
	if options.Time.IsZero() {
		options.Time = time.Now()
	}
	if err := file.Write(ctx, result, options); err != nil {
		env.Report(runErr)
		return fmt.Errorf("cannot write the report %q: %w", file.Name, err)
	}
	env.Note("The report is in %s.", ui.Path(file.Name))
	return runErr
}
