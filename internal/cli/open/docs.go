// Package open turns the settings and a command's arguments into open documents and servers.
package open

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"docagent/internal/cli/command"
	"docagent/internal/config"
	"docagent/internal/format"
	"docagent/internal/ui"
	"docagent/internal/words"
	"docagent/localtools"
	"docagent/localtools/source/site"
)

// Docs opens the sources that the settings name.
func Docs(ctx context.Context, env *command.Env) (*localtools.Docs, error) {
	names, err := env.Settings.Sources()
	if err != nil {
		return nil, err
	}
	return Sources(ctx, env, localtools.Sources{Names: names})
}

// DocsToSearch is [Docs] for a question or a search. It keeps to --in, --page and
// --section, and refuses named files of which none can be read.
func DocsToSearch(ctx context.Context, env *command.Env) (*localtools.Docs, error) {
	return docsToSearch(ctx, env, false)
}

// docsToAsk is [DocsToSearch] for a model, which may be able to look at a file that has no text.
func docsToAsk(ctx context.Context, env *command.Env) (*localtools.Docs, error) {
	vision, _ := env.Settings.Vision() // the asker meets any error again
	return docsToSearch(ctx, env, vision.OffBy == "" && !env.Settings.Bool("offline"))
}

func docsToSearch(ctx context.Context, env *command.Env, forViewing bool) (*localtools.Docs, error) {
	part, err := Selection(env)
	if err != nil {
		return nil, err
	}
	names, err := env.Settings.Sources()
	if err != nil {
		return nil, err
	}
	docs, err := sourcesWithin(ctx, env, localtools.Sources{Names: names, ForViewing: forViewing}, env.Settings.Get(config.In).Text, part)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(useMeaning(env, docs, false), docs.CheckReadable(ctx)); err != nil {
		docs.Close()
		return nil, command.AsUsageIfWrongPath(err)
	}
	return docs, nil
}

// Sources opens what the user typed, which may be some lines of a file, and keeps to --since and --until.
func Sources(ctx context.Context, env *command.Env, sources localtools.Sources) (*localtools.Docs, error) {
	return sourcesWithin(ctx, env, sources, "", localtools.Selection{})
}

func sourcesWithin(ctx context.Context, env *command.Env, sources localtools.Sources, in string, part localtools.Selection) (_ *localtools.Docs, err error) {
	scope := localtools.Scope{Part: part}
	if scope.Period, err = period(env); err != nil {
		return nil, err
	}
	if sources.Names, scope.Lines, err = splitAllLines(sources.Names); err != nil {
		return nil, err
	}
	sources.Names = withoutReports(env, sources.Names)
	sources.Exclude = env.Settings.Texts(config.Exclude)
	sources.Warn = func(err error) { env.Warn("--exclude %v", err) }
	docs, err := sourcesAsNamed(ctx, env, sources)
	if err != nil {
		return nil, err
	}
	err = keepTo(ctx, docs, in, scope)
	if err == nil && !sources.Background { // a server's documents may be yet to come
		err = checkScope(ctx, env, docs)
	}
	if err != nil {
		docs.Close()
		return nil, command.AsUsageIfWrongPath(err)
	}
	return docs, nil
}

// withoutReports leaves out our own reports unless nothing else is named. A shell's *.md
// names them too, and what a model wrote in one is no evidence.
func withoutReports(env *command.Env, names []string) []string {
	others := slices.DeleteFunc(slices.Clone(names), format.IsReportAt)
	if len(others) == 0 {
		return names
	}
	if count := len(names) - len(others); count > 0 {
		env.Warn("left out %s that docagent wrote; to read one, name it alone", words.Count(count, "report"))
	}
	return others
}

// sourcesAsNamed shows the progress of a slow first index, and counts unreadable files once.
func sourcesAsNamed(ctx context.Context, env *command.Env, sources localtools.Sources) (*localtools.Docs, error) {
	cache, err := env.Settings.CacheDir()
	if err != nil {
		return nil, err
	}
	listSkipped := "docagent list --skipped"
	if env.Settings.Get(config.Docs).Origin == config.Flag {
		listSkipped += " with the same sources"
	}
	sources.ReadPipe = func(name string) (string, error) { return env.ReadPipe(ctx, name) }
	progress := ui.NewProgress(env.Stderr)
	if err := configureSites(env, &sources.Site, progress); err != nil {
		return nil, err
	}
	var warned sync.Once
	docs, err := localtools.OpenSources(ctx, sources, withOCR(env, localtools.Options{
		CacheDir: cache,
		Mask:     env.Settings.Masker(),
		Masked:   env.Masking.Happened,
		Progress: counter(env, progress, "Indexing: %d of %d files"),
		Skipped: func(count int) {
			warned.Do(func() {
				env.Warn("%s skipped, in whole or in part; %s says why", words.Count(count, "file"), listSkipped)
			})
		},
	}, progress))
	switch {
	case err == nil:
		return docs, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, site.ErrUnavailable):
		return nil, command.WithStatus(command.StatusUnavailable, err)
	}
	return nil, command.UsageError("%w", err)
}

// counter returns a function that shows how much of a job is done, until all of it is.
func counter(env *command.Env, progress *ui.Progress, format string) func(done, total int) {
	return func(done, total int) {
		if done >= total {
			progress.Clear()
		} else if !env.Quiet() {
			progress.Update(format, done, total)
		}
	}
}
