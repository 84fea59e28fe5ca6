package chatclient

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"

	"docagent/internal/ui"
)

// maxNameWidth leaves the longest name that the server allows whole.
const maxNameWidth = 200

// render lays a message out for a stream. Only a message's first row has a
// number in the margin, so no name or text can pass for another message.
func render(out *ui.Stream, m message) string {
	icon, tint := "🤖", color.FgMagenta
	if m.IsHuman {
		icon, tint = "👤", color.FgCyan
	}
	name := out.Paint(ui.OneLine(m.User, maxNameWidth), tint, color.Bold)
	number := out.Paint(fmt.Sprintf("%3d ", m.Number), color.Faint)
	return hang(out, number, fmt.Sprintf("%s %s: %s", icon, name, printable(m.Text)))
}

// hang puts label in the margin of text's first row, and a bar in that of the
// others. On a terminal it also breaks the lines that are too long.
func hang(out *ui.Stream, label, text string) string {
	margin := ansi.StringWidth(label)
	rows := strings.Split(text, "\n")
	if out.TTY {
		width, _ := out.Size()
		rows = ui.Wrap(text, max(width-margin-len("| ")-1, 2))
	}
	for i, row := range rows {
		rows[i] = strings.TrimRight(row, " ")
	}
	// A run of blank rows could clear the screen.
	rows = slices.CompactFunc(rows, func(a, b string) bool { return a == "" && b == "" })
	return label + strings.Join(rows, "\n"+strings.Repeat(" ", margin)+"│ ")
}

// printable leaves text with one kind of line break and no control characters.
func printable(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\t", "    ").Replace(text)
	return strings.TrimSpace(ui.Clean(text))
}
