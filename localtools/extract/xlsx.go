package extract

import (
	"cmp"
	"strconv"
	"strings"
)

// A workbook holds what the sheets of an Excel file share.
type workbook struct {
	archive  *archive
	sheets   []sheetPart
	texts    []richText
	styles   []cellStyle
	people   map[string]string // the authors of threaded comments, by id
	from1904 bool
	// uncalculated says that the program that wrote the file left its formulas to Excel.
	uncalculated bool
	// valuesOnly asks for numbers to calculate with, and for no comments.
	valuesOnly bool
}

type sheetPart struct {
	name, part string
	hidden     bool
}

type cellStyle struct {
	format *numberFormat
	font   textStyle
}

// richText is a string, or else runs that have fonts of their own.
type richText struct {
	plain string
	runs  []textRun
}

type textRun struct {
	text string
	font *textStyle // nil for that of the cell
}

func convertXLSX(a *archive, out *writer) error {
	book, err := openWorkbook(a)
	if err != nil {
		return err
	}
	for _, part := range book.sheets {
		sheet, err := book.readSheet(part, out)
		if err != nil {
			return err
		}
		if part.hidden {
			part.name += " (hidden sheet)"
		}
		out.heading(1, part.name)
		sheet.write(out)
	}
	return nil
}

func openWorkbook(a *archive) (*workbook, error) {
	main, err := a.mainPart("xl/workbook.xml")
	if err != nil {
		return nil, err
	}
	relations, err := a.relations(main)
	if err != nil {
		return nil, err
	}
	parts := partsByID(relations)
	b := &workbook{archive: a, people: map[string]string{}}
	err = cmp.Or(
		a.scan(main, func(n node) {
			switch n.name {
			case "workbookPr":
				b.from1904 = b.from1904 || isTrue(n.attr("date1904"))
			case "calcPr":
				b.uncalculated = isTrue(n.attr("fullCalcOnLoad"))
			case "sheet":
				b.sheets = append(b.sheets, sheetPart{n.attr("name"), parts[n.attr("id")], n.attrOr("state", "visible") != "visible"})
			}
		}),
		b.readStyles(partOfKind(relations, "styles")),
		a.scan(cmp.Or(partOfKind(relations, "sharedStrings"), "xl/sharedStrings.xml"), func(n node) {
			if n.name == "si" {
				b.texts = append(b.texts, readRichText(n))
			}
		}),
		a.scan(partOfKind(relations, "person"), func(n node) { b.people[n.attr("id")] = n.attr("displayName") }))
	if err == nil && len(b.sheets) == 0 {
		return nil, damaged("it has no sheets")
	}
	return b, err
}

func (b *workbook) readStyles(part string) error {
	var fonts []textStyle
	formats := map[int]*numberFormat{}
	return b.archive.scan(part, func(list node) {
		if list.name != "numFmts" && list.name != "fonts" && list.name != "cellXfs" {
			return
		}
		for n := range list.descendants() {
			switch id := n.number("numFmtId"); n.name {
			case "numFmt":
				formats[id] = parseNumberFormat(n.attr("formatCode"))
			case "font":
				fonts = append(fonts, readCellFont(n))
			case "xf":
				if formats[id] == nil {
					formats[id] = parseNumberFormat(builtInFormat(id))
				}
				b.styles = append(b.styles, cellStyle{formats[id], at(fonts, n.number("fontId"))})
			}
		}
	})
}

// at returns the zero value for an index that is out of range.
func at[T any](items []T, index int) (item T) {
	if index >= 0 && index < len(items) {
		return items[index]
	}
	return item
}

func readCellFont(font node) (style textStyle) {
	for n := range font.children() {
		switch n.name {
		case "strike":
			style.struck = settingOf(n) == settingOn
		case "vertAlign":
			style.script = scriptNamed(n.attr("val"))
		case "name", "rFont":
			style.font = symbolFontNamed(n.attr("val"))
		}
	}
	return style
}

func readRichText(item node) (text richText) {
	for n := range item.children() { // and not the pronunciation guides, which lie deeper
		switch n.name {
		case "t":
			text.plain = unescapeCell(n.content())
		case "r":
			var run textRun
			for part := range n.children() {
				switch part.name {
				case "rPr":
					run.font = new(readCellFont(part))
				case "t":
					run.text = unescapeCell(part.content())
				}
			}
			text.runs = append(text.runs, run)
		}
	}
	return text
}

// unescapeCell decodes the _x000D_ with which Excel stores what XML cannot hold.
func unescapeCell(text string) string {
	const escapeBytes = len("_x000D_")
	var plain strings.Builder
	for {
		i := strings.Index(text, "_x")
		if i < 0 || len(text) < i+escapeBytes {
			return plain.String() + text
		}
		code, err := strconv.ParseUint(text[i+2:i+escapeBytes-1], 16, 16)
		if err != nil || text[i+escapeBytes-1] != '_' {
			plain.WriteString(text[:i+2])
			text = text[i+2:]
			continue
		}
		plain.WriteString(text[:i] + string(rune(code)))
		text = text[i+escapeBytes:]
	}
}

// show returns the text with the marks for its fonts.
func (t richText) show(font textStyle) string {
	if len(t.runs) == 0 && font == (textStyle{}) {
		return t.plain
	}
	var line writer
	line.styled(font, t.plain)
	for _, run := range t.runs {
		line.styled(*cmp.Or(run.font, &font), run.text)
	}
	return strings.TrimSuffix(string(line.finish()), "\n")
}
