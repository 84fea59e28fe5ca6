package extract

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func convertHTML(ctx context.Context, source *io.SectionReader, out *writer) error {
	text, err := decode(source)
	if err != nil {
		return err
	}
	return writeHTML(cancellable{ctx, text}, out, true)
}

// An htmlPage follows tokens rather than a tree, so that neither a page's size
// nor its unclosed tags matter.
type htmlPage struct {
	out       *writer
	tokens    *html.Tokenizer
	withTitle bool

	skipped      atom.Atom // the element whose content is being left out
	skippedDepth int
	code         *strings.Builder // the content of a <pre> so far
	inHeading    bool
	lists        []int // the next number of each open list, or 0 for bullets
}

func writeHTML(source io.Reader, out *writer, withTitle bool) error {
	p := htmlPage{out: out, tokens: html.NewTokenizer(source), withTitle: withTitle}
	p.tokens.AllowCDATA(true)
	for !out.isFull() {
		kind := p.tokens.Next()
		switch kind {
		case html.ErrorToken:
			p.endCode()
			out.endBlocks()
			out.label, out.style = "", textStyle{}
			if err := p.tokens.Err(); !errors.Is(err, io.EOF) {
				return err
			}
			return nil
		case html.TextToken:
			p.text()
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := p.tokens.TagName()
			tag := atom.Lookup(name)
			if kind != html.EndTagToken {
				p.start(tag)
			}
			if kind != html.StartTagToken {
				p.tokens.NextIsNotRawText() // XHTML's <title/> and <script/>
				p.end(tag)
			}
		}
	}
	return nil
}

func (p *htmlPage) text() {
	switch {
	case p.skipped != 0:
	case p.code != nil:
		p.code.Write(p.tokens.Text())
	default:
		p.out.write(string(p.tokens.Text()))
	}
}

func (p *htmlPage) start(tag atom.Atom) {
	if p.skipped == 0 && p.isUnread(tag) {
		p.skipped = tag
	}
	switch {
	case p.skipped != 0:
		if tag == p.skipped {
			p.skippedDepth++
		}
		// No <main> lies in a menu, so this one was never closed.
		if tag == atom.Main && p.skipped == atom.Nav {
			p.skipped, p.skippedDepth = 0, 0
		}
	case p.code != nil:
		if tag == atom.Br {
			p.code.WriteByte('\n')
		}
	case tag == atom.Pre:
		p.code = new(strings.Builder)
	case headingLevel(tag) > 0:
		p.out.endLine()
		p.out.level, p.inHeading = headingLevel(tag), true
	case tag == atom.Table:
		p.out.startTable()
	case tag == atom.Tr:
		p.out.startRow()
	case tag == atom.Td, tag == atom.Th:
		span, _ := strconv.Atoi(p.attr("colspan"))
		p.out.startCell(span)
	case tag == atom.Li && len(p.out.tables) == 0:
		p.out.endParagraph()
		p.out.label = p.itemLabel()
	case tag == atom.Ul:
		p.lists = append(p.lists, 0)
		p.separate(tag)
	case tag == atom.Ol:
		first, _ := strconv.Atoi(p.attr("start"))
		p.lists = append(p.lists, max(first, 1))
		p.separate(tag)
	case tag == atom.Img:
		if description := p.attr("alt"); description != "" {
			p.out.write(" " + description + " ")
		}
	case tag == atom.Sup:
		p.out.style.script = superscript
	default:
		p.separate(tag)
	}
}

func (p *htmlPage) end(tag atom.Atom) {
	switch {
	case p.skipped != 0:
		if tag == p.skipped {
			if p.skippedDepth--; p.skippedDepth == 0 {
				p.skipped = 0
			}
		}
	case tag == atom.Pre:
		p.endCode()
	case p.code != nil:
	case headingLevel(tag) > 0:
		p.out.endLine()
		p.inHeading = false
	case tag == atom.Table:
		p.out.endTable()
	case tag == atom.Sup:
		p.out.style.script = baseline
	case tag == atom.Ul, tag == atom.Ol:
		p.lists = p.lists[:max(len(p.lists)-1, 0)]
		fallthrough
	case tag == atom.Li:
		p.out.endParagraph()
		p.out.label = ""
	default:
		p.separate(tag)
	}
}

// separate keeps the text on the two sides of a block's tag apart.
func (p *htmlPage) separate(tag atom.Atom) {
	switch tag {
	case atom.Br, atom.Div:
		if p.inHeading {
			p.out.write(" ")
			return
		}
		p.out.endParagraph()
	case atom.P, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dt, atom.Dd, atom.Hr, atom.Blockquote,
		atom.Section, atom.Article, atom.Aside, atom.Main, atom.Header, atom.Footer, atom.Address, atom.Center,
		atom.Figure, atom.Figcaption, atom.Caption, atom.Details, atom.Summary, atom.Form, atom.Fieldset, atom.Legend:
		p.out.endParagraph()
		p.inHeading = false
	case atom.Button, atom.Label, atom.Option:
		p.out.write(" ")
	}
}

func (p *htmlPage) itemLabel() string {
	last := len(p.lists) - 1
	if last < 0 || p.lists[last] == 0 {
		return "- "
	}
	p.lists[last]++
	return strconv.Itoa(p.lists[last]-1) + ". "
}

func (p *htmlPage) endCode() {
	if p.code != nil {
		p.out.verbatim(strings.Trim(p.code.String(), "\n"))
		p.code = nil
	}
}

func (p *htmlPage) isUnread(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Noframes, atom.Iframe, atom.Svg, atom.Nav:
		return true
	}
	return tag == atom.Title && !p.withTitle
}

func (p *htmlPage) attr(name string) string {
	for more := true; more; {
		var key, value []byte
		if key, value, more = p.tokens.TagAttr(); string(key) == name {
			return string(value)
		}
	}
	return ""
}

func headingLevel(tag atom.Atom) int {
	if tag == atom.Title {
		return 1
	}
	return slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, tag) + 1
}
