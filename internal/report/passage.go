package report

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"docagent/internal/display"
	"docagent/internal/format"
	"docagent/internal/lang"
	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
)

// A passageLine is a line of cited text or, in separated values, a record.
type passageLine struct {
	lang.Span
	// separator is 0 unless the line is a row of a table.
	separator          byte
	isHead, isStressed bool
	isMarkdown         bool
	// isGap stands for lines that are left out.
	isGap bool
}

// passage draws a quotation's text, under the lines that name its columns if those stand
// above it. Of a long one, what is far from the highlights is folded away.
func (p *page) passage(q quotation, o original) *html.Node {
	const shortBytes = 700
	above := strings.Join(append(o.head, ""), "\n")
	all, stresses := above+q.Text, append(make([]stress, len(above)), q.stresses()...)
	if o.isMarkdown {
		omitAnchors(all, stresses)
	}
	clean := p.clean
	if q.SQL != "" || q.Source == passage.ToolOutput { // which may name documents by their whole paths
		clean = p.said
	}
	draw := func(pick func([]passageLine) []passageLine) *html.Node {
		a := annotate(all, highlights(stresses), clean)
		return drawLines(a, pick(passageLines(a, q, o)), q)
	}
	whole := draw(slices.Clip)
	brief := draw(nearHighlights)
	isLong := len(q.Text) > shortBytes && brief.FirstChild != nil && len(textOf(brief)) <= len(textOf(whole))*3/4
	if isWide := narrowTables(brief); !isLong && !isWide {
		return whole
	}
	return el("div.folded", el("div.brief.html-only", brief), el("details", el("summary.html-only", text("The whole passage")), whole))
}

// omitAnchors leaves out the empty anchors by which Markdown names a place.
func omitAnchors(markdown string, stresses []stress) {
	for at := range len(markdown) {
		for i := range display.AnchorLength(markdown[at:]) {
			stresses[at+i] = omitted
		}
	}
}

func highlights(stresses []stress) (all []annotation) {
	for start, end := 0, 0; start < len(stresses); start = end {
		for end < len(stresses) && stresses[end] == stresses[start] {
			end++
		}
		words := annotation{Span: lang.Span{Start: start, End: end}}
		switch stresses[start] {
		case nearStress:
			words.wrap = func(inner *html.Node) *html.Node { return el("mark.near", inner) }
		case exactStress:
			words.wrap = func(inner *html.Node) *html.Node { return el("mark", inner) }
		case unstressed:
			continue
		}
		all = append(all, words)
	}
	return all
}

// passageLines cuts a quotation's text into lines. Without the original, its rows are told by their look.
func passageLines(a *annotated, q quotation, o original) (lines []passageLine) {
	heads, number := len(o.head), q.StartLine-len(o.head)
	f := format.Named(q.Path)
	separator := byte(',')
	if first, _, _ := strings.Cut(a.text, "\n"); q.SQL == "" {
		separator = slices.MaxFunc([]byte(",\t;|"), func(x, y byte) int { return strings.Count(first, string(x)) - strings.Count(first, string(y)) })
	}
	if q.SQL != "" || f.IsSeparated() && q.StartLine == 1 {
		heads = 1
	}
	end, pending := -1, slices.DeleteFunc(slices.Clone(a.pending), func(words annotation) bool { return words.wrap == nil })
	for words := range strings.SplitSeq(a.text, "\n") {
		line := passageLine{Span: lang.Span{Start: end + 1, End: end + 1 + len(words)}}
		kind := o.kinds[number]
		end = line.End
		number++
		line.isMarkdown = o.isMarkdown && kind != doc.Code
		for len(pending) > 0 && pending[0].End <= line.Start {
			pending = pending[1:]
		}
		line.isStressed = len(pending) > 0 && pending[0].Start < line.End
		last := len(lines) - 1
		switch {
		case last >= 0 && hasOpenQuote(a.text, lines[last]):
			lines[last].End, lines[last].isStressed = line.End, lines[last].isStressed || line.isStressed
			continue
		case q.SQL != "" && heads > 0 && strings.HasPrefix(words, "Note: "), words == "":
		case q.SQL != "" || f.IsSeparated():
			line.separator = separator
		case last >= 0 && isRule(words):
			lines[last].separator, lines[last].isHead = '|', true
			continue
		case isRow(kind), strings.HasPrefix(words, "|") && strings.HasSuffix(words, "|"), hasBareRows(q.Path) && strings.Contains(" "+words+" ", " | "):
			line.separator = '|'
		}
		line.isHead = kind == doc.TableHeader
		if line.separator != 0 && heads > 0 {
			line.isHead = true
			heads--
		}
		lines = append(lines, line)
	}
	return lines
}

