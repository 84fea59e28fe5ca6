package ui

import (
	"strings"
	"unicode/utf8"

	"docagent/internal/words"
)

// complete types what all the completions of the line share, and offers the rest.
func (l *editedLine) complete() {
	lines := l.Complete(l.input.Value())
	if len(lines) == 0 {
		return
	}
	shared := lines[0]
	for _, line := range lines {
		for !strings.HasPrefix(line, shared) {
			_, size := utf8.DecodeLastRuneInString(shared)
			shared = shared[:len(shared)-size]
		}
	}
	l.input.SetValue(shared)
	if len(lines) == 1 {
		return
	}
	// A command's own slash stays, while the folders of a path go.
	wordStart := strings.LastIndexAny(shared, " /") + 1
	if wordStart == 1 {
		wordStart = 0
	}
	const mostOffered = 20
	var offers []string
	for _, line := range lines[:min(len(lines), mostOffered)] {
		offers = append(offers, strings.TrimSpace(line[wordStart:]))
	}
	if len(lines) > mostOffered {
		offers = append(offers, "("+words.Count(len(lines)-mostOffered, "other")+")")
	}
	l.offered = Clean(strings.Join(offers, "  "))
}
