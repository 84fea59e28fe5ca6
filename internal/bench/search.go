package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"docagent/internal/llm/llmtest"
)

func init() {
	suites["search"] = suite{"index, search and ask beside qmd and aichat, and on larger folders", searchSuite}
}

// searchWords are keywords rather than questions, as qmd wants every word to match.
var searchWords = []string{
	"transit gateway peering attachments",
	"lambda function timeout",
	"rds read replica encryption",
	"sagemaker notebook instance vpc",
	"cloudtrail log file validation",
}

func searchSuite(b *bench) error {
	corpus, _, err := b.dataset("aws-docs")
	if err != nil {
		return err
	}
	if err := b.besideQMD(corpus); err != nil {
		return err
	}
	return b.searchSizes(corpus)
}

func (b *bench) besideQMD(corpus string) error {
	model := llmtest.NewServer(func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: "The guide says so [1]."} })
	defer model.Close()

	first, err := race(3, b.forgetIndexes,
		running(func() *exec.Cmd { return b.command("qmd", "collection", "add", corpus, "--name", "c") }),
		running(func() *exec.Cmd { return b.docagent("search", "-d", corpus, searchWords[0]) }))
	if err != nil {
		return err
	}
	if err := b.configureAichat(model.URL); err != nil {
		return err
	}
	times, err := race(3*len(searchWords),
		inTurn(func(words string) *exec.Cmd { return b.command("qmd", "search", words) }),
		inTurn(func(words string) *exec.Cmd { return b.docagent("search", "-d", corpus, words) }),
		inTurn(func(words string) *exec.Cmd {
			return b.command("sh", "-c", `qmd search "$0" | aichat "$0"`, words)
		}),
		inTurn(func(words string) *exec.Cmd { return b.docagent("ask", "-d", corpus, "--base-url", model.URL, words) }))
	if err != nil {
		return err
	}
	table("On aws-docs, whole process", "Peer", "Its time", "docagent", "Speed")
	row("First index", "`qmd collection add`", first[1], first[2], ratio(first[1], first[2]))
	row("Search, freshness check included", "`qmd search`", times[0], times[1], ratio(times[0], times[1]))
	row("`ask`, instant server", "`qmd search \\| aichat`", times[2], times[3], ratio(times[2], times[3]))
	return nil
}

// inTurn makes a job that takes the next of searchWords each time.
func inTurn(command func(words string) *exec.Cmd) func() error {
	turn := 0
	return running(func() *exec.Cmd {
		turn++
		return command(searchWords[turn%len(searchWords)])
	})
}

func (b *bench) forgetIndexes() error {
	return errors.Join(os.RemoveAll(filepath.Join(b.work, ".cache")), os.RemoveAll(filepath.Join(b.work, ".config")))
}

func (b *bench) searchSizes(corpus string) error {
	copies := func(count int) func(string) error {
		return func(dir string) (err error) {
			for i := range count {
				err = errors.Join(err, os.CopyFS(filepath.Join(dir, fmt.Sprint("v", i)), os.DirFS(corpus)))
			}
			return err
		}
	}
	table("Folder", "First index", "Its memory", "Search", "With `--exact`", "After adding a file")
	for _, folder := range []struct {
		name  string
		write func(dir string) error
	}{
		{"10 files of 1 kB", func(dir string) error { return writeLogs(dir, 10, 1_000) }},
		{"aws-docs: 2,757 files, 21 MB", copies(1)},
		{"Ten copies of aws-docs", copies(10)},
		{"100,000 files of 1 kB", func(dir string) error { return writeLogs(dir, 100_000, 1_000) }},
		{"One file of 100 MB", func(dir string) error { return writeLogs(dir, 1, 100_000_000) }},
	} {
		dir := filepath.Join(b.work, "folder")
		if err := errors.Join(b.forgetIndexes(), os.RemoveAll(dir), folder.write(dir)); err != nil {
			return err
		}
		if err := b.searchSize(folder.name, dir); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) searchSize(name, dir string) error {
	search := func(words string) *exec.Cmd { return b.docagent("search", "-d", dir, words) }
	first, peakMB, err := watchMemory(search(searchWords[0]))
	if err != nil {
		return err
	}
	times, err := race(len(searchWords), inTurn(search),
		running(func() *exec.Cmd { return b.docagent("search", "-d", dir, "--exact", "gateway") }),
		func() error {
			return os.WriteFile(filepath.Join(dir, fmt.Sprint(rand.Int())), []byte("A new note."), 0o600)
		},
		inTurn(search))
	if err == nil {
		row(name, first, fmt.Sprint(peakMB, " MB"), times[0], times[1], times[3])
	}
	return err
}

// watchMemory polls, as a child's own resource usage starts from its parent's peak.
func watchMemory(command *exec.Cmd) (took time.Duration, peakMB int, err error) {
	start := time.Now()
	if err := command.Start(); err != nil {
		return 0, 0, err
	}
	done := make(chan error)
	go func() { done <- command.Wait() }()
	for tick := time.Tick(2 * time.Millisecond); ; {
		select {
		case err := <-done:
			return time.Since(start), peakMB, err
		case <-tick:
			peakMB = max(peakMB, statusMB(command.Process.Pid, "VmHWM"))
		}
	}
}

// writeLogs writes files of made-up words, of which a few are common and most
// are rare, with searchWords sprinkled in.
func writeLogs(dir string, files, size int) error {
	random := rand.New(rand.NewPCG(1, 2))
	frequency := rand.NewZipf(random, 1.1, 1, 1_000_000)
	wanted := strings.Fields(strings.Join(searchWords, " "))
	var text bytes.Buffer
	for i := range files {
		text.Reset()
		if i < 10 { // every search must find something
			fmt.Fprintln(&text, wanted)
		}
		for text.Len() < size {
			for range 12 {
				for word := frequency.Uint64() + 26*26; word > 0; word /= 26 {
					text.WriteByte('a' + byte(word%26))
				}
				text.WriteByte(' ')
			}
			if random.IntN(25) == 0 {
				text.WriteString(wanted[random.IntN(len(wanted))])
			}
			text.WriteByte('\n')
		}
		path := filepath.Join(dir, fmt.Sprint(i/500), fmt.Sprint(i, ".log"))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text.Bytes(), 0o600)); err != nil {
			return err
		}
	}
	return nil
}
