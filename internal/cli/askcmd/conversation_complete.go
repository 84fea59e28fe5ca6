package askcmd

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"docagent/internal/cli/open"
	"docagent/internal/ui"
	"docagent/localtools/source"
)

// completions returns the lines that a begun command can become.
func completions(line string) (lines []string) {
	word, begun, hasArgument := strings.Cut(line, " ")
	for _, c := range slashCommands {
		switch {
		case !hasArgument && word != "" && strings.HasPrefix(c.name, word):
			lines = append(lines, strings.TrimRightFunc(c.name+c.argument, unicode.IsUpper))
		case word == c.name && c.takesPath:
			for _, path := range pathsStartingWith(begun) {
				lines = append(lines, word+" "+path)
			}
		}
	}
	return lines
}

// pathsStartingWith ends each folder with a slash, and leaves out hidden names until their dot is typed.
func pathsStartingWith(begun string) (paths []string) {
	dir, start := filepath.Split(begun)
	folder := source.ExpandHome(cmp.Or(dir, "."))
	entries, _ := os.ReadDir(folder) // a missing folder has none
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
		name := entry.Name()
		return !strings.HasPrefix(name, start) || start == "" && name[0] == '.' || ui.Path(name) != name
	})
	for _, entry := range entries {
		path := dir + entry.Name()
		if open.IsFolder(filepath.Join(folder, entry.Name())) {
			path += "/"
		}
		paths = append(paths, path)
	}
	return paths
}
