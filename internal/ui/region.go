package ui

import (
	"io"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// A frame is what a region shows. It must fit the screen, since what has
// scrolled away cannot be erased.
type frame struct {
	rows []string
	// cursor is a place in rows; nil leaves it at their end.
	cursor     *tea.Position
	hideCursor bool
}

// A region is the last few rows of a terminal, which can be drawn again and again.
type region struct {
	out       *Stream
	rows      []string
	cursorRow int
}

// draw replaces the region with now, after printing above for good. above is
// empty or ends in a newline. There is one write, so nothing is seen half drawn.
func (r *region) draw(above string, now frame) {
	// Rows that stay the same are left alone, but for the last, which holds the cursor.
	same := 0
	for above == "" && same < min(r.cursorRow, len(now.rows)-1) && r.rows[same] == now.rows[same] {
		same++
	}
	// Some terminals take "erase below" in the top left corner for a cleared
	// screen and copy it to the scrollback, so it is sent from column two.
	output := ansi.HideCursor + startOfRow(r.cursorRow-same) +
		ansi.EraseEntireLine + ansi.CursorForward(1) + ansi.EraseScreenBelow + "\r" +
		strings.ReplaceAll(above+strings.Join(now.rows[same:], "\n"), "\n", "\r\n") // as raw mode needs

	r.rows, r.cursorRow = now.rows, max(len(now.rows)-1, 0)
	if at := now.cursor; at != nil {
		output += startOfRow(r.cursorRow-at.Y) + ansi.CursorHorizontalAbsolute(at.X+1)
		r.cursorRow = at.Y
	}
	if !now.hideCursor {
		output += ansi.ShowCursor
	}
	_, _ = io.WriteString(r.out, output) // the stream remembers a failure
}

// startOfRow moves the cursor to the left edge, up rows higher.
func startOfRow(up int) string {
	if up <= 0 {
		return "\r"
	}
	return "\r" + ansi.CursorUp(up)
}

// rowsOf splits a model's view into rows that fit width, without their padding.
func rowsOf(view string, width int) []string {
	rows := strings.Split(view, "\n")
	for i, row := range rows {
		rows[i] = ansi.Truncate(strings.TrimRight(row, " "), width, "")
	}
	return rows
}
