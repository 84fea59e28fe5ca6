package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

func init() {
	suites["pdf"] = suite{"long PDFs: the first index beside pdftotext on as many cores", longPDFs}
}

func longPDFs(b *bench) error {
	corpus, _, err := b.dataset("long-pdfs")
	if err != nil {
		return err
	}
	return b.firstPDFIndex(corpus)
}

func (b *bench) firstPDFIndex(corpus string) error {
	files, err := filepath.Glob(filepath.Join(corpus, "*.pdf"))
	if err != nil {
		return err
	}
	// Processor time stays comparable on a machine that is busy with other work.
	var theirCPU, ourCPU []time.Duration
	theirs := func() error {
		used, err := b.pdftotext(files)
		theirCPU = append(theirCPU, used)
		return err
	}
	ours := func() error {
		search := b.docagent("search", "-d", corpus, "revenue")
		search.Env = append(search.Env, "PATH=") // hides tesseract, as pdftotext reads no scans
		used, err := processorTime(search)
		ourCPU = append(ourCPU, used)
		return err
	}
	times, err := race(5, theirs, b.forgetText, ours)
	if err != nil {
		return err
	}
	table(fmt.Sprintf("%d PDFs, %d cores each", len(files), runtime.GOMAXPROCS(0)), "pdftotext", "docagent's first `search`", "Speed")
	row("Elapsed", times[0], times[2], fmt.Sprintf("%.2fx", times[0].Seconds()/times[2].Seconds()))
	theirUse, ourUse := median(theirCPU[1:]), median(ourCPU[1:])
	row("Processor time", theirUse, ourUse, fmt.Sprintf("%.2fx", theirUse.Seconds()/ourUse.Seconds()))
	return nil
}

// pdftotext converts as many files at once as there are cores, and returns the processor time.
func (b *bench) pdftotext(files []string) (time.Duration, error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var total atomic.Int64
	for _, file := range files {
		group.Go(func() error {
			used, err := processorTime(b.command("pdftotext", file, "-"))
			total.Add(int64(used))
			return err
		})
	}
	err := group.Wait()
	return time.Duration(total.Load()), err
}

// processorTime runs command, and returns what it and its children used.
func processorTime(command *exec.Cmd) (time.Duration, error) {
	if _, err := run(command); err != nil {
		return 0, err
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime(), nil
}
