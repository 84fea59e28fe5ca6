package cli

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"docagent/agent"
	"docagent/internal/config"
	"docagent/internal/passage"
	"docagent/localtools"
)

// A document is one file, or some lines of it, among open sources.
type document struct {
	*localtools.Docs
	path     string
	from, to int
}

// openDocument finds what any command has printed as a document's place. With
// no source named by a flag, that may be any file. The caller closes the result.
func (a *app) openDocument(ctx context.Context, typed string) (d document, err error) {
	listNumber := regexp.MustCompile(`^(\[\d+\]|-) `)
	if address := listNumber.ReplaceAllString(typed, ""); passage.IsURL(address) {
		return a.openWebPage(ctx, address)
	}
	names, noSources := a.settings.Sources()
	inFolder := func(path string) bool {
		return noSources == nil && filepath.IsLocal(path) && slices.ContainsFunc(names, func(dir string) bool { return exists(filepath.Join(dir, path)) })
	}
	// A name may itself end like a range, as "standup 10:30" does.
	d.path, d.from = typed, 1
	if !exists(typed) && !inFolder(typed) {
		if d.path, d.from, d.to, err = parseLocation(listNumber.ReplaceAllString(typed, "")); err != nil {
			return d, err
		}
	}

	if own := a.ownSource(d.path); own != "" && a.settings.Get(config.Docs).Origin != config.Flag {
		// A source list starts from the working folder and gives lines. A listing does neither.
		ambiguous, fromSourceList := inFolder(d.path), d.path != typed
		if ambiguous && !sameFile(d.path, filepath.Join(names[0], d.path)) {
			shown, other := filepath.Join(names[0], d.path), "-d . "+d.path
			if fromSourceList {
				shown, other = "./"+d.path, shown
			}
			a.warn("two files have that path, and this is %s; for the other, give %s", shown, other)
		}
		if !ambiguous || fromSourceList {
			names, noSources = []string{own}, nil
		}
	} else if noSources != nil && !a.settings.Get(config.Docs).IsSet() {
		names, noSources = []string{d.path}, nil // which fails, and names the nearest file
	}
	if noSources != nil {
		return d, noSources
	}
	if d.Docs, err = a.openSources(ctx, localtools.Sources{Names: names}); err == nil {
		d.path, _ = d.FromWorkingFolder(d.path)
	}
	return d, err
}

// ownSource returns the source that is just the document at path, if there is one.
func (a *app) ownSource(path string) string {
	switch {
	case kindOf(path) == "file", localtools.IsInArchive(path):
		return path
	case strings.HasPrefix(path+"/", agent.PipedName+"/") && a.stdinIsOurs(): // the document, or a member of a piped archive
		return localtools.Stdin
	}
	return ""
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
