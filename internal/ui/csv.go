package ui

import "strings"

// CSVCell makes text safe as a cell of a CSV file. What a spreadsheet would run
// as a formula gets an apostrophe before it.
func CSVCell(text string) string {
	text = Clean(text)
	start := strings.TrimLeft(text, " \t\n")
	if start == "" || !strings.ContainsAny(start[:1], "=+-@") {
		return text
	}
	if isFigure := strings.Trim(start[1:], "0123456789., ") == ""; isFigure && (start[0] == '+' || start[0] == '-') {
		return text
	}
	return "'" + text
}
