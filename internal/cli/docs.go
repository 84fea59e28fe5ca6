package cli

import (
	"os"
	"path/filepath"
	"sync"

	"docagent/internal/config"
	"docagent/internal/ui"
	"docagent/internal/words"
	"docagent/localtools"
)

// openDocs opens the folder that the settings name, and returns it as the user wrote it.
func (a *app) openDocs() (docs *localtools.Docs, dir string, err error) {
	if dir, err = a.settings.DocsDir(); err == nil {
		docs, err = a.openFolder(dir)
	}
	return docs, dir, err
}

// openFolder opens what [config.Settings.DocsDir] returned. A slow first index shows its
// progress, and unreadable files are counted once.
func (a *app) openFolder(dir string) (*localtools.Docs, error) {
	cache, err := a.settings.CacheDir()
	if err != nil {
		return nil, err
	}
	listSkipped := "docagent list --skipped"
	if a.settings.Get(config.Docs).Origin == config.Flag {
		listSkipped += " with the same -d"
	}
	progress := ui.NewProgress(a.stderr)
	var warned sync.Once
	docs, err := localtools.Open(dir, localtools.Options{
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
	})
	if err != nil {
		return nil, usageError("%w", err)
	}
	return docs, nil
}

// inFolder spells a typed path relative to the documents' folder dir, and says
// whether anything is there. Source lists and a shell's completion give paths
// from the working folder, so that is the second place to look.
func inFolder(dir, typed string) (path string, exists bool) {
	if _, err := os.Lstat(filepath.Join(dir, typed)); err == nil && filepath.IsLocal(typed) {
		return typed, true
	}
	if _, err := os.Lstat(typed); err != nil {
		return typed, false
	}
	// Should Abs fail, Rel does too.
	base, _ := filepath.Abs(dir)
	target, _ := filepath.Abs(typed)
	if path, err := filepath.Rel(base, target); err == nil && filepath.IsLocal(path) {
		return path, true
	}
	return typed, true
}
