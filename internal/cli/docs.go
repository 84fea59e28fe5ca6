package cli

import (
	"sync"

	"github.com/urfave/cli/v2"

	"docagent/internal/ui"
	"docagent/localtools"
)

// openDocs opens the folder that the settings name. A slow first index shows
// its progress, and unreadable files are counted once.
func (a *app) openDocs(c *cli.Context) (*localtools.Docs, error) {
	dir, err := a.docsDir(c)
	if err != nil {
		return nil, err
	}
	cache, err := a.cacheDir()
	if err != nil {
		return nil, err
	}
	listSkipped := "docagent list --skipped"
	if c.IsSet("docs") {
		listSkipped += " with the same -d"
	}
	progress := ui.NewProgress(a.stderr)
	var warned sync.Once
	docs, err := localtools.Open(dir, localtools.Options{
		CacheDir: cache,
		Progress: func(done, total int) {
			if done >= total {
				progress.Clear()
			} else if !a.quiet {
				progress.Update("Indexing: %d of %d files", done, total)
			}
		},
		Skipped: func(count int) {
			warned.Do(func() { a.warn("%s skipped; %s says why", ui.Count(count, "file"), listSkipped) })
		},
	})
	if err != nil {
		return nil, usageError("%w", err)
	}
	return docs, nil
}
