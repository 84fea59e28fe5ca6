package ui

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

// The bounds of a history file. A longer entry is a pasted document.
const (
	maxHistoryEntries    = 500
	maxHistoryEntryBytes = 2000
)

// A HistoryFile is the path at which entered lines outlast the process: one
// JSON string a line, the oldest first, for the user's eyes alone.
type HistoryFile string

// Lines returns the entries. What is missing or damaged is passed over.
func (f HistoryFile) Lines() (lines []string) {
	data, _ := os.ReadFile(string(f))
	for encoded := range strings.Lines(string(data)) {
		var line string
		if json.Unmarshal([]byte(encoded), &line) == nil && line != "" {
			lines = append(lines, Clean(line))
		}
	}
	return lines
}

// Add makes line the newest entry. Other processes may be doing the same.
func (f HistoryFile) Add(line string) error {
	if line == "" || len(line) > maxHistoryEntryBytes {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o700); err != nil {
		return err
	}
	lock := flock.New(string(f) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	lines := append(slices.DeleteFunc(f.Lines(), func(old string) bool { return old == line }), line)
	var text strings.Builder
	for _, line := range lines[max(len(lines)-maxHistoryEntries, 0):] {
		_ = WriteJSON(&text, line) // a string always encodes
	}
	return maybe.WriteFile(string(f), []byte(text.String()), 0o600)
}
