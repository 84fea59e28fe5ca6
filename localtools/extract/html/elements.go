package html

import (
	"cmp"
	"net/url"
	"path"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"docagent/internal/format"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/numbering"
	"docagent/localtools/extract/internal/xmltree"
)

// start writes what an element begins with. Its attributes are in p.tag.
func (p *pageReader) start(e element) {
	if p.code != nil {
		p.code.tag(e, true)
		return
	}
	switch e.tag {
	case atom.Pre:
		p.code = &listing{depth: len(p.open)}
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Title:
		p.out.EndLine()
		p.out.Level = headingLevel(e.tag)
	case atom.Table:
		p.out.StartTable()
	case atom.Caption:
		p.out.EndLine()
	case atom.Tr:
		p.out.StartRow()
		p.rowHasLabel, p.rowHasData = false, false
	case atom.Td, atom.Th:
		const widest = 1000 // as in browsers
		p.out.StartCell(min(p.tag.Number("colspan"), widest))
		p.out.SpanRows(p.tag.Number("rowspan"))
		if p.tag.Attr("rowspan") == "0" {
			p.out.SpanRows(doc.MaxRows)
		}
	case atom.Ul, atom.Ol:
		p.lists = append(p.lists, newItemList(p.tag))
		p.breakLine()
	case atom.Li:
		p.breakLine()
		p.out.Label = p.itemLabel()
	case atom.Img:
		p.writeImage()
	case atom.Frame, atom.Embed, atom.Object:
		p.writeFrame()
	case atom.Input:
		p.out.EndFigure()
		p.writeInput()
	case atom.Select:
		p.options = selectOptions{open: true}
	case atom.Option:
		p.options.texts = append(p.options.texts, nil)
		if p.hasAttr("selected") {
			p.options.selected = append(p.options.selected, len(p.options.texts)-1)
		}
		p.separate(e)
	case atom.Link:
		const mostSheets = 16
		if p.linked != nil && strings.EqualFold(p.tag.Attr("rel"), "stylesheet") && len(p.sheets) < mostSheets {
			p.sheets = append(p.sheets, p.linked(p.tag.Attr("href")))
		}
	default:
		if role := p.tag.Attr("role"); (role == "checkbox" || role == "radio" || role == "switch") && p.hasAttr("aria-checked") {
			p.out.TickBox(p.tag.Attr("aria-checked") == "true")
		}
		p.separate(e)
	}
}

func (p *pageReader) end(e element) {
	if p.code != nil && len(p.open) >= p.code.depth {
		p.code.tag(e, false)
		return
	}
	switch e.tag {
	case atom.Pre:
		if p.code != nil {
			p.out.VerbatimOf(doc.Code, strings.Trim(string(p.code.text), "\n"))
			p.code = nil
		}
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Title:
		p.out.EndLine()
	case atom.Table:
		p.out.EndTable()
	case atom.Caption:
		p.out.Kind = doc.Caption
		p.out.EndLine()
	case atom.Tr:
		if p.rowHasLabel && !p.rowHasData || p.current().tag == atom.Thead {
			p.out.HeaderRow()
		} else if p.rowHasLabel {
			p.out.DataRow()
		}
	case atom.Td, atom.Th:
		// An empty <td> may be the corner of a header.
		p.rowHasData = p.rowHasData || e.tag == atom.Td && !p.out.CellIsEmpty()
		p.rowHasLabel = p.rowHasLabel || e.tag == atom.Th && !p.out.CellIsEmpty()
		p.out.EndCell()
	case atom.Ul, atom.Ol:
		p.lists = p.lists[:max(len(p.lists)-1, 0)]
		fallthrough
	case atom.Li:
		p.breakLine()
		p.out.Label = ""
	case atom.Select:
		p.out.WriteApart(p.options.shown())
		p.options = selectOptions{}
	default:
		p.separate(e)
	}
}

// standIn writes what is left of an element whose content is not read.
func (p *pageReader) standIn(e element) {
	switch {
	case e.tag == atom.Nav:
		p.out.Space()
	case e.tag == atom.Iframe && !p.hasAttr("hidden") && parseDeclarations(p.tag.Attr("style")).display != "none":
		p.writeFrame()
	}
}

func isFrame(tag atom.Atom) bool {
	return tag == atom.Iframe || tag == atom.Frame || tag == atom.Embed || tag == atom.Object
}

