package extract

import (
	"cmp"
	"strconv"
	"strings"
)

type wordDocument struct {
	out    *writer
	styles map[string]wordStyle
	lists  wordLists
}

// A wordStyle is what matters here of a named style or of one paragraph's own.
type wordStyle struct {
	basedOn   string
	heading   int // bodyLevel, or more, for text that says it is no heading
	list      string
	listLevel int
}

const bodyLevel = 10

func convertDOCX(a *archive, out *writer) error {
	body, err := a.mainPart("word/document.xml")
	if err != nil {
		return err
	}
	relations, err := a.relations(body)
	if err != nil {
		return err
	}
	d := wordDocument{out: out, styles: map[string]wordStyle{}, lists: wordLists{}}
	if err := a.scan(partOfKind(relations, "styles"), d.defineStyle); err != nil {
		return err
	}
	if err := a.scan(partOfKind(relations, "numbering"), d.lists.define); err != nil {
		return err
	}
	if err := a.parse(body, d.visit); err != nil {
		return err
	}
	for _, kind := range [...]string{"diagramData", "chart", "footnotes", "endnotes", "comments", "header", "footer"} {
		for _, r := range relations {
			if r.kind != kind {
				continue
			}
			visit := d.visit
			if kind == "diagramData" || kind == "chart" {
				visit = drawing{out}.visit
			}
			if err := a.parse(r.part, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *wordDocument) defineStyle(n node) {
	if n.name == "style" {
		d.styles[n.attr("styleId")] = readWordStyle(n)
	}
}

func readWordStyle(properties node) (style wordStyle) {
	for n := range properties.descendants() {
		switch n.name {
		case "name":
			// Word translates the id of a built-in style, but not its name.
			name := strings.ToLower(n.attr("val"))
			if level, ok := strings.CutPrefix(name, "heading "); ok {
				style.heading, _ = strconv.Atoi(level)
			} else if name == "title" {
				style.heading = 1
			}
		case "basedOn", "pStyle":
			style.basedOn = n.attr("val")
		case "outlineLvl":
			style.heading = n.number("val") + 1
		case "numId":
			style.list = n.attr("val")
		case "ilvl":
			style.listLevel = n.number("val")
		case "pPrChange":
			n.content() // the style before a tracked change
		}
	}
	return style
}

func (d *wordDocument) applyStyle(style wordStyle) {
	const longestChain = 16 // styles may be based on each other in a circle
	for range longestChain {
		base, ok := d.styles[style.basedOn]
		if !ok {
			break
		}
		if style.list == "" {
			style.list, style.listLevel = base.list, cmp.Or(style.listLevel, base.listLevel)
		}
		style.basedOn, style.heading = base.basedOn, cmp.Or(style.heading, base.heading)
	}
	if style.heading < bodyLevel {
		d.out.level = style.heading
	}
	if label := d.lists.next(style.list, style.listLevel); label != "" {
		d.out.write(label + " ")
	}
}

func (d *wordDocument) visit(n node) {
	switch n.name {
	case "t":
		d.out.write(n.content())
	case "tab", "ptab", "br", "cr":
		d.out.write(" ")
	case "noBreakHyphen":
		d.out.write("-")
	case "p":
		n.each(d.visit)
		d.out.endParagraph()
		d.out.label = ""
	case "r":
		n.each(d.visit)
		d.out.style = textStyle{}
	case "pPr":
		d.applyStyle(readWordStyle(n))
	case "tbl", "tr", "tc":
		visitTable(n, d.out, d.visit)
	case "vertAlign":
		if n.attr("val") == "superscript" {
			d.out.style.script = superscript
		}
	case "gridSpan":
		d.out.spanCell(n.number("val"))
	case "txbxContent":
		d.out.aside(func() { n.each(d.visit) })
	case "footnoteReference", "endnoteReference":
		d.out.write(noteLabel(n))
	case "footnote", "endnote":
		if cmp.Or(n.attr("type"), "normal") == "normal" { // the others are separators
			d.out.label = noteLabel(n) + ": "
			n.each(d.visit)
		}
	case "comment":
		d.out.label = "Comment: "
		n.each(d.visit)
	case "Fallback", "del", "moveFrom", "rt":
		// A second copy for older programs, text that was struck out or moved,
		// and pronunciation guides.
	default:
		n.each(d.visit)
	}
}

func noteLabel(n node) string {
	if strings.HasPrefix(n.name, "endnote") {
		return "[^e" + strconv.Itoa(n.number("id")) + "]"
	}
	return "[^" + strconv.Itoa(n.number("id")) + "]"
}
