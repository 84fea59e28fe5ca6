package office

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/xmltree"
)

// PPTX writes a deck of slides, a page each, with their notes and comments.
func (r Reader) PPTX(ctx context.Context, source *io.SectionReader, out *doc.Writer) error {
	a, err := r.open(ctx, source)
	if err != nil {
		return err
	}
	deck, err := mainPart(a.Document, "ppt/presentation.xml")
	if err != nil {
		return err
	}
	relations, err := relationsOf(a.Document, deck)
	if err != nil {
		return err
	}
	parts := partsByID(relations)
	// The names of the parts keep the order in which the slides were made.
	var slides []string
	err = a.Parse(deck, func(root xmltree.Node) {
		for n := range root.Descendants() {
			for _, attr := range n.Attrs {
				if n.Name == "sldId" && attr.Name.Local == "id" && attr.Name.Space != "" {
					slides = append(slides, parts[attr.Value])
				}
			}
		}
	})
	authors := map[string]string{}
	for _, kind := range []string{"commentAuthors", "authors"} {
		err = cmp.Or(err, a.Scan(partOfKind(relations, kind), func(n xmltree.Node) { authors[n.Attr("id")] = n.Attr("name") }))
	}
	writer := deckWriter{file: a, out: out, authors: authors, templates: map[string]doc.Marked{}}
	for i := 0; i < len(slides) && err == nil; i++ {
		err = writer.slide(slides[i])
	}
	return cmp.Or(err, a.err)
}

type deckWriter struct {
	*file
	out       *doc.Writer
	authors   map[string]string     // of comments, by id
	templates map[string]doc.Marked // the text of each layout and master that has been read, by its part
}

// templateText returns the fixed text that a layout or a master puts on its slides.
func (w *deckWriter) templateText(part string) doc.Marked {
	text, isKnown := w.templates[part]
	if isKnown || part == "" {
		return text
	}
	w.templates[part] = ""
	data, err := w.content(part)
	w.fail(err)
	if mayHaveFixedText(data) {
		d := drawing{out: w.out, links: w.linksOf(part), isTemplate: true}
		text = w.out.Capture(func() { w.fail(xmltree.Parse(bytes.NewReader(data), d.visit)) })
	}
	if bytes.Contains(data, []byte("sldLayout ")) && !bytes.Contains(data, []byte(`showMasterSp="0"`)) {
		relations, err := relationsOf(w.Document, part)
		w.fail(err)
		text += w.templateText(partOfKind(relations, "slideMaster"))
	}
	w.templates[part] = text
	return text
}

// mayHaveFixedText looks for text outside the placeholders. Most templates have
// none, and parsing them would take longer than the slides do.
func mayHaveFixedText(template []byte) bool {
	for shape := range bytes.SplitSeq(template, []byte(":cNvPr ")) {
		if bytes.Contains(shape, []byte(":t>")) && !bytes.Contains(shape, []byte(":ph")) {
			return true
		}
	}
	return false
}

func (w *deckWriter) slide(slide string) error {
	a, out := w.Document, w.out
	relations, err := relationsOf(a, slide)
	if err != nil {
		return err
	}
	out.NewPage()
	d := drawing{out: out, links: links{w.file, partsByID(relations)}}
	showsTemplate := true
	body := out.Capture(func() {
		err = a.Parse(slide, func(root xmltree.Node) {
			if !xmltree.IsTrue(root.AttrOr("show", "1")) {
				out.Line(doc.Text, "(hidden slide)")
			}
			showsTemplate = xmltree.IsTrue(root.AttrOr("showMasterSp", "1"))
			d.visit(root)
		})
	})
	out.Heading(1, d.title)
	out.Paste(body)
	if showsTemplate {
		out.Margins(w.templateText(partOfKind(relations, "slideLayout")))
	}
	if notes := partOfKind(relations, "notesSlide"); notes != "" {
		out.Label, d.links = "Speaker notes: ", w.linksOf(notes)
		err = cmp.Or(err, a.Parse(notes, d.visit))
	}
	for _, r := range relations {
		if r.kind != "comments" {
			continue
		}
		err = cmp.Or(err, a.Scan(r.part, func(n xmltree.Node) {
			if n.Name == "cm" {
				writeSlideComment(n.Load(), w.authors, out)
			}
		}))
	}
	out.Label = ""
	return err
}

// writeSlideComment writes a comment of either of PowerPoint's two kinds, and then its replies.
func writeSlideComment(comment *xmltree.Element, authors map[string]string, out *doc.Writer) {
	out.Label = doc.CommentLabel(authors[comment.Attr("authorId")])
	out.Write(comment.Child("text").AllText())
	for _, paragraph := range comment.Child("txBody").All("p") {
		out.Write(paragraph.AllText() + " ")
	}
	out.EndLine()
	for _, reply := range comment.Child("replyLst").All("reply") {
		writeSlideComment(reply, authors, out)
	}
}
