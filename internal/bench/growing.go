package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"docagent/agent"
	"docagent/localtools"
)

func init() {
	suites["growing"] = suite{"a log that grows: appending to it, and paging through it", growingSuite}
}

func growingSuite(b *bench) error {
	table("Log", "First index", "After a line is appended", "Share", "Pages of `read_doc`", "A page")
	for _, megabytes := range []int{4, 40} {
		dir := filepath.Join(b.work, fmt.Sprint("log", megabytes))
		if err := writeLogs(dir, 1, megabytes*1_000_000); err != nil {
			return err
		}
		const log = "0/0.log"
		search := func() *exec.Cmd { return b.docagent("search", "-d", dir, "--", "zebra "+searchWords[0]) }
		first, _, err := watchMemory(search())
		if err != nil {
			return err
		}
		times, err := race(5, func() error { return appendLine(filepath.Join(dir, log), "zebra") }, running(search))
		if err != nil {
			return err
		}
		start := time.Now()
		pages, err := readEveryPage(dir, log)
		if err != nil {
			return err
		}
		row(fmt.Sprint(megabytes, " MB"), first, times[1], fmt.Sprintf("%.1f%%", 100*float64(times[1])/float64(first)),
			pages, time.Since(start)/time.Duration(pages))
	}
	return nil
}

func appendLine(path, line string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, line)
	return errors.Join(err, file.Close())
}

// readEveryPage calls read_doc as a model would, until it has seen the whole document.
func readEveryPage(dir, path string) (pages int, err error) {
	docs, err := localtools.Open(dir, localtools.Options{})
	if err != nil {
		return 0, err
	}
	defer docs.Close()
	tools := docs.Tools(context.Background())
	read := tools[slices.IndexFunc(tools, func(tool agent.Tool) bool { return tool.Definition().Name == agent.ReadTool })]
	for line, more := 1, true; more; pages++ {
		result, err := read.Call(context.Background(), json.RawMessage(fmt.Sprintf(`{"path":%q,"start_line":%d}`, path, line)))
		if err != nil {
			return 0, err
		}
		line, more = result.Passages[0].EndLine+1, strings.Contains(result.Text, "There is more")
	}
	return pages, nil
}
