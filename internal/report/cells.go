package report

import (
	"strings"

	"golang.org/x/net/html"

	"docagent/internal/lang"
	"docagent/localtools/extract/doc"
)

// cellsOf returns the places of a row's cells, of which there is at least one. Between
// bars a backslash protects a separator, and in other tables quotation marks do.
func cellsOf(all string, row lang.Span, separator byte) (cells []lang.Span) {
	if separator == '|' {
		row = trimmed(all, row)
		if line := all[row.Start:row.End]; len(line) > 1 && line[0] == '|' && line[len(line)-1] == '|' {
			row = lang.Span{Start: row.Start + 1, End: row.End - 1}
		}
	}
	start, isQuoted := row.Start, false
	for i := row.Start; i < row.End; i++ {
		switch c := all[i]; {
		case c == '\\' && separator == '|':
			i++
		case c == '"' && separator != '|' && all[start] == '"':
			isQuoted = !isQuoted
		case c == separator && !isQuoted:
			cells, start = append(cells, trimmed(all, lang.Span{Start: start, End: i})), i+1
		}
	}
	return append(cells, trimmed(all, lang.Span{Start: start, End: row.End}))
}

func trimmed(all string, part lang.Span) lang.Span {
	part.Start = part.End - len(strings.TrimLeft(all[part.Start:part.End], " \t"))
	part.End = part.Start + len(strings.TrimRight(all[part.Start:part.End], " \t\n"))
	return part
}

// isRule recognises the line under the head of a table in Markdown.
func isRule(line string) bool {
	return strings.Trim(line, "|:- \t\n") == "" && strings.Contains(line, "|") && strings.Contains(line, "--")
}

// cellFor returns an empty cell that suits some words.
func cellFor(words string, isHead bool) *html.Node {
	class := ""
	if doc.Classify(words) > doc.WordsCell {
		class = ".number"
	}
	if isHead {
		return set(el("th"+class), "scope", "col")
	}
	return el("td" + class)
}

func headRow(names ...string) *html.Node {
	row := el("tr")
	for _, name := range names {
		add(row, add(cellFor("", true), text(name)))
	}
	return el("thead", row)
}
