package ui

import (
	"io"
	"os"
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
	out    *Stream
	rows   []string
	cursor tea.Position
	// width and height are the screen's, when rows were drawn.
	width, height int
}

// draw replaces the region with now, after printing above for good. above is
// empty or ends in a newline. There is one write, so nothing is seen half drawn.
func (r *region) draw(above string, now frame) {
	update := r.repaint
	if isDumb() {
		update = r.retype
	}
	output := strings.ReplaceAll(update(above, now), "\n", "\r\n") // as raw mode needs
	_, _ = io.WriteString(r.out, output)                           // the stream remembers a failure
}

// isDumb reports whether the terminal would show escape sequences as text.
func isDumb() bool { return os.Getenv("TERM") == "dumb" }

func (r *region) repaint(above string, now frame) string {
	width, height := r.out.Size()
	resized := width != r.width || height != r.height
	// Rows that stay the same are left alone, but for the last, which holds the cursor.
	same := 0
	for above == "" && !resized && same < min(r.cursor.Y, len(now.rows)-1) && r.rows[same] == now.rows[same] {
		same++
	}
	// Some terminals take "erase below" in the top left corner for a cleared
	// screen and copy it to the scrollback, so it is sent from column two.
	output := ansi.HideCursor + startOfRow(r.rowsAboveCursor(width)-same) +
		ansi.EraseEntireLine + ansi.CursorForward(1) + ansi.EraseScreenBelow + "\r" +
		above + strings.Join(now.rows[same:], "\n")

	*r = region{out: r.out, rows: now.rows, width: width, height: height}
	if last := len(now.rows) - 1; now.cursor != nil {
		r.cursor = *now.cursor
		output += startOfRow(last-r.cursor.Y) + ansi.CursorHorizontalAbsolute(r.cursor.X+1)
	} else if last >= 0 {
		r.cursor = tea.Position{X: ansi.StringWidth(now.rows[last]), Y: last}
	}
	if !now.hideCursor {
		output += ansi.ShowCursor
	}
	return output
}

// rowsAboveCursor counts on the screen as it is now: a terminal that has been
// made narrower has wrapped our rows again.
func (r *region) rowsAboveCursor(width int) int {
	if len(r.rows) == 0 {
		return 0
	}
	wraps := func(columns int) int { return max(columns-1, 0) / width }
	count := wraps(min(r.cursor.X+1, ansi.StringWidth(r.rows[r.cursor.Y])))
	for _, row := range r.rows[:r.cursor.Y] {
		count += 1 + wraps(ansi.StringWidth(row))
	}
	return count
}

// retype serves a terminal that cannot go up. It prints the rows that have
// changed: over the line that the cursor is on if that is the same row, or else below.
func (r *region) retype(above string, now frame) (output string) {
	erase := "\r" + strings.Repeat(" ", r.cursor.X) + "\r"
	if above != "" || len(now.rows) == 0 {
		output, r.rows, r.cursor = erase+above, nil, tea.Position{}
	}
	for i, row := range now.rows {
		switch {
		case i < len(r.rows) && row == r.rows[i]:
			continue
		case i != r.cursor.Y:
			output += "\n"
		case r.cursor.X > 0:
			output += erase
		}
		output += row
		r.cursor = tea.Position{X: ansi.StringWidth(row), Y: i}
	}
	r.rows = now.rows
	return ansi.Strip(output)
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
