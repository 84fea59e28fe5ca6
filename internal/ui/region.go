package ui

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A region is the last few rows of a terminal, which can be drawn again and
// again. Its rows must fit the screen: what has scrolled away cannot be erased.
type region struct {
	out       *os.File
	cursorRow int
}

// draw replaces the region with rows, after printing above for good. above is
// empty or ends in a newline.
func (r *region) draw(above string, rows []string) {
	r.paint(above, rows, "")
	r.cursorRow = max(len(rows)-1, 0)
}

// drawWithCursor is draw with the cursor left at a place in rows.
func (r *region) drawWithCursor(above string, rows []string, x, y int) {
	r.paint(above, rows, startOfRow(len(rows)-1-y)+ansi.CursorHorizontalAbsolute(x+1))
	r.cursorRow = y
}

// paint makes one write, so that no half-drawn state is seen.
func (r *region) paint(above string, rows []string, move string) {
	// Some terminals take "erase below" from the top left corner for a cleared
	// screen and copy it to the scrollback, so it is sent from column two.
	erase := ansi.EraseEntireLine + ansi.CursorForward(1) + ansi.EraseScreenBelow + "\r"
	fmt.Fprint(r.out, startOfRow(r.cursorRow)+erase+rawLines(above+strings.Join(rows, "\n"))+move)
}

func (r *region) clearScreen() {
	fmt.Fprint(r.out, ansi.CursorHomePosition+ansi.EraseEntireScreen)
	r.cursorRow = 0
}

// startOfRow moves the cursor to the left edge, up rows higher.
func startOfRow(up int) string {
	if up <= 0 {
		return "\r"
	}
	return "\r" + ansi.CursorUp(up)
}

// rawLines ends lines in the way that works in raw mode too.
func rawLines(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
