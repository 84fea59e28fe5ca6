package office

import (
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/xmltree"
	"docagent/localtools/extract/internal/zipped"
)

// errClipped keeps back what an author has cut away. The format gives that in lengths, at a resolution that it does not state.
var errClipped = doc.Unreadable{Reason: "it is cropped, which cannot be done for this format: save the document as a PDF"}

// frame writes a picture, an object or a box of text, with its title and description.
func (d *openDocument) frame(frame xmltree.Node) {
	picture := doc.Picture{Size: doc.Size{Width: doc.Points(frame.Attr("width")), Height: doc.Points(frame.Attr("height"))}}
	var descriptions []string
	hasImage, isPreview := false, false
	for n := range frame.Children() {
		switch n.Name {
		case "image": // of several, the last is for programs that cannot draw the others
			hasImage, picture.Read = true, d.Picture(zipped.ResolvePart("", n.Attr("href")))
			d.aside("", n)
		case "title", "desc":
			descriptions = append(descriptions, n.Content())
		case "object", "object-ole", "table":
			isPreview = true
			fallthrough
		default:
			d.visit(n)
		}
	}
	if d.styles.clips(frame) {
		picture.Read = func() ([]byte, error) { return nil, errClipped }
	}
	picture.Description = strings.Join(descriptions, " ")
	if hasImage && !isPreview && !xmltree.IsTrue(frame.Attr("decorative")) && d.out.Show(picture) || d.out.Style.Hidden {
		return
	}
	for _, text := range descriptions {
		d.out.Aside(func() { d.out.Write(text) })
	}
}
