package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestExcerpt(t *testing.T) {
	const line = "one two three four five six seven eight nine ten"
	for word, want := range map[string]string{
		"one":  "one two three four…",
		"five": "…four five six…",
		"ten":  "…eight nine ten",
	} {
		at := strings.Index(line, word)
		if got := Excerpt(line, at, at+len(word), 20); got != want {
			t.Errorf("around %s: got %q, want %q", word, got, want)
		}
	}
	if got := Excerpt("甲乙丙丁戊己庚辛壬癸", 12, 15, 10); got != "…丙丁戊己…" {
		t.Errorf("got %q", got)
	}
}

func TestHangingKeepsWordsWhole(t *testing.T) {
	if got, want := Hanging("12  ", "the warranty lasts twenty-four months", 22), "12  the warranty lasts\n    twenty-four months\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinkCannotBeEndedByItsAddress(t *testing.T) {
	t.Setenv("TERM", "xterm")
	got := (&Stream{Color: true}).Link("a", "https://site.test/\a\x1b[2J\u009c é")
	if want := "\x1b]8;;https://site.test/%07%1B[2J%C2%9C%20%C3%A9\aa\x1b]8;;\a"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := new(Stream).Link("a", "https://site.test/"); got != "a" {
		t.Errorf("a pipe got %q", got)
	}
}

func TestHistoryFile(t *testing.T) {
	file := HistoryFile(filepath.Join(t.TempDir(), "history"))
	old := "damaged\n"
	for i := range maxHistoryEntries {
		old += fmt.Sprintf("\"old %d\"\n", i)
	}
	if err := os.WriteFile(string(file), []byte(old), 0o600); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for _, line := range []string{"a", "two\nlines", "a", strings.Repeat("long", maxHistoryEntryBytes)} {
		writers.Go(func() {
			if err := file.Add(line); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	lines := file.Lines()
	if newest := slices.Sorted(slices.Values(lines[len(lines)-2:])); len(lines) != maxHistoryEntries || lines[0] != "old 2" || !slices.Equal(newest, []string{"a", "two\nlines"}) {
		t.Errorf("%d lines, from %q to %q", len(lines), lines[0], newest)
	}
	if info, err := os.Stat(string(file)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
}
