// Package html reads web pages, and e-books, whose chapters are such pages.
package html

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/formula"
	"docagent/localtools/extract/internal/xmltree"
)

// File writes a saved page, under its title.
func File(ctx context.Context, source *io.SectionReader, out *doc.Writer) error {
	text, err := doc.Decode(source)
	if err != nil {
		return err
	}
	return (&pageReader{out: out, withTitle: true}).write(doc.Interruptible(ctx, text))
}

// A pageReader follows tokens rather than a tree, so that neither a page's size
// nor its unclosed tags matter.
type pageReader struct {
	out       *doc.Writer
	withTitle bool
	isFramed  bool     // in another page
	web       *webPage // nil unless the page comes from a site
	// linked returns the style sheet at an address, in the formats that hold their own.
	linked func(href string) styleSheet
	// stored does the same for pictures.
	stored func(src string) doc.Picture
	// isEnclosed says that the page is a part of a document, such as a message, that is read without the pictures it links to.
	isEnclosed bool

	tokens *html.Tokenizer
	tag    xmltree.Node // the latest start tag
	open   []element    // innermost last
	sheets []styleSheet

	code    *listing // nil outside a <pre>
	figure  *figure  // nil outside a <figure>
	drawing *drawing // nil outside an <svg> that may be a chart
	lists   []itemList
	options selectOptions
	// Whether the current row of a table has had text in a <th>, and in a <td>.
	rowHasLabel, rowHasData bool
}

// An element is an open one, with what it has inherited.
type element struct {
	tag   atom.Atom
	name  string
	class string
	style doc.Style
	// removed elements take no room on the page, unlike those whose text is hidden.
	removed   bool
	inHeading bool
	apart     bool // its style sets it off from the text around it
	hasGap    bool // its style leaves some room beside it
	inDrawing bool // of SVG
	numbering numberingRole
	// partsChildren is true of a flex or grid box, whose children stand apart from one another.
	partsChildren bool
}

// Write writes HTML in UTF-8 that is a part of another document, and so has no title of its own.
func Write(source io.Reader, out *doc.Writer) error {
	return (&pageReader{out: out, isEnclosed: true}).write(source)
}

