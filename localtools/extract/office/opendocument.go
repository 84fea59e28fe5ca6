package office

import (
	"cmp"
	"context"
	"io"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/formula"
	"docagent/localtools/extract/internal/xmltree"
	"docagent/localtools/extract/internal/zipped"
	"docagent/localtools/extract/legacy"
)

// An openDocument is a text, a spreadsheet or a presentation. The three share their markup.
type openDocument struct {
	*file
	out    *doc.Writer
	styles openStyles
	lists  openLists
	fields map[string]string // what each control of a form shows, by its id
	// slideMargins are the headers, footers and dates that slides name.
	slideMargins map[string]string

	body         string // "text", "spreadsheet", "presentation" or "chart"
	isEmbedded   bool
	inTitle      bool   // of a slide
	cellNote     string // follows the text of the current cell
	lacksResults bool   // some cell shows its formula
	hasChanges   bool   // that are tracked
}

func newOpenDocument(f *file, out *doc.Writer) *openDocument {
	return &openDocument{file: f, out: out, styles: newOpenStyles(), lists: newOpenLists(), fields: map[string]string{}, slideMargins: map[string]string{}}
}

func checkUnlocked(a *zipped.Document) error {
	locked := false
	err := a.Scan("META-INF/manifest.xml", func(n xmltree.Node) { locked = locked || n.Name == "encryption-data" })
	if err == nil && locked {
		return doc.ErrLocked
	}
	return err
}

// OpenDocument writes a text, a spreadsheet or a presentation.
func (r Reader) OpenDocument(ctx context.Context, source *io.SectionReader, out *doc.Writer) error {
	a, err := r.open(ctx, source)
	if err != nil {
		return err
	}
	if err := checkUnlocked(a.Document); err != nil {
		return err
	}
	var margins doc.Writer // the headers and footers
	d := newOpenDocument(a, &margins)
	if a.Has("styles.xml") {
		if err := a.Parse("styles.xml", d.visit); err != nil {
			return err
		}
	}
	d.out = out
	if err := a.Parse("content.xml", d.visit); err != nil {
		return err
	}
	if d.lacksResults {
		out.NotRead(missingResults)
	}
	if d.hasChanges {
		out.Line(doc.Text, doc.TrackedChanges)
	}
	if d.body != "spreadsheet" && d.body != "presentation" { // theirs are for printing, or are empty placeholders
		out.Margins(margins.Finish())
	}
	return d.err
}

func (d *openDocument) visit(n xmltree.Node) {
	switch n.Name {
	case "":
		d.out.Write(n.Text)
	case "s", "tab", "line-break":
		d.out.Write(" ")
	case "font-face-decls", "styles", "automatic-styles":
		n.Each(d.define)
	case "text", "spreadsheet", "presentation", "chart":
		d.body = cmp.Or(d.body, n.Name)
		n.Each(d.visit)
	case "h", "p":
		d.paragraph(n)
	case "span", "a":
		d.styled("text", n, func() { n.Each(d.visit) })
	case "section":
		if n.Attr("display") != "none" && n.Attr("is-hidden") != "true" {
			n.Each(d.visit)
		}
	case "hidden-text":
		if n.Attr("is-hidden") != "true" {
			n.Each(d.visit)
		}
	case "hidden-paragraph":
		d.out.Style.Hidden = d.out.Style.Hidden || n.Attr("is-hidden") == "true"
	case "list":
		d.list(n)
	case "table":
		d.table(n)
	case "note":
		d.note(n)
	case "annotation":
		d.comment(n)
	case "page":
		d.slide(n)
	case "header-decl", "footer-decl", "date-time-decl":
		d.slideMargins[n.Attr("name")] = n.Content()
	case "tracked-changes":
		for change := range n.Children() {
			d.hasChanges = d.hasChanges || change.Name != ""
		}
	case "notes":
		d.out.Label = "Speaker notes: "
		n.Each(d.visit)
		d.out.Label = ""
	case "frame", "custom-shape", "rect", "ellipse", "caption", "connector", "line", "polyline", "polygon", "regular-polygon", "path", "circle", "measure":
		d.shape(n)
	case "text-box", "title", "desc":
		d.textBox(n)
	case "object-ole":
		d.writeObject(zipped.ResolvePart("", n.Attr("href")), d.out)
	case "object":
		d.object(n)
	case "math":
		d.out.Equation(formula.MathML(n.Load()))
	case "forms":
		d.defineFields(n)
	case "control":
		d.out.WriteApart(d.fields[n.Attr("control")])
	case "fieldmark":
		d.fieldmark(n.Load())
	case "date":
		if n.Prefix != "dc" { // a field in the text, not the date of a comment
			n.Each(d.visit)
		}
	case "scripts", "binary-data", "creator-initials", "sender-initials", "date-string", "ruby-text",
		"number", "table-of-content-source", "content-validations":
	default:
		n.Each(d.visit)
	}
}