// writeFrame marks a document that the page shows inside itself. Frames with other addresses are videos, maps and advertisements.
func (p *pageReader) writeFrame() {
	p.out.EndFigure()
	address, err := url.Parse(cmp.Or(p.tag.Attr("src"), p.tag.Attr("data")))
	switch {
	case p.tag.Attr("srcdoc") != "" && !p.isFramed:
		inner := pageReader{out: p.out, isFramed: true, isEnclosed: p.isEnclosed}
		p.out.Aside(func() { _ = inner.write(strings.NewReader(p.tag.Attr("srcdoc"))) }) // a string has no faults to report
	case err == nil && format.Named(address.Path).IsDocument():
		p.out.NotReadAside("a frame that shows " + path.Base(address.Path))
	}
}

// separate keeps the text on the two sides of a tag apart, if a browser does.
func (p *pageReader) separate(e element) {
	switch {
	case e.tag == atom.Br, e.tag == atom.Div, isBlock(e.tag):
		p.breakLine()
	case e.tag == atom.Button, e.tag == atom.Label, e.tag == atom.Option, e.tag == atom.Textarea, e.apart:
		p.out.Space()
	case e.hasGap, e.inDrawing && e.name != "tspan", e.tag == atom.Q, e.tag == atom.Video, e.tag == atom.Audio, e.tag == atom.Canvas, e.tag == atom.Meter, e.tag == atom.Progress:
		p.out.EndFigure()
	}
}

// breakLine ends the line, except in a heading or a caption, which are one line each.
func (p *pageReader) breakLine() {
	switch {
	case p.current().removed || p.code != nil:
	case p.current().inHeading:
		p.out.Space()
	default:
		p.out.EndLine()
	}
}

func isBlock(tag atom.Atom) bool {
	switch tag {
	case atom.P, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dt, atom.Dd, atom.Hr, atom.Blockquote,
		atom.Section, atom.Article, atom.Aside, atom.Main, atom.Header, atom.Footer, atom.Address, atom.Center,
		atom.Figure, atom.Figcaption, atom.Details, atom.Summary, atom.Form, atom.Fieldset, atom.Legend,
		atom.Dialog, atom.Menu, atom.Hgroup, atom.Search:
		return true
	}
	return false
}

func headingLevel(tag atom.Atom) int {
	switch tag {
	case atom.Title:
		return 1
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(tag.String()[1] - '0')
	}
	return 0
}

func (p *pageReader) hasAttr(name string) bool {
	const missing = "\x00"
	return p.tag.AttrOr(name, missing) != missing
}

// An itemList has no format if it is one of bullets.
type itemList struct {
	numbering.Level
	step int
}

func newItemList(tag xmltree.Node) itemList {
	start, err := strconv.Atoi(tag.Attr("start"))
	list := itemList{Level: numbering.Level{Start: start}, step: 1}
	if tag.AttrOr("reversed", "no") != "no" {
		list.step = -1
	}
	if err != nil {
		list.Start = 1
	}
	// A list that counts down from its own length is given no numbers rather than wrong ones.
	if tag.Name == "ol" && (err == nil || list.step > 0) {
		list.Format = numbering.FormatLike(tag.Attr("type"))
	}
	return list
}

func (p *pageReader) itemLabel() string {
	if len(p.lists) == 0 || p.lists[len(p.lists)-1].Format == "" {
		if p.out.InCell() {
			return "• " // within a row, a hyphen would pass for a minus
		}
		return "- "
	}
	list := &p.lists[len(p.lists)-1]
	if value, err := strconv.Atoi(p.tag.Attr("value")); err == nil {
		list.Ahead = value - list.Start
	}
	label := list.Numeral() + ". "
	list.Ahead += list.step
	return label
}

func (p *pageReader) writeInput() {
	switch strings.ToLower(p.tag.Attr("type")) {
	case "checkbox", "radio":
		p.out.TickBox(p.hasAttr("checked"))
	case "hidden", "password", "submit", "reset", "button", "image", "file":
	default:
		p.out.WriteApart(p.tag.Attr("value"))
	}
}

// selectOptions are those of the <select> that is open.
type selectOptions struct {
	open     bool
	texts    [][]byte
	selected []int
}

func (o *selectOptions) addText(text []byte) {
	if last := len(o.texts) - 1; last >= 0 {
		o.texts[last] = append(o.texts[last], text...)
	}
}

// shown returns the chosen options. With none chosen, it lists what there is to choose from.
func (o *selectOptions) shown() string {
	var texts []string
	for _, i := range o.selected {
		texts = append(texts, strings.TrimSpace(string(o.texts[i])))
	}
	if len(texts) > 0 || len(o.texts) == 0 {
		return strings.Join(texts, ", ")
	}
	for _, text := range o.texts {
		texts = append(texts, strings.TrimSpace(string(text)))
	}
	return "[choose: " + strings.Join(texts, " / ") + "]"
}
