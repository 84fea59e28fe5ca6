package source

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// ErrFiltered is the error for a document that a [Filter] leaves out.
var ErrFiltered = errors.New("excluded, or not among the files that were named")

// A Filter says whether a file or folder of a source counts. It is asked about
// a folder before anything inside it. A nil Filter keeps everything.
type Filter func(path string, isDir bool) bool

func (keep Filter) rejects(path string, isDir bool) bool { return keep != nil && !keep(path, isDir) }

// Admits asks about a file and about each folder above it.
func (keep Filter) Admits(file string) bool { return keep.admits(file, false) }

func (keep Filter) admits(file string, isDir bool) bool {
	if keep == nil {
		return true
	}
	for i := range len(file) {
		if file[i] == '/' && i > 0 && !keep(file[:i], true) {
			return false
		}
	}
	return keep(file, isDir)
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

// Selecting keeps the member of an archive or the folder called name, and whatever name matches as a glob.
func Selecting(name string) Filter {
	name = norm.NFC.String(name) // as the names of members are
	matching, err := Matching(name)
	return func(path string, isDir bool) bool {
		return strings.HasPrefix(path+"/", name+"/") || isDir && strings.HasPrefix(name, path+"/") || err == nil && matching(path, isDir)
	}
}

// IsGlob reports whether name has a wildcard.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?[{") }

// SplitGlob returns the folder that a glob starts in, with which the paths of its files begin, and the rest.
func SplitGlob(name string) (folder, glob string) {
	return doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(name)))
}

// Matching keeps the files that match glob, and those inside a folder that does.
func Matching(glob string) (Filter, error) {
	glob = fold(glob)
	if !doublestar.ValidatePattern(glob) {
		return nil, errPattern
	}
	steps, inside := strings.Split(glob, "/"), glob+"/**/*"
	return func(path string, isDir bool) bool {
		path = fold(path)
		if isDir {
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