// hasBareRows reports whether a document's text is converted, which sets the cells of a row apart by bars.
func hasBareRows(path string) bool {
	f := format.Named(path)
	return f.IsWorkbook() || f.IsProse() && !f.IsTyped() || passage.IsURL(path)
}

// hasOpenQuote reports whether a record's last cell goes on in the next line.
func hasOpenQuote(all string, line passageLine) bool {
	if line.separator == 0 || line.separator == '|' {
		return false
	}
	cells := cellsOf(all, line.Span, line.separator)
	last := all[cells[len(cells)-1].Start:line.End]
	return strings.HasPrefix(last, `"`) && strings.Count(last, `"`)%2 == 1
}

// nearHighlights keeps the highlighted lines, their neighbours, and the head of a table that they are in.
func nearHighlights(lines []passageLine) (kept []passageLine) {
	const reach = 2
	isStressed := func(line passageLine) bool { return line.isStressed }
	keeps := make([]bool, len(lines)+1)
	tableIsKept := false
	for i, line := range slices.Backward(lines) {
		keeps[i] = slices.ContainsFunc(lines[max(i-reach, 0):min(i+reach+1, len(lines))], isStressed)
		tableIsKept = line.separator != 0 && (tableIsKept || keeps[i])
		keeps[i] = keeps[i] || tableIsKept && (line.isHead || i == 0 || lines[i-1].separator == 0)
	}
	for i, line := range lines {
		switch {
		case keeps[i]:
			kept = append(kept, line)
		case kept != nil && keeps[i+1]:
			kept = append(kept, passageLine{separator: line.separator, isGap: true})
		}
	}
	return kept
}

func drawLines(a *annotated, lines []passageLine, q quotation) *html.Node {
	quote := set(el("blockquote.passage"), "dir", "auto")
	isProse := format.Named(q.Path).IsProse() || passage.IsURL(q.Path)
	isConverted := isProse && !format.Named(q.Path).IsTyped()
	var table, paragraph *html.Node
	var columns figureColumns
	for i, line := range lines {
		words := a.text[line.Start:line.End]
		if line.separator == 0 {
			table = nil
			columns.align()
		}
		switch title := strings.TrimLeft(words, "#"); {
		case line.separator != 0:
			if table == nil {
				table = el("table")
				add(quote, scrolling(table))
			}
			add(table, drawRow(a, line, &columns))
			paragraph = nil
		case line.isGap:
			add(quote, el("p.faint", text("…")))
			paragraph = nil
		case words == "":
			paragraph = nil
		case (isConverted || line.isMarkdown) && title != words && strings.HasPrefix(title, " "):
			add(quote, el("p", line.draw(a, el("strong"), lang.Span{Start: line.End - len(title) + 1, End: line.End})))
			paragraph = nil
		case paragraph == nil:
			paragraph = line.draw(a, el("p"), line.Span)
			add(quote, paragraph)
		default:
			lineBreak := "\n"
			if isProse && runsOn(a.text[lines[i-1].Start:lines[i-1].End], words) {
				lineBreak = " "
			}
			line.draw(a, add(paragraph, text(lineBreak)), line.Span)
		}
	}
	columns.align()
	return quote
}

// draw adds a part of the line to parent, and returns that.
func (l passageLine) draw(a *annotated, parent *html.Node, part lang.Span) *html.Node {
	if !l.isMarkdown {
		a.draw(parent, part.Start, part.End, asWritten)
		return parent
	}
	words := trimmed(a.text, part)
	a.draw(parent, part.Start, words.Start, asWritten) // the indent of a nested item
	return prose{annotated: a}.fragment(parent, words)
}

func drawRow(a *annotated, line passageLine, columns *figureColumns) *html.Node {
	row := el("tr")
	if line.isGap {
		return add(row, el("td.faint", text("…")))
	}
	for column, place := range cellsOf(a.text, line.Span, line.separator) {
		words := a.text[place.Start:place.End]
		read := func(piece string) string { return strings.ReplaceAll(piece, `\|`, "|") }
		if line.separator != '|' && len(words) > 1 && words[0] == '"' && words[len(words)-1] == '"' {
			place = lang.Span{Start: place.Start + 1, End: place.End - 1}
			read = func(piece string) string { return strings.ReplaceAll(piece, `""`, `"`) }
		}
		cell := newCell(line.isHead)
		columns.note(column, cell, a.text[place.Start:place.End])
		if line.isMarkdown {
			line.draw(a, cell, place)
		} else {
			a.draw(cell, place.Start, place.End, read)
		}
		add(row, cell)
	}
	return row
}
