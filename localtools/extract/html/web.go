package html

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"docagent/localtools/extract/doc"
)

// WebPage reads HTML that comes from a site. Such a page is mostly the
// menus and footers that all its neighbours have, so where it marks its main
// part only that counts. Its headings keep their anchors.
func WebPage(ctx context.Context, source *io.SectionReader, out *doc.Writer) error {
	text, err := doc.Decode(source)
	if err != nil {
		return err
	}
	web := &webPage{whole: out, main: &doc.Writer{Album: out.Album}}
	err = (&pageReader{out: out, withTitle: true, web: web}).write(doc.Interruptible(ctx, text))
	if web.main.Size() > web.titleBytes {
		*out = *web.main
	}
	return err
}

// A webPage is what an [pageReader] keeps track of when it comes from a site.
type webPage struct {
	// main gets the title and the main part, and whole gets all the rest.
	whole, main *doc.Writer
	titleBytes  int
	mainDepth   int // of the main element, while that is open

	// latestID leads to the place that has been reached: no text has followed it.
	// sectionID is that of a section which has had no heading yet.
	latestID, sectionID string
}

// start is [pageReader.start] for a web page.
func (w *webPage) start(p *pageReader, e element) {
	if w.mainDepth == 0 && (e.tag == atom.Main || p.tag.Attr("role") == "main") {
		w.mainDepth, p.out = len(p.open), w.main
		p.out.Style = e.style
	}
	p.start(e)
	id := p.tag.Attr("id")
	if e.tag == atom.A {
		id = cmp.Or(id, p.tag.Attr("name"))
	}
	const maxAnchorBytes = 200
	if len(id) > maxAnchorBytes || strings.ContainsFunc(id, unicode.IsControl) {
		id = ""
	}
	switch {
	case headingLevel(e.tag) > 0:
		p.out.Anchor, w.sectionID, w.latestID = cmp.Or(id, w.sectionID, w.latestID), "", ""
	case e.inHeading:
		p.out.Anchor = cmp.Or(p.out.Anchor, id)
	case e.tag == atom.Section:
		w.sectionID = id
	case id != "" && len(p.open) > w.mainDepth:
		w.latestID = id
	}
}

// end is [pageReader.end] for a web page.
func (w *webPage) end(p *pageReader, e element) {
	switch {
	case e.tag == atom.Title && w.mainDepth == 0 && w.main.Size() == 0:
		w.main.Heading(1, string(p.out.Pending()))
		w.titleBytes = w.main.Size()
	case e.tag == atom.Section:
		w.sectionID = ""
	}
	p.end(e)
	if len(p.open) < w.mainDepth {
		p.out.EndBlocks()
		w.mainDepth, p.out = 0, w.whole
	}
}

// shows reports whether text is more than a heading's controls: its link to itself, or a button to copy it.
func (w *webPage) shows(text []byte, e *element) bool {
	text = bytes.TrimSpace(text)
	if len(text) > 0 {
		w.latestID = ""
	}
	switch {
	case e.inHeading && e.tag == atom.A:
		return string(text) != "§" && string(text) != "¶" && string(text) != "#"
	case e.inHeading && e.tag == atom.Button:
		return !bytes.HasPrefix(text, []byte("Copy "))
	}
	return true
}
