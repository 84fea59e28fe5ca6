package cli

import (
	"context"
	"errors"
	"sync"

	"docagent/internal/config"
	"docagent/internal/ui"
	"docagent/internal/words"
	"docagent/localtools"
	"docagent/localtools/source/site"
)

// openDocs opens the sources that the settings name.
func (a *app) openDocs(ctx context.Context) (*localtools.Docs, error) {
	names, err := a.settings.Sources()
	if err != nil {
		return nil, err
	}
	return a.openSources(ctx, localtools.Sources{Names: names})
}

// openToAnswer is openDocs for a question or a search. It keeps to --in, and
// refuses named files of which none can be read.
func (a *app) openToAnswer(ctx context.Context) (*localtools.Docs, error) {
	docs, err := a.openDocs(ctx)
	if err != nil {
		return nil, err
	}
	if in := a.settings.Get(config.In).Text; in != "" {
		in, _ = docs.FromWorkingFolder(in)
		err = docs.Narrow(ctx, in)
	}
	if err == nil {
		err = docs.CheckReadable(ctx)
	}
	if err != nil {
		docs.Close()
		return nil, asUsageIfWrongPath(err)
	}
	return docs, nil
}

// openSources opens what the user typed. A slow first index shows its progress,
// and unreadable files are counted once.
func (a *app) openSources(ctx context.Context, sources localtools.Sources) (*localtools.Docs, error) {
	cache, err := a.settings.CacheDir()
	if err != nil {
		return nil, err
	}
	listSkipped := "docagent list --skipped"
	if a.settings.Get(config.Docs).Origin == config.Flag {
		listSkipped += " with the same -d"
	}
	sources.Exclude = a.settings.Texts(config.Exclude)
	sources.ReadPipe = func(name string) (string, error) { return a.readPipe(ctx, name) }
	progress := ui.NewProgress(a.stderr)
	if err := a.configureSites(&sources.Site, progress); err != nil {
		return nil, err
	}
	var warned sync.Once
	docs, err := localtools.OpenSources(ctx, sources, a.withOCR(localtools.Options{
		CacheDir: cache,
		Mask:     a.settings.Masker(),
		Masked:   func() { a.warnOfMasking(progress.Clear) },
		Progress: func(done, total int) {
			if done >= total {
				progress.Clear()
			} else if !a.quiet {
				progress.Update("Indexing: %d of %d files", done, total)
			}
		},
		Skipped: func(count int) {
			warned.Do(func() { a.warn("%s skipped; %s says why", words.Count(count, "file"), listSkipped) })
		},
	}, progress))
	switch {
	case err == nil:
		return docs, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, site.ErrUnavailable):
		return nil, withStatus(statusUnavailable, err)
	}
	return nil, usageError("%w", err)
}
