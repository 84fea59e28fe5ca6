package runlog

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"docagent/agent"
)

// A Run is a log, read back.
type Run struct {
	Header
	Path     string
	Time     time.Time
	Question agent.Question
	// Outcome is pieced together from the events if the log has no end.
	Outcome agent.Outcome
	// Events is left empty by [Summarize].
	Events []agent.Event
}

type record struct {
	Time time.Time `json:"time"`
	Header
	agent.Event
}

// Paths lists the logs in dir, newest first.
func Paths(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range slices.Backward(entries) {
		if name := entry.Name(); strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) && entry.Type().IsRegular() {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, nil
}

// ID returns the id in a log's name.
func ID(path string) string {
	return strings.TrimSuffix(path[strings.LastIndexByte(path, '-')+1:], suffix)
}

// Read returns a whole log. A run that was killed, even in mid-record, reads as interrupted.
func Read(path string) (*Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	run := &Run{Path: path}
	lines := bufio.NewReader(file)
	for number := 1; ; number++ {
		line, readErr := lines.ReadBytes('\n')
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return nil, readErr
		}
		r, err := run.add(line)
		switch {
		case err != nil && readErr != nil && number > 1:
			return run, nil
		case err != nil:
			return nil, fmt.Errorf("cannot read %s, line %d: %w", path, number, err)
		}
		run.Events = append(run.Events, r.Event)
	}
}

// tailBytes nearly always holds the last record.
const tailBytes = 32 << 10

// Summarize is [Read] without the events. It reads only the two ends of a finished log.
func Summarize(path string) (*Run, error) {
	if run := readEnds(path); run != nil {
		return run, nil
	}
	run, err := Read(path)
	if err != nil {
		return nil, err
	}
	run.Events = nil
	return run, nil
}

// readEnds returns nil if the first and last lines do not tell the whole story.
func readEnds(path string) *Run {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	run := &Run{Path: path}
	first, _ := bufio.NewReaderSize(file, 1024).ReadBytes('\n') // a short line fails to parse
	if _, err := run.add(first); err != nil {
		return nil
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	tail := make([]byte, min(size, tailBytes))
	if _, err := file.ReadAt(tail, size-int64(len(tail))); err != nil {
		return nil
	}
	if last, err := run.add(tail[bytes.LastIndexByte(tail[:len(tail)-1], '\n')+1:]); err != nil || last.Kind != agent.EventEnd {
		return nil
	}
	return run
}

// add takes in one line of the log.
func (run *Run) add(line []byte) (record, error) {
	var r record
	err := json.Unmarshal(line, &r)
	switch first := run.Format == 0; {
	case first && r.Format > Format:
		return r, fmt.Errorf("its format is %d and this docagent reads up to %d; upgrade docagent", r.Format, Format)
	case err != nil:
		return r, errors.New("it is not a whole JSON record")
	case first && (r.Format < 1 || r.Question == nil):
		return r, errors.New("it does not start as a run log does")
	case first:
		run.Header, run.Time, run.Question = r.Header, r.Time, *r.Question
		run.Outcome = agent.Outcome{Stop: agent.Interrupted, Error: "the log has no end: the run was killed, or is still going"}
	case r.Outcome != nil:
		run.Outcome = *r.Outcome
	default:
		run.Outcome.Iterations, run.Outcome.DurationMS = r.Iteration, r.Time.Sub(run.Time).Milliseconds()
		if r.Reply != nil {
			run.Outcome.Usage.Add(r.Reply.Usage)
		}
	}
	return r, nil
}
