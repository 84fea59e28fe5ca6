//go:build interop

package source

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestInteropIgnoresWhatGitIgnores(t *testing.T) {
	repo := t.TempDir()
	git := func(stdin string, args ...string) []string {
		command := exec.Command("git", append([]string{"-C", repo, "-c", "core.excludesFile=" + os.DevNull}, args...)...)
		command.Stdin = strings.NewReader(stdin)
		out, err := command.Output()
		if err != nil && command.ProcessState.ExitCode() != 1 { // 1: nothing is ignored
			t.Fatal(err)
		}
		return strings.Split(string(out), "\x00")
	}
	git("", "init", "-q")
	paths := []string{"docs"}
	for _, dir := range []string{"docs/", "docs/a/", "docs/a/b/", "docs/b/", "docs/b/docs/"} {
		for _, name := range []string{"1.md", "x.md", "x.log", "a b", "{c}", "#d", "é"} {
			write(t, repo, dir+name, "")
			paths = append(paths, dir+name)
		}
	}
	parts := []string{"*", "**", "docs", "a", "b", "*.md", "x.*", "[[:digit:]]*", "[!x]*", "?", `a\ b`, "{c}", `\#d`, "é", "[a-b]"}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	f := open(t, filepath.Join(repo, "docs"))
	for range 300 {
		var all []string
		for _, file := range []string{".git/info/exclude", ".gitignore", "docs/.gitignore", "docs/a/.gitignore"} {
			rules := ""
			for range random.IntN(4) {
				rules += pick("", "", "!") + pick("", "", "/", pick(parts...)+"/") + pick(parts...) + pick("", "", "/", " ") + "\n"
			}
			write(t, repo, file, rules)
			all = append(all, rules)
		}
		ignored := git(strings.Join(paths, "\x00"), "check-ignore", "-z", "--stdin")
		if slices.Contains(ignored, "docs") {
			continue // a named folder is read all the same
		}
		var want []string
		for _, path := range paths[1:] {
			name := strings.TrimPrefix(path, "docs/")
			if !slices.Contains(ignored, path) {
				want = append(want, name)
			}
			if _, err := read(f, name); (err != nil) != slices.Contains(ignored, path) {
				t.Fatalf("rules %q: opening %s: %v", all, name, err)
			}
		}
		slices.Sort(want)
		if diff := cmp.Diff(want, listing(t, f)); diff != "" {
			t.Fatalf("rules %q:\n%s", all, diff)
		}
	}
}
