package extract

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// convertWebPage reads HTML that comes from a site. Such a page is mostly the
// menus and footers that all its neighbours have, so where it marks its main
// part only that counts. Its headings keep their anchors.
func convertWebPage(ctx context.Context, source *io.SectionReader, out *writer) error {
	text, err := decode(source)
	if err != nil {
		return err
	}
	web := &webPage{whole: out, main: new(writer)}
	err = (&htmlPage{out: out, withTitle: true, web: web}).write(cancellable{ctx, text})
	if web.main.done.Len() > web.titleBytes {
		*out = *web.main
	}
	return err
}

// A webPage is what an [htmlPage] keeps track of when it comes from a site.
type webPage struct {
	// main gets the title and the main part, and whole gets all the rest.
	whole, main *writer
	titleBytes  int
	mainDepth   int // of the main element, while that is open

	// latestID leads to the place that has been reached: no text has followed it.
	// sectionID is that of a section which has had no heading yet.
	latestID, sectionID string
}

// start is [htmlPage.start] for a web page.
func (w *webPage) start(p *htmlPage, e htmlElement) {
	if w.mainDepth == 0 && (e.tag == atom.Main || p.tag.attr("role") == "main") {
		w.mainDepth, p.out = len(p.open), w.main
		p.out.style = e.style
	}
	p.start(e)
	id := p.tag.attr("id")
	if e.tag == atom.A {
		id = cmp.Or(id, p.tag.attr("name"))
	}
	const maxAnchorBytes = 200
	if len(id) > maxAnchorBytes || strings.ContainsFunc(id, unicode.IsControl) {
		id = ""
	}
	switch {
	case headingLevel(e.tag) > 0:
		p.out.anchor, w.sectionID, w.latestID = cmp.Or(id, w.sectionID, w.latestID), "", ""
	case e.inHeading:
		p.out.anchor = cmp.Or(p.out.anchor, id)
	case e.tag == atom.Section:
		w.sectionID = id
	case id != "" && len(p.open) > w.mainDepth:
		w.latestID = id
	}
}

// end is [htmlPage.end] for a web page.
func (w *webPage) end(p *htmlPage, e htmlElement) {
	switch {
	case e.tag == atom.Title && w.mainDepth == 0 && w.main.done.Len() == 0:
		w.main.heading(1, string(p.out.line))
		w.titleBytes = w.main.done.Len()
	case e.tag == atom.Section:
		w.sectionID = ""
	}
	if p.end(e); len(p.open) < w.mainDepth {
		p.out.endBlocks()
		w.mainDepth, p.out = 0, w.whole
	}
}

// shows reports whether text is more than a heading's controls: its link to itself, or a button to copy it.
func (w *webPage) shows(text []byte, e *htmlElement) bool {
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
