package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(content), 0o600))
}

func open(t *testing.T, dir string) *Folder {
	t.Helper()
	f, err := OpenFolder(dir)
	check(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

func listing(t *testing.T, f *Folder) (lines []string) {
	t.Helper()
	files, err := f.Walk(t.Context())
	check(t, err)
	for _, file := range files {
		lines = append(lines, strings.TrimSuffix(file.Path+": "+file.Skipped, ": "))
	}
	return lines
}

func read(f *Folder, name string) (string, error) {
	file, err := f.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	return string(content), err
}

func TestWalkAndOpenAgree(t *testing.T) {
	type ignoreFiles = map[string]string
	for name, test := range map[string]struct {
		ignore        ignoreFiles
		shown, hidden string
	}{
		"names": {nil,
			"a.md a/b.md docagent-notes.md id_rsa.pub id_rsa_howto.md keys.key/a.md",
			".env .git/config a/.secret logs/docagent-1-a.jsonl ~$report.docx"},
		"patterns": {ignoreFiles{"": "# note\n*.log\n!keep.log\nbuild/\n/top\ndoc/*.txt\n**/a/b\n[!x]y\n{c,d}\n\\#hash\nspace  \n["},
			"keep.log sub/build sub/top doc/deep/a.txt sub/doc/a.txt xy c",
			"a.log sub/a.log build/keep.log top doc/a.txt a/x/a/b zy {c,d} #hash space"},
		"nested": {ignoreFiles{"": "*.tmp", "a/": "!kept.tmp\n/only", "b/": "*"},
			"a/kept.tmp a/deep/only c/only only",
			"kept.tmp a/other.tmp a/only b/x c/kept.tmp"},
		"allow list": {ignoreFiles{"": "*\n!*/\n!*.md"}, "a/b/c.md", "a/secret.txt"},
		"contents":   {ignoreFiles{"": "data/**\n!data/README"}, "data/README", "data/rows data/a/README"},
		"Windows":    {ignoreFiles{"": "\ufeffa\r\nb\r\n", "sub/": "\xff\xfec\x00\r\x00\n\x00"}, "c", "a b sub/c"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, shown, hidden := t.TempDir(), strings.Fields(test.shown), strings.Fields(test.hidden)
			for subfolder, rules := range test.ignore {
				write(t, dir, subfolder+ignoreFile, rules)
			}
			for _, name := range slices.Concat(shown, hidden) {
				write(t, dir, name, name)
			}
			f := open(t, dir)
			slices.Sort(shown)
			if diff := cmp.Diff(shown, listing(t, f)); diff != "" {
				t.Error(diff)
			}
			for _, name := range shown {
				if content, err := read(f, name); content != name {
					t.Errorf("%s: %q, %v", name, content, err)
				}
			}
			for _, name := range hidden {
				if _, err := read(f, name); !errors.Is(err, ErrExcluded) {
					t.Errorf("%s: %v", name, err)
				}
			}
		})
	}
}

func TestKeysAreListedAsSkipped(t *testing.T) {
	dir, keys := t.TempDir(), strings.Fields("a/id_ed25519_work id_rsa site.PEM tls.key")
	write(t, dir, ignoreFile, "ignored.pem")
	for _, name := range append([]string{"ignored.pem", ".hidden.pem"}, keys...) {
		write(t, dir, name, name)
	}
	f := open(t, dir)
	var want []string
	for _, name := range keys {
		want = append(want, name+": "+errPrivateKey.Error())
		if _, err := read(f, name); !errors.Is(err, ErrExcluded) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if diff := cmp.Diff(want, listing(t, f)); diff != "" {
		t.Error(diff)
	}
}

func TestPaths(t *testing.T) {
	outer := t.TempDir()
	write(t, outer, "secret", "")
	write(t, outer, "docs-private/secret", "")
	write(t, outer, "docs/.env", "")
	write(t, outer, "docs/sub/a.md", "")
	f := open(t, filepath.Join(outer, "docs"))
	for name, want := range map[string]error{
		"./sub//a.md":                      nil,
		filepath.Join(f.Dir(), "sub/a.md"): nil,
		"../secret":                        ErrOutside,
		"sub/../../secret":                 ErrOutside,
		filepath.Join(outer, "secret"):     ErrOutside,
		f.Dir() + "-private/secret":        ErrOutside,
		"sub/../.env":                      ErrExcluded,
		"sub":                              errIsFolder,
		"":                                 errIsFolder,
		"sub/a.md/b":                       fs.ErrNotExist,
	} {
		if _, err := read(f, name); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", name, err, want)
		}
	}
}

func TestNewIgnoreRulesApplyAtOnce(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.md", "")
	write(t, dir, ignoreFile, "b")
	f := open(t, dir)
	_, err := read(f, "a.md")
	check(t, err)
	write(t, dir, ignoreFile, "a.md")
	if _, err := read(f, "a.md"); !errors.Is(err, ErrExcluded) || listing(t, f) != nil {
		t.Errorf("still shown: %v", err)
	}
}

func TestUnreadableRulesHideTheFolder(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "sub/a.md", "")
	write(t, dir, "sub/"+ignoreFile, strings.Repeat("a", maxIgnoreBytes+1))
	f := open(t, dir)
	if diff := cmp.Diff([]string{"sub: unreadable folder: cannot read sub/.gitignore: larger than 4 MB"}, listing(t, f)); diff != "" {
		t.Error(diff)
	}
	if _, err := read(f, "sub/a.md"); err == nil {
		t.Error("it was read")
	}
}

func TestLargeFolderIsCompleteAndSorted(t *testing.T) {
	dir := t.TempDir()
	var want []string
	for i := range namesPerTask + 50 {
		want = append(want, fmt.Sprintf("%d.md", i))
		if i%7 == 0 {
			want = append(want, fmt.Sprintf("%d/deep/a.md", i))
		}
	}
	for _, name := range want {
		write(t, dir, name, "")
	}
	slices.Sort(want)
	if diff := cmp.Diff(want, listing(t, open(t, dir))); diff != "" {
		t.Error(diff)
	}
}
