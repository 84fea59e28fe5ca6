package open

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"docagent/agent"
	"docagent/internal/cli/command"
	"docagent/internal/config"
	"docagent/internal/passage"
	"docagent/internal/ui"
	"docagent/localtools"
)

// A Part is one file, or some lines of it, among open sources.
type Part struct {
	*localtools.Docs
	Path     string
	From, To int
}

// Document finds what any command has printed as a document's place. With
// no source named by a flag, that may be any file. The caller closes the result.
func Document(ctx context.Context, env *command.Env, typed string) (d Part, err error) {
	listNumber := regexp.MustCompile(`^(\[\d+\]|-) `)
	if address := listNumber.ReplaceAllString(typed, ""); passage.IsURL(address) {
		return webPage(ctx, env, address)
	}
	names, noSources := env.Settings.Sources()
	inFolder := func(path string) bool {
		return noSources == nil && filepath.IsLocal(path) && slices.ContainsFunc(names, func(dir string) bool { return Exists(filepath.Join(dir, path)) })
	}
	// A name may itself end like a range, as "standup 10:30" does.
	d.Path, d.From = typed, 1
	if !Exists(typed) && !inFolder(typed) {
		if d.Path, d.From, d.To, err = parseLocation(listNumber.ReplaceAllString(typed, "")); err != nil {
			return d, err
		}
	}

	own := ownSource(env, d.Path)
	if own != "" && env.Settings.Get(config.Docs).Origin != config.Flag {
		// A source list starts from the working folder and gives lines. A listing does neither.
		ambiguous, fromSourceList := inFolder(d.Path), d.Path != typed
		if ambiguous && !sameFile(d.Path, filepath.Join(names[0], d.Path)) {
			shown, other := filepath.Join(names[0], d.Path), "-d . "+d.Path
			if fromSourceList {
				shown, other = "./"+d.Path, shown
			}
			env.Warn("two files have that path, and this is %s; for the other, give %s", shown, other)
		}
		if !ambiguous || fromSourceList {
			names, noSources = []string{own}, nil
		}
	} else if noSources != nil && !env.Settings.Get(config.Docs).IsSet() {
		names, noSources = []string{d.Path}, nil // which fails, and names the nearest file
	}
	if noSources != nil {
		return d, noSources
	}
	d.Docs, err = Sources(ctx, env, localtools.Sources{Names: names})
	if err == nil {
		d.Path, _ = d.FromWorkingFolder(d.Path)
	}
	return d, err
}

// ownSource returns the source that is just the document at path, if there is one.
func ownSource(env *command.Env, path string) string {
	switch {
	case IsFile(path), localtools.IsInArchive(path):
		return path
	case strings.HasPrefix(path+"/", agent.PipedName+"/") && env.StdinIsOurs(): // the document, or a member of a piped archive
		return localtools.Stdin
	}
	return ""
}

// parseLocation splits PATH:FROM-TO, PATH:LINE, PATH:FROM- or PATH:-TO, and drops
// the " (page 3)" of a source list. A to of 0 means the end. Anything else after
// a colon is part of the path.
func parseLocation(location string) (path string, from, to int, err error) {
	colon := strings.LastIndexByte(location, ':')
	lines := strings.TrimSuffix(strings.TrimSuffix(location[colon+1:], " "+ui.OCRLabel), " "+passage.PictureLabel)
	lines, _, _ = strings.Cut(lines, " (page ")
	if colon < 0 || lines == "" || strings.Trim(lines, "0123456789-") != "" {
		return location, 1, 0, nil
	}
	first, last, isRange := strings.Cut(lines, "-")
	if !isRange {
		last = first
	}
	from, err = strconv.Atoi(cmp.Or(first, "1"))
	if err == nil && last != "" {
		to, err = strconv.Atoi(last)
	}
	if err != nil || from < 1 || last != "" && to < from {
		return "", 0, 0, command.UsageError("%s is no range of lines; write it as 10-20, counting from 1", lines)
	}
	return location[:colon], from, to, nil
}
