package ui

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Clean makes text from a document, model or server safe for a terminal. Tabs
// and line feeds stay; whatever could move the cursor or reorder a line goes.
func Clean(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isControl) {
		return text
	}
	// Line by line, so that an unfinished sequence cannot swallow the rest.
	lines := strings.Split(strings.ToValidUTF8(text, "\ufffd"), "\n")
	for i, line := range lines {
		lines[i] = strings.Map(func(r rune) rune {
			if isControl(r) {
				return -1
			}
			return r
		}, ansi.Strip(line))
	}
	return strings.Join(lines, "\n")
}

// OneLine cleans text, joins its lines, and cuts it to width columns.
func OneLine(text string, width int) string {
	return ansi.Truncate(strings.Join(strings.Fields(Clean(text)), " "), width, "…")
}

func isControl(r rune) bool {
	switch {
	case r == '\n', r == '\t':
		return false
	case r < ' ', 0x7f <= r && r <= 0x9f:
		return true
	default: // the bidirectional overrides and isolates
		return 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069
	}
}

// escapeControls escapes the control characters that encoding/json lets through.
func escapeControls(encoded []byte) []byte {
	if !bytes.ContainsFunc(encoded, isControl) {
		return encoded
	}
	escaped := make([]byte, 0, len(encoded)+16)
	for _, r := range string(encoded) {
		if isControl(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}
