package source

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRulesFromAboveTheFolder(t *testing.T) {
	type files = map[string]string
	for name, test := range map[string]struct {
		files                 files
		folder, shown, hidden string
	}{
		"the root's rules": {files{".git/HEAD": "", ".gitignore": "docs/private/\n/top.md\n[[:digit:]]*"},
			"docs", "a.md top.md sub/private/a.md", "private/pay.md 1.md sub/2.md"},
		"every folder between": {files{".git/HEAD": "", ".gitignore": "*.tmp", "a/.gitignore": "!kept.tmp\n/b/c", "a/b/.gitignore": "!own.tmp"},
			"a/b", "kept.tmp own.tmp", "other.tmp c"},
		"info/exclude": {files{".git/info/exclude": "draft*", ".gitignore": "!draft2"}, ".", "draft2", "draft1"},
		"a worktree": {files{"tree/.git": "gitdir: ../main/.git/worktrees/tree\n", "main/.git/worktrees/tree/commondir": "../..\n", "main/.git/info/exclude": "/docs/mine"},
			"tree/docs", "a.md", "mine"},
		"a repository inside":  {files{"sub/.git/info/exclude": "/mine", "module/.git": "gitdir: elsewhere"}, ".", "mine module/mine", "sub/mine"},
		"above the repository": {files{".gitignore": "*.md", "repo/.git/HEAD": ""}, "repo/docs", "a.md", ""},
		"no repository":        {files{".gitignore": "*.md"}, "docs", "a.md", ""},
		"a hidden folder that is named": {files{".git/HEAD": "", ".gitignore": "build/\n*.secret"},
			"build/[docs]", "a.md sub/a.md", "a.secret build/a.md"},
		"a home folder in git": {files{".git/HEAD": "", ".gitignore": "*\n!.bashrc", "notes/.gitignore": "mine"}, "notes", "a.md sub/a.md", "mine"},
		"included again":       {files{".git/HEAD": "", ".gitignore": "out/", "docs/.gitignore": "!out/"}, "docs", "out/a.md", ""},
	} {
		t.Run(name, func(t *testing.T) {
			outer, shown, hidden := t.TempDir(), strings.Fields(test.shown), strings.Fields(test.hidden)
			dir := filepath.Join(outer, test.folder)
			for name, content := range test.files {
				write(t, outer, name, content)
			}
			for _, name := range slices.Concat(shown, hidden) {
				write(t, dir, name, name)
			}
			f := open(t, dir)
			slices.Sort(shown)
			if diff := cmp.Diff(shown, listing(t, f)); diff != "" {
				t.Error(diff)
			}
			for _, name := range slices.Concat(shown, hidden) {
				if _, err := read(f, name); errors.Is(err, ErrExcluded) != slices.Contains(hidden, name) {
					t.Errorf("opening %s: %v", name, err)
				}
			}
		})
	}
}

func TestNewRulesAboveApplyAtOnce(t *testing.T) {
	outer := t.TempDir()
	for name, content := range map[string]string{".git/HEAD": "", "docs/.gitignore": "b.md", "docs/a.md": ""} {
		write(t, outer, name, content)
	}
	f := open(t, filepath.Join(outer, "docs"))
	_, err := read(f, "a.md")
	check(t, err)
	write(t, outer, ignoreFile, "a.md")
	if _, err := read(f, "a.md"); !errors.Is(err, ErrExcluded) || listing(t, f) != nil {
		t.Errorf("still shown: %v", err)
	}
}
