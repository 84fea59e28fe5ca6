package source

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ErrFiltered is the error for a document that a [Filter] leaves out.
var ErrFiltered = errors.New("excluded, or not among the files that were named")

// A Filter says whether a file or folder of a source counts. It is asked about
// a folder before anything inside it. A nil Filter keeps everything.
type Filter func(path string, isDir bool) bool

func (keep Filter) rejects(path string, isDir bool) bool { return keep != nil && !keep(path, isDir) }

// Admits asks about a file and about each folder above it.
func (keep Filter) Admits(file string) bool {
	if keep == nil {
		return true
	}
	for i := range len(file) {
		if file[i] == '/' && i > 0 && !keep(file[:i], true) {
			return false
		}
	}
	return keep(file, false)
}

// And keeps what both filters keep.
func (keep Filter) And(other Filter) Filter {
	switch {
	case keep == nil:
		return other
	case other == nil:
		return keep
	}
	return func(path string, isDir bool) bool { return keep(path, isDir) && other(path, isDir) }
}

// Selecting keeps the file or folder called name, and whatever name matches as a glob.
func Selecting(name string) Filter {
	matching, err := Matching(name)
	return func(path string, isDir bool) bool {
		return strings.HasPrefix(path+"/", name+"/") || isDir && strings.HasPrefix(name, path+"/") || err == nil && matching(path, isDir)
	}
}

// IsGlob reports whether name has a wildcard.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?[{") }

// Matching keeps the files that match glob, and those inside a folder that does.
func Matching(glob string) (Filter, error) {
	if glob = fold(glob); !doublestar.ValidatePattern(glob) {
		return nil, errPattern
	}
	steps, inside := strings.Split(glob, "/"), glob+"/**/*"
	return func(path string, isDir bool) bool {
		if path = fold(path); isDir {
			return mayLeadTo(steps, path)
		}
		return doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(inside, path)
	}, nil
}

var errPattern = errors.New("a bracket or brace in the pattern is not closed")

// mayLeadTo keeps *.md from walking every folder below.
func mayLeadTo(steps []string, dir string) bool {
	for i, name := range strings.Split(dir, "/") {
		// A step with half a pair of braces is one of {a/b,c}.
		if i == len(steps) || steps[i] == "**" || !doublestar.ValidatePattern(steps[i]) {
			return true
		}
		if !doublestar.MatchUnvalidated(steps[i], name) {
			return false
		}
	}
	return true
}

// Exclusions are patterns for what to leave out. One without a slash matches a
// name at any depth, and one that ends in a slash matches only folders.
type Exclusions []exclusion

type exclusion struct {
	glob              string
	anchored, dirOnly bool
}

// ParseExclusions checks patterns.
func ParseExclusions(patterns []string) (Exclusions, error) {
	var parsed Exclusions
	for _, pattern := range patterns {
		glob, dirOnly := strings.CutSuffix(filepath.ToSlash(pattern), "/")
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("cannot exclude %s: %w", pattern, errPattern)
		}
		parsed = append(parsed, exclusion{fold(path.Clean(glob)), strings.Contains(glob, "/"), dirOnly})
	}
	return parsed, nil
}

// Filter is for a source whose paths the user would type after prefix. A
// pattern with a slash may start from the source or from the working folder.
func (exclusions Exclusions) Filter(prefix string) Filter {
	if len(exclusions) == 0 {
		return nil
	}
	prefix = fold(prefix)
	return func(file string, isDir bool) bool {
		file = fold(file)
		for _, e := range exclusions {
			matches := func(subject string) bool { return doublestar.MatchUnvalidated(e.glob, subject) }
			switch {
			case e.dirOnly && !isDir:
			case e.anchored && (matches(file) || matches("/"+file) || matches(prefix+file)), !e.anchored && matches(path.Base(file)):
				return false
			}
		}
		return true
	}
}
