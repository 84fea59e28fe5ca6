package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"docagent/internal/llm/llmtest"
)

func init() {
	suites["sources"] = suite{"a question about one file beside aichat, and many files and archives at two sizes", sourcesSuite}
}

func sourcesSuite(b *bench) error {
	if err := b.oneFile(); err != nil {
		return err
	}
	table("Source", "Files of 10 kB", "First search", "Its memory", "Second search")
	for _, files := range []int{1000, 10_000} {
		if err := b.manyFiles(files); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) oneFile() error {
	const answer = "The file says so [1]."
	model := llmtest.NewServer(func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: answer} })
	defer model.Close()
	if err := b.configureAichat(model.URL); err != nil {
		return err
	}
	table("One file", "First `ask`", "Later `ask`", "`aichat -f`", "`--help`", "Target", "Speed, first", "Speed, later")
	for _, kB := range []int{100, 1000} {
		if err := writeLogs(filepath.Join(b.work, "one"), 1, kB*1000); err != nil {
			return err
		}
		file, question := filepath.Join("one", "0", "0.log"), searchWords[0]
		ask := printing(answer, func() *exec.Cmd { return b.docagent("ask", "--base-url", model.URL, "-d", file, question) })
		times, err := race(30,
			func() error { return os.RemoveAll(filepath.Join(b.work, ".cache")) }, ask, ask,
			printing(answer, func() *exec.Cmd { return b.command("aichat", "-f", file, "--", question) }),
			printing("Examples", func() *exec.Cmd { return b.docagent("--help") }))
		if err != nil {
			return err
		}
		target := times[3] + times[4]
		row(fmt.Sprint(kB, " kB"), times[1], times[2], times[3], times[4], target, ratio(target, times[1]), ratio(target, times[2]))
	}
	return nil
}

func (b *bench) manyFiles(count int) error {
	dir := fmt.Sprint("files", count)
	if err := writeLogs(filepath.Join(b.work, dir), count, 10_000); err != nil {
		return err
	}
	tree := os.DirFS(filepath.Join(b.work, dir))
	err := errors.Join(writeArchive(filepath.Join(b.work, dir+".zip"), packZip, tree), writeArchive(filepath.Join(b.work, dir+".tgz"), packTar, tree))
	if err != nil {
		return err
	}
	paths, err := fs.Glob(os.DirFS(b.work), dir+"/*/*.log")
	if err != nil {
		return err
	}
	for _, source := range []struct {
		kind  string
		names []string
	}{
		{"A folder", []string{dir}},
		{"A glob", []string{dir + "/**/*.log"}},
		{"One `-d` for each", paths},
		{"A zip", []string{dir + ".zip"}},
		{"A tar.gz", []string{dir + ".tgz"}},
	} {
		search := func(words string) *exec.Cmd {
			args := []string{"search"}
			for _, name := range source.names {
				args = append(args, "-d", name)
			}
			return b.docagent(append(args, words)...)
		}
		if err := b.forgetIndexes(); err != nil {
			return err
		}
		first, peakMB, err := watchMemory(search(searchWords[0]))
		if err != nil {
			return err
		}
		times, err := race(len(searchWords), inTurn(search))
		if err != nil {
			return err
		}
		row(source.kind, count, first, fmt.Sprint(peakMB, " MB"), times[0])
	}
	return nil
}

func writeArchive(path string, pack func(io.Writer, fs.FS) error, tree fs.FS) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(pack(file, tree), file.Close())
}

func packZip(out io.Writer, tree fs.FS) error {
	archive := zip.NewWriter(out)
	return errors.Join(archive.AddFS(tree), archive.Close())
}

func packTar(out io.Writer, tree fs.FS) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(tree), archive.Close(), compressed.Close())
}