func (p *pageReader) write(source io.Reader) error {
	p.tokens, p.open, p.sheets = html.NewTokenizer(source), []element{{}}, []styleSheet{{}}
	p.tokens.AllowCDATA(true)
	for !p.out.IsFull() {
		switch kind := p.tokens.Next(); kind {
		case html.ErrorToken:
			p.closeFrom(1)
			p.out.EndBlocks()
			p.out.Label = ""
			if err := p.tokens.Err(); !errors.Is(err, io.EOF) {
				return err
			}
			return nil
		case html.TextToken:
			p.text(p.tokens.Text())
		case html.StartTagToken, html.SelfClosingTagToken:
			p.openElement(p.readTag(), kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			name, _ := p.tokens.TagName()
			p.closeElement(name)
		}
	}
	return nil
}

// readTag fills in p.tag.
func (p *pageReader) readTag() atom.Atom {
	name, more := p.tokens.TagName()
	tag := atom.Lookup(name)
	p.tag = xmltree.Node{Name: atom.String(name), Attrs: p.tag.Attrs[:0]}
	for more {
		var key, value []byte
		key, value, more = p.tokens.TagAttr()
		if tag == atom.Link || isFrame(tag) || tag == atom.Img && string(key) == "src" || !isUnreadAttribute(key) {
			p.tag.Attrs = append(p.tag.Attrs, xml.Attr{Name: xml.Name{Local: atom.String(key)}, Value: string(value)})
		}
	}
	return tag
}

// isUnreadAttribute knows the bulk of a page's attributes, which are not worth copying.
func isUnreadAttribute(name []byte) bool {
	switch string(name) {
	case "href", "src", "srcset", "title", "d":
		return true
	}
	return bytes.HasPrefix(name, []byte("data-"))
}

func (p *pageReader) current() *element { return &p.open[len(p.open)-1] }

func (p *pageReader) openElement(tag atom.Atom, closesItself bool) {
	if closesItself {
		p.tokens.NextIsNotRawText() // XHTML's <title/> and <script/>
	}
	p.closeImplied(tag)
	if len(p.open) > xmltree.MaxDepth {
		p.closeFrom(xmltree.MaxDepth / 2) // tags that were never closed
	}
	if p.tag.Name == "math" || strings.HasSuffix(p.tag.Name, ":math") {
		if !closesItself {
			p.writeMath()
		}
		return
	}
	e := p.styledElement(tag)
	p.open, p.out.Style = append(p.open, e), e.style
	p.openPicture(e)
	switch {
	case !e.removed && p.web != nil:
		p.web.start(p, e)
	case !e.removed:
		p.start(e)
	case !p.open[len(p.open)-2].removed:
		p.standIn(e)
	}
	if closesItself || isVoid(tag) {
		p.closeFrom(len(p.open) - 1)
	}
}

func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Br, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta, atom.Base, atom.Col, atom.Frame, atom.Area, atom.Embed, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

// closeImplied closes the elements whose end tags may be left out before tag.
func (p *pageReader) closeImplied(tag atom.Atom) {
	type tags = []atom.Atom
	closeAny := func(closed, unless tags) {
		for i := len(p.open) - 1; i > 0 && p.open[i].tag != atom.Table && !slices.Contains(unless, p.open[i].tag); i-- {
			if slices.Contains(closed, p.open[i].tag) {
				p.closeFrom(i)
			}
		}
	}
	switch tag {
	case atom.Td, atom.Th:
		closeAny(tags{atom.Td, atom.Th}, tags{atom.Tr})
	case atom.Tr:
		closeAny(tags{atom.Tr, atom.Td, atom.Th, atom.Caption}, nil)
	case atom.Thead, atom.Tbody, atom.Tfoot:
		closeAny(tags{atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Caption}, nil)
	case atom.Li:
		closeAny(tags{atom.Li}, tags{atom.Ul, atom.Ol, atom.Menu, atom.Nav})
	case atom.Dt, atom.Dd:
		closeAny(tags{atom.Dt, atom.Dd}, tags{atom.Dl})
	case atom.Option:
		closeAny(tags{atom.Option}, tags{atom.Select})
	case atom.Main: // none lies in a menu, so that one was never closed
		closeAny(tags{atom.Nav}, nil)
	}
	if isBlock(tag) || headingLevel(tag) > 0 || tag == atom.Table || tag == atom.Pre || tag == atom.Div {
		closeAny(tags{atom.P}, tags{atom.Div, atom.Td, atom.Th, atom.Button, atom.Object, atom.Template, atom.Svg})
	}
}

func (p *pageReader) closeElement(name []byte) {
	tag := atom.Lookup(name)
	for i := len(p.open) - 1; i > 0; i-- {
		e := &p.open[i]
		if e.name == string(name) || headingLevel(e.tag) > 0 && headingLevel(tag) > 0 {
			p.closeFrom(i)
			return
		}
		if e.tag == atom.Table { // a stray tag in a table does not close what is around it
			break
		}
	}
	if tag == atom.Br || isBlock(tag) || tag == atom.Div {
		p.breakLine()
	}
}

// closeFrom closes open[index] and all inside it.
func (p *pageReader) closeFrom(index int) {
	for len(p.open) > index {
		e := *p.current()
		p.open = p.open[:len(p.open)-1]
		p.closePicture()
		if !e.removed && p.web != nil {
			p.web.end(p, e)
		} else if !e.removed {
			p.end(e)
		}
		p.out.Style = p.current().style
	}
}

func (p *pageReader) text(text []byte) {
	p.describePicture(text)
	switch e := p.current(); {
	case e.tag == atom.Style:
		p.sheets[0].add(string(text))
	case e.removed, p.web != nil && !p.web.shows(text, e):
	case p.options.open:
		p.options.addText(text)
	case p.code != nil && !e.style.Hidden:
		p.code.write(text, e)
	default:
		p.out.Write(string(text))
	}
}

// writeMath reads a <math> element to its end.
func (p *pageReader) writeMath() {
	const maxNodes = 1 << 18
	open := []*xmltree.Element{{Node: xmltree.Node{Name: "math"}}}
	for count := 0; len(open) > 0 && count < maxNodes; count++ {
		parent := open[len(open)-1]
		switch kind := p.tokens.Next(); kind {
		case html.ErrorToken:
			count = maxNodes
		case html.TextToken:
			parent.Inner = append(parent.Inner, &xmltree.Element{Node: xmltree.Node{Text: string(p.tokens.Text())}})
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := p.readTag()
			child := &xmltree.Element{Node: xmltree.Node{Name: withoutPrefix(p.tag.Name), Attrs: slices.Clone(p.tag.Attrs)}}
			parent.Inner = append(parent.Inner, child)
			if kind == html.StartTagToken && !isVoid(tag) && len(open) < xmltree.MaxDepth {
				open = append(open, child)
			}
		case html.EndTagToken:
			name, _ := p.tokens.TagName()
			isNamed := func(e *xmltree.Element) bool { return e.Name == withoutPrefix(string(name)) }
			if isNamed(parent) && len(open) > 1 {
				open = open[:len(open)-1]
			} else if isNamed(open[0]) || !slices.ContainsFunc(open, isNamed) {
				count = maxNodes // its end, or that of something around it
			}
		}
	}
	if !p.current().removed {
		p.out.Equation(formula.MathML(open[0]))
	}
}

func withoutPrefix(name string) string { return name[strings.IndexByte(name, ':')+1:] }
