package compare

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"docagent/internal/display"
	"docagent/internal/format"
	"docagent/internal/lang"
	"docagent/localtools/extract/doc"
)

// A lineReader gives the lines of one document, in order, as a reader sees them.
type lineReader struct {
	// other is the format of the document that this one is compared with.
	format, other format.Format
	isCode        bool
	// keepLinks is for two Markdown files, since other formats do not show a link's address.
	keepLinks  bool
	keepIndent bool
	// separator is that of a file of separated values, once it is known.
	separator byte
}

// read returns "" for a line that shows no text, and the kind of block that it belongs to.
func (r *lineReader) read(line *doc.Line) (seen string, kind doc.Kind) {
	seen, kind = strings.TrimSpace(line.Text), line.Kind
	if isPicture(line, r.format) {
		return r.pictureText(seen), kind
	}
	isMarkdown := r.format == format.Markdown || r.format == format.Notebook
	switch {
	case seen == "" || kind == doc.Furniture || seen == doc.EmptyPageNote || seen == doc.TrackedChanges:
		return "", kind
	case r.keepIndent:
		return strings.TrimRightFunc(line.Text, unicode.IsSpace), doc.Code
	case r.isCode:
		return seen, doc.Code
	case kind == doc.Code:
		if isMarkdown && lang.OpeningFence(seen) != "" {
			return "", kind
		}
		return seen, kind
	case isRule(seen) && !r.format.IsSeparated() && (kind != doc.TableRow || r.format.IsTyped() && strings.Contains(seen, "---")):
		return "", kind
	case kind == doc.Heading:
		seen = strings.TrimLeft(seen, "#")
	}
	if isMarkdown {
		if len(seen) < 2 || !lang.IsDigit(seen[1]) { // >50 is a limit, and no quotation
			seen = strings.TrimLeft(seen, "> ")
		}
		seen = r.withoutMarkdown(seen)
	}
	if kind == doc.TableRow || kind == doc.TableHeader {
		return r.cells(seen), kind
	}
	if !r.format.IsTyped() || r.format == format.HTML { // a table of ours that has no header
		if kind != doc.Heading && strings.Contains(seen, " | ") && r.format != format.Unknown {
			return r.cells(seen), doc.TableRow
		}
	}
	return strings.TrimSpace(seen), kind
}

// isRule reports whether a line only underlines a heading, or draws a border.
func isRule(line string) bool {
	return strings.IndexByte("-=_*~+|:", line[0]) >= 0 && strings.Trim(line, "-=_*~+|: ") == "" && len(line)-strings.Count(line, " ") >= 3
}

// withoutMarkdown keeps the marks of struck text, which change its meaning.
func (r *lineReader) withoutMarkdown(line string) string {
	if strings.ContainsAny(line, "*_`") {
		line = withoutEmphasis(line)
	}
	if !r.keepLinks {
		line = display.Plain(line)
	}
	if strings.Contains(line, "&") && strings.Contains(line, ";") {
		line = html.UnescapeString(line)
	}
	return strings.TrimSuffix(line, `\`)
}

// withoutEmphasis drops backticks, and the stars and underscores that touch one
// end of a word. Those of 2*3, snake_case and code stay. A single star, which may
// also mark a note, stays unless the line has another.
func withoutEmphasis(line string) string {
	var plain strings.Builder
	isLone, inCode := strings.Count(line, "*") == 1, false
	for i := 0; i < len(line); {
		mark, end := line[i], i+1
		if mark != '*' && mark != '_' && mark != '`' || i > 0 && line[i-1] == '\\' && !inCode {
			plain.WriteByte(mark)
			i++
			continue
		}
		for end < len(line) && line[end] == mark {
			end++
		}
		before, _ := utf8.DecodeLastRuneInString(" " + line[max(i-utf8.UTFMax, 0):i])
		after, _ := utf8.DecodeRuneInString(line[end:min(end+utf8.UTFMax, len(line))] + " ")
		isInside := isSpacedLetter(before) && isSpacedLetter(after) && (mark == '_' || end == i+1)
		switch {
		case mark == '`':
			inCode = !inCode
		case inCode, isInside, unicode.IsSpace(before) && unicode.IsSpace(after), mark == '*' && isLone, end-i > len("***"):
			plain.WriteString(line[i:end])
		}
		i = end
	}
	return plain.String()
}
