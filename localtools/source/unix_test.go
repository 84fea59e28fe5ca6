//go:build linux || darwin

package source

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLinksAndSpecialFiles(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "docs")
	write(t, outer, "secret", "")
	for _, name := range []string{".env", "ignored", "sub/a.md", "sub/ignored-here", "two\nlines"} {
		write(t, dir, name, "text")
	}
	write(t, dir, ignoreFile, "ignored\nsub/ignored-here\nignored-link")
	check(t, syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o600))
	check(t, syscall.Mkfifo(filepath.Join(dir, "sub", ignoreFile), 0o600))
	for link, target := range map[string]string{
		"good": "sub/a.md", "absolute": filepath.Join(dir, "sub/a.md"), "alias": "sub", "ignored-link": "sub/a.md",
		"out": "../secret", "up": "..", "env": ".env", "chain": "env", "to-ignored": "ignored", "loop": "loop",
	} {
		check(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	f := open(t, dir)

	want := []string{
		"absolute",
		"chain: link to something hidden, ignored or a private key",
		"env: link to something hidden, ignored or a private key",
		"fifo: not a regular file",
		"good",
		"loop: broken link",
		"out: link to something outside the folder",
		"sub/a.md",
		"to-ignored: link to something hidden, ignored or a private key",
		"two\nlines: control characters in its name",
		"up: link to something outside the folder",
	}
	if diff := cmp.Diff(want, listing(t, f)); diff != "" {
		t.Error(diff)
	}
	for name, want := range map[string]error{
		"good": nil, "absolute": nil, "alias/a.md": nil,
		"out": ErrOutside, "up/secret": ErrOutside,
		"chain": ErrExcluded, "to-ignored": ErrExcluded, "ignored-link": ErrExcluded, "alias/ignored-here": ErrExcluded, "up/docs/.env": ErrExcluded,
		"fifo": errNotRegular,
	} {
		if _, err := read(f, name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestBatchChecksAFileThatChangedSinceTheWalk(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, ".env", "text")
	write(t, dir, "a.md", "text")
	f := open(t, dir)
	files, err := f.Walk(t.Context())
	check(t, err)
	batch := f.Batch()
	defer batch.Close()
	file, err := batch.Open(files[0])
	check(t, err)
	check(t, errors.Join(file.Close(), os.Remove(filepath.Join(dir, "a.md")), os.Symlink(".env", filepath.Join(dir, "a.md"))))
	if _, err := batch.Open(files[0]); !errors.Is(err, ErrExcluded) {
		t.Errorf("got %v", err)
	}
}

// Cached text is found by the key, and files of credentials are known by it.
func TestAListedFileHasTheKeyThatOpenGivesIt(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.md", "text")
	write(t, dir, "sub/deep/b.md", "text")
	check(t, os.Symlink("b.md", filepath.Join(dir, "sub", "deep", "link.md")))
	mount := Mount{Source: open(t, dir)}
	files, err := mount.Walk(t.Context())
	check(t, err)
	if len(files) != 3 {
		t.Fatalf("found %v", files)
	}
	for _, listed := range files {
		got, err := mount.OpenListed(listed)
		check(t, err)
		want, err := mount.Open(listed.Path)
		check(t, errors.Join(err, got.Close()))
		check(t, want.Close())
		if got.Key != want.Key {
			t.Errorf("got %q, want %q", got.Key, want.Key)
		}
	}
}

func TestStampSeesAReplacementOfTheSameSizeAndTime(t *testing.T) {
	dir := t.TempDir()
	old, replacement := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	write(t, dir, "a", "one")
	write(t, dir, "b", "two")
	before, err := os.Stat(old)
	check(t, err)
	check(t, os.Chtimes(replacement, before.ModTime(), before.ModTime()))
	check(t, os.Rename(replacement, old))
	after, err := os.Stat(old)
	check(t, err)
	if Stamp(before) == Stamp(after) {
		t.Error("the stamp is the same")
	}
}