func (d *openDocument) slide(n xmltree.Node) {
	if !d.isEmbedded {
		d.out.NewPage()
	}
	if d.styles.hides("drawing-page", n) {
		d.out.Line(doc.Text, "(hidden slide)")
	}
	n.Each(d.visit)
	for _, use := range [...]string{"use-header-name", "use-footer-name", "use-date-time-name"} {
		d.out.Line(doc.Furniture, d.slideMargins[n.Attr(use)])
	}
}

func (d *openDocument) define(n xmltree.Node) {
	d.styles.define(n)
	d.lists.define(n)
}

// styled runs body in the style that n names.
func (d *openDocument) styled(family string, n xmltree.Node, body func()) {
	outer := d.out.Style
	d.styles.apply(family, n.Attr("style-name"), &d.out.Style)
	body()
	d.out.Style = outer
}

func (d *openDocument) paragraph(n xmltree.Node) {
	if n.Name == "h" {
		d.out.Level = max(n.Number("outline-level"), 1)
		if d.lists.depth == 0 && n.Attr("is-list-header") != "true" {
			d.out.Label = d.lists.headingLabel(n, d.out.Level)
		}
	} else if d.styles.isTitle(n.Attr("style-name")) {
		d.out.Level = 1
	}
	d.styled("paragraph", n, func() { n.Each(d.visit) })
	if d.inTitle {
		d.out.Write(" ")
		return
	}
	d.out.EndLine()
	if n.Name == "h" {
		d.out.Label = ""
	}
}

func (d *openDocument) list(n xmltree.Node) {
	defer d.lists.enter(n)()
	for item := range n.Children() {
		if item.Name == "list-item" && !d.inTitle {
			d.listItem(item)
		} else {
			item.Each(d.visit)
		}
	}
}

func (d *openDocument) listItem(item xmltree.Node) {
	isFirst := true
	for n := range item.Children() {
		// An item that only holds a deeper list has no label, and takes no number.
		if isFirst && (n.Name == "p" || n.Name == "h") {
			d.out.Label += d.lists.itemLabel(item)
		}
		isFirst = isFirst && (n.Name == "" || n.Name == "number" || n.Name == "soft-page-break")
		d.visit(n)
	}
	d.out.Label = ""
}

func (d *openDocument) note(note xmltree.Node) {
	label := ""
	for n := range note.Children() {
		switch n.Name {
		case "note-citation":
			label = "[^" + n.Content() + "]"
			d.out.Styled(d.out.Style.Plain(), label)
		case "note-body":
			d.aside(label+": ", n)
		}
	}
}

// comment follows its paragraph or, in a sheet, stays in its cell.
func (d *openDocument) comment(comment xmltree.Node) {
	var text doc.Writer
	out, author := d.out, ""
	d.out = &text
	for n := range comment.Children() {
		if n.Name == "creator" {
			author = n.Content()
		} else {
			d.visit(n)
		}
	}
	d.out = out
	whole := doc.CommentLabel(author) + text.Finish().OneLine()
	switch {
	case out.Style.Hidden:
	case d.body == "spreadsheet":
		d.cellNote = " [" + whole + "]"
	default:
		out.Aside(func() { out.Write(whole) })
	}
}

