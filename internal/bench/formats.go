package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func init() {
	suites["formats"] = suite{"phrases found in each format, PDF speed beside pdftotext, and large inputs", formats}
}

// A sample is a document and phrases from it. With none, it has no text to give.
type sample struct {
	File     string   `json:"file"`
	Contains []string `json:"contains"`
}

func formats(b *bench) error {
	if b.data == "" {
		return errors.New("this suite needs -data, the folder that holds formats/")
	}
	dir, err := filepath.Abs(filepath.Join(b.data, "formats"))
	if err != nil {
		return err
	}
	samples, err := readJSONLines[sample](filepath.Join(dir, "expected.jsonl"))
	if err != nil {
		return err
	}
	phrasesFound(b, dir, samples)
	if err := pdfSpeed(b, dir, samples); err != nil {
		return err
	}
	return largeInputs(b)
}

func phrasesFound(b *bench, dir string, samples []sample) {
	table("Sample that falls short", "Why")
	right := 0
	for _, sample := range samples {
		output, err := run(b.docagent("read", "-d", dir, sample.File))
		var words []string
		for line := range strings.Lines(output) {
			words = append(words, strings.Fields(line)[1:]...)
		}
		text := strings.Join(words, " ")
		missing := slices.DeleteFunc(slices.Clone(sample.Contains), func(phrase string) bool { return strings.Contains(text, phrase) })
		switch {
		case err != nil && len(sample.Contains) > 0:
			_, refusal, _ := strings.Cut(err.Error(), `": `)
			row(sample.File, "refused: "+strings.TrimSpace(refusal))
		case err == nil && len(sample.Contains) == 0 && !strings.Contains(text, "read by OCR"):
			row(sample.File, "has no text, and was not refused")
		case len(missing) > 0:
			row(sample.File, fmt.Sprintf("lacks %q", missing))
		default:
			right++
		}
	}
	fmt.Printf("\n%d of %d samples give every phrase, or are rightly refused.\n", right, len(samples))
}

func pdfSpeed(b *bench, dir string, samples []sample) error {
	var all []string
	for _, sample := range samples {
		if filepath.Ext(sample.File) == ".pdf" && len(sample.Contains) > 0 {
			all = append(all, sample.File)
		}
	}
	const short, long = "pdf-two-column.pdf", "pdf-long-german.pdf"
	cases := []struct {
		name  string
		files []string
	}{
		{"`read`, 3 pages", []string{short}},
		{"`read`, 117 pages", []string{long}},
		{fmt.Sprintf("First `search`, the %d samples", len(all)), all},
		{"First `search`, the samples 10 times", slices.Repeat(all, 10)},
		{"First `search`, 117 pages 10 times", slices.Repeat([]string{long}, 10)},
	}
	table("PDF text", "pdftotext on each", "docagent", "Speed", "docagent again", "Speed")
	for i, c := range cases {
		folder := filepath.Join(b.work, fmt.Sprint("pdf", i))
		copies, err := copyNumbered(dir, c.files, folder)
		if err != nil {
			return err
		}
		ours := running(func() *exec.Cmd {
			if len(copies) == 1 {
				return b.docagent("read", "-d", folder, copies[0])
			}
			return b.docagent("search", "-d", folder, "text geometrie")
		})
		theirs := func() error {
			for _, name := range copies {
				if _, err := run(b.command("pdftotext", filepath.Join(folder, name), "-")); err != nil {
					return err
				}
			}
			return nil
		}
		times, err := race(5, theirs, b.forgetText, ours, ours)
		if err != nil {
			return err
		}
		row(c.name, times[0], times[2], ratio(times[0], times[2]), times[3], ratio(times[0], times[3]))
	}
	return nil
}

func largeInputs(b *bench) error {
	line := strings.Repeat("some text ", 10)[:99] + "\n"
	err := errors.Join(
		os.Mkdir(filepath.Join(b.work, "large"), 0o700),
		os.WriteFile(filepath.Join(b.work, "large", "a.log"), bytes.Repeat([]byte(line), 1_000_000), 0o600))
	for i := 0; i < 100_000 && err == nil; i++ {
		path := filepath.Join(b.work, "many", fmt.Sprint(i/100), fmt.Sprint(i, ".md"))
		err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(line), 0o600))
	}
	if err != nil {
		return err
	}
	table("Large input", "Peer", "Its time", "docagent", "Speed")
	for _, c := range []struct{ name, peer, ours string }{
		{"The last lines of a 100 MB log", "sed -n 999990,$p large/a.log", "read -d large a.log:999990-"},
		{"List 100,000 files, less any keys", "grep -rlv PRIVATE many", "list -d many"},
	} {
		peer := strings.Fields(c.peer)
		times, err := race(3,
			running(func() *exec.Cmd { return b.command(peer[0], peer[1:]...) }),
			running(func() *exec.Cmd { return b.docagent(strings.Fields(c.ours)...) }))
		if err != nil {
			return err
		}
		row(c.name, "`"+c.peer+"`", times[0], times[1], ratio(times[0], times[1]))
	}
	return nil
}

func copyNumbered(from string, names []string, to string) (copies []string, err error) {
	if err := os.Mkdir(to, 0o700); err != nil {
		return nil, err
	}
	for i, name := range names {
		data, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return nil, err
		}
		copies = append(copies, fmt.Sprint(i, "-", name))
		if err := os.WriteFile(filepath.Join(to, copies[i]), data, 0o600); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// forgetText empties the cache of all but the PDF engine, which is compiled once
// for each installation.
func (b *bench) forgetText() error {
	cached, err := filepath.Glob(filepath.Join(b.work, ".cache", "docagent", "*"))
	for _, path := range cached {
		if !strings.HasPrefix(filepath.Base(path), "pdf-engine") {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