func (d *openDocument) aside(label string, n xmltree.Node) {
	if d.out.Style.Hidden {
		return
	}
	lists, inTitle := d.lists, d.inTitle
	d.lists.depth, d.inTitle = 0, false
	d.out.Aside(func() {
		d.out.Label = label
		n.Each(d.visit)
	})
	d.lists, d.inTitle = lists, inTitle
}

func (d *openDocument) shape(n xmltree.Node) {
	if n.Attr("anchor-type") == "as-char" {
		d.out.EndFigure()
	}
	switch class := n.Attr("class"); {
	case class == "header", class == "footer", class == "date-time", class == "page-number":
	case class == "title":
		d.out.Level, d.inTitle = 1, true
		n.Each(d.visit)
		d.inTitle = false
		d.out.EndLine()
	case d.body == "presentation" && n.Name == "frame":
		d.styled("graphic", n, func() { d.frame(n) })
		d.out.EndLine()
	case d.body == "presentation":
		d.styled("graphic", n, func() { n.Each(d.visit) })
		d.out.EndLine()
	case n.Name == "frame":
		d.frame(n)
	default:
		d.aside("", n)
	}
}

// textBox also takes the title or description of a shape.
func (d *openDocument) textBox(n xmltree.Node) {
	if n.Prefix == "text" || n.Name == "text-box" && d.body == "presentation" {
		n.Each(d.visit)
	} else {
		d.aside("", n)
	}
}

// object writes an equation, a chart, a sheet or whatever else is a document of its own.
func (d *openDocument) object(n xmltree.Node) {
	link := zipped.ResolvePart("", n.Attr("href"))
	switch part := link + "/content.xml"; {
	case n.Attr("href") == "":
		n.Each(d.visit)
	case !d.Has(part):
		d.writeObject(link, d.out)
	case d.isEmbedded:
		d.out.NotReadAside("an object inside an embedded object")
	case !d.out.Style.Hidden:
		inner := newOpenDocument(d.file, d.out)
		inner.isEmbedded, d.repeatsCells = true, d.body == "spreadsheet"
		d.fail(d.Parse(part, func(root xmltree.Node) {
			if root.Name == "math" {
				inner.visit(root)
			} else {
				inner.aside("", root)
			}
		}))
	}
}

func (d *openDocument) defineFields(forms xmltree.Node) {
	id := ""
	for n := range forms.Descendants() {
		id = cmp.Or(n.Attr("id"), id)
		isChosen := n.Attr("current-state") == "checked" || n.Attr("current-selected") == "true"
		switch n.Name {
		case "checkbox", "radio":
			d.fields[id] = doc.TickMark(isChosen) + " " + n.Attr("label")
		case "option":
			if isChosen {
				d.fields[id] = n.Attr("label")
			}
		case "fixed-text":
			d.fields[id] = n.Attr("label")
		case "text", "textarea", "formatted-text", "combobox", "number", "date", "time":
			d.fields[id] = cmp.Or(n.Attr("current-value"), n.Attr("value"))
		}
	}
}

// fieldmark writes a form field that came from Word.
func (d *openDocument) fieldmark(mark *xmltree.Element) {
	var form legacy.FormField
	for _, parameter := range mark.Inner {
		switch parameter.Attr("name") {
		case "Checkbox_Checked":
			if parameter.Attr("value") == "true" {
				form.Choice = 1
			}
		case "Dropdown_Selected":
			form.Choice = parameter.Number("value")
		case "Dropdown_ListEntry":
			form.Entries = append(form.Entries, parameter.Attr("value"))
		}
	}
	kind := mark.Attr("type")
	d.out.Write(legacy.FieldText(kind[strings.LastIndexByte(kind, '.')+1:], &form))
}
