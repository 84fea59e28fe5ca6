// Package office reads the documents that are zipped XML: those of Word,
// PowerPoint and Excel since 2007, and OpenDocument.
package office

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/chars"
	"docagent/localtools/extract/internal/formula"
	"docagent/localtools/extract/internal/numbering"
	"docagent/localtools/extract/internal/xmltree"
)

type wordDocument struct {
	links  // of the part that is being read
	out    *doc.Writer
	styles wordStyles
	lists  numbering.Lists

	// notes gives each footnote and endnote the label of its reference, by its
	// kind and id. Word numbers them in the order of the text.
	notes      map[[2]string]string
	noteCounts map[string]int
	comments   map[string]doc.Marked // by id, until they are written

	// firstPageParts are the ids of the headers and footers that only a first page has.
	firstPageParts []string

	paragraph  wordParagraph
	frame      wordFrame
	hasChanges bool // that are tracked
	rejects    func(author string) bool
}

// A wordParagraph is what is known of the one that is being read.
type wordParagraph struct {
	style         wordStyle // its named style, which its runs inherit
	joinsNext     bool      // its end mark is deleted or hidden
	hasPageNumber bool
	fields        []wordField // the open ones, innermost last
	instructions  int         // how many of them have not reached their result
}

// DOCX writes a Word document, with its notes, comments, headers and footers.
func (r Reader) DOCX(ctx context.Context, source *io.SectionReader, out *doc.Writer) error {
	a, err := r.open(ctx, source)
	if err != nil {
		return err
	}
	body, err := mainPart(a.Document, "word/document.xml")
	if err != nil {
		return err
	}
	relations, err := relationsOf(a.Document, body)
	if err != nil {
		return err
	}
	d := wordDocument{
		links: links{file: a}, out: out, styles: wordStyles{}, lists: numbering.Lists{}, rejects: r.Rejects,
		notes: map[[2]string]string{}, noteCounts: map[string]int{}, comments: map[string]doc.Marked{},
	}
	err = cmp.Or(
		a.Scan(partOfKind(relations, "styles"), d.styles.define),
		a.Scan(partOfKind(relations, "numbering"), func(n xmltree.Node) { defineList(d.lists, n) }),
		d.readPart(partOfKind(relations, "comments"), func(root xmltree.Node) { root.Each(d.defineComment) }))
	d.parts = partsByID(relations)
	err = cmp.Or(err, a.Parse(body, d.visit))
	for _, kind := range [...]string{"footnotes", "endnotes"} {
		err = cmp.Or(err, d.readPart(partOfKind(relations, kind), d.visit))
	}
	if err != nil {
		return err
	}
	if d.hasChanges {
		out.Line(doc.Text, doc.TrackedChanges)
	}
	return cmp.Or(d.writeMargins(relations), a.err)
}

// readPart visits the root of a part, if there is one, with that part's links.
func (d *wordDocument) readPart(part string, visit func(xmltree.Node)) error {
	if part == "" {
		return nil
	}
	d.links = d.linksOf(part)
	return d.Parse(part, visit)
}

// writeMargins writes the headers and footers. Those of a first page, such as a
// letterhead, do not run, and so are ordinary text.
func (d *wordDocument) writeMargins(relations []relation) (err error) {
	var running strings.Builder
	for _, kind := range [...]string{"header", "footer"} {
		for _, r := range relations {
			if r.kind != kind || err != nil {
				continue
			}
			text := d.out.Capture(func() { err = d.readPart(r.part, d.visit) })
			if slices.Contains(d.firstPageParts, r.id) {
				d.out.Paste(text.WithoutPictures())
			} else if running.Len() < doc.MaxTextBytes {
				running.WriteString(string(text))
			}
		}
	}
	d.out.Margins(doc.Marked(running.String()))
	return err
}

func (d *wordDocument) defineComment(n xmltree.Node) {
	if n.Name == "comment" {
		d.comments[n.Attr("id")] = d.out.Capture(func() {
			d.out.Label = doc.CommentLabel(n.Attr("author"))
			n.Each(d.visit)
		})
	}
}

func (d *wordDocument) visit(n xmltree.Node) {
	switch n.Name {
	case "":
	case "p":
		d.visitParagraph(n)
	case "pPr":
		d.startParagraph(readWordStyle(n))
	case "r":
		d.visitRun(n)
	case "oMath":
		d.out.Equation(formula.Office(n.Load()))
	case "oMathPara":
		for formula := range n.Children() {
			d.visit(formula)
			d.out.Write(" ")
		}
	case "tbl":
		d.out.StartTable()
		n.Each(d.visit)
		d.out.EndTable()
	case "tr":
		d.visitRow(n)
	case "tc":
		d.visitCell(n)
	case "headerReference", "footerReference":
		if n.Attr("type") == "first" {
			d.firstPageParts = append(d.firstPageParts, n.Attr("id"))
		}
	case "fldSimple":
		d.noteField(n.Attr("instr"))
		n.Each(d.visit)
	case "txbxContent":
		d.out.Aside(func() { n.Each(d.visit) })
	case "footnote", "endnote":
		// The others are separators, or their references were deleted.
		if label, ok := d.notes[[2]string{n.Name, n.Attr("id")}]; ok {
			d.out.Label = label + ": "
			n.Each(d.visit)
		}
	case "ins", "del", "moveFrom", "moveTo":
		d.visitChange(n)
	case "Fallback", "rt", "sdtPr":
		// A second copy for older programs, pronunciation guides, and the choices that a form offers.
	default:
		d.visitRunContent(n)
	}
}

func (d *wordDocument) visitChange(change xmltree.Node) {
	if d.keeps(trackedChange{change.Name, change.Attr("author")}) {
		change.Each(d.visit)
	}
}

// A trackedChange is the name of its element, such as "ins" or "del", and its author.
type trackedChange struct{ kind, author string }

// keeps reports whether the text that a change has touched is read. The zero change has touched none.
func (d *wordDocument) keeps(change trackedChange) bool {
	if change.kind == "" {
		return true
	}
	d.hasChanges = true
	isAdded, isRejected := change.kind == "ins" || change.kind == "moveTo", d.rejects != nil && d.rejects(change.author)
	return isAdded != isRejected
}

func (d *wordDocument) visitParagraph(n xmltree.Node) {
	const longestPageNumber = len("Seite 100 von 100")
	outer := d.paragraph // a text box has paragraphs inside a paragraph
	d.paragraph = wordParagraph{}
	n.Each(d.visit)
	if d.paragraph.hasPageNumber && len(d.out.Pending()) <= longestPageNumber {
		d.out.Kind = doc.Furniture
	}
	if !d.paragraph.joinsNext || d.out.Level > 0 {
		d.out.EndLine()
		d.out.Label = ""
	} else {
		d.out.Write(" ")
	}
	d.paragraph = outer
}

func (d *wordDocument) startParagraph(own wordStyle) {
	// The formatting among a paragraph's own properties is that of its end mark alone.
	d.paragraph.style = d.styles.resolve(wordStyle{basedOn: own.basedOn})
	style := d.styles.resolve(own)
	isGone := !d.keeps(own.added) || !d.keeps(own.deleted)
	d.paragraph.joinsNext = isGone
	if style.heading < doc.BodyLevel && !isGone {
		d.out.Level = style.heading
	}
	d.out.Kind = style.kind
	if isGone || style.hidden == settingOn {
		return // it has no number, and the later ones move up
	}
	if label := d.lists.Next(style.list, style.listLevel); label != "" {
		d.out.Write(label + " ")
	}
}

func (d *wordDocument) visitRun(run xmltree.Node) {
	const clearlyRaised, longestExponent = 4, 3
	outer, raised := d.out.Style, 0
	d.out.Style = d.paragraph.style.text()
	for n := range run.Children() {
		switch {
		case n.Name == "rPr":
			style := d.styles.resolve(readWordStyle(n)).over(d.paragraph.style)
			d.out.Style, raised = style.text(), style.raised
		case n.Name == "t" && raised >= clearlyRaised:
			// Some people lift an exponent by hand. Longer text is lifted to line it up.
			text := n.Content()
			if len(text) <= longestExponent && chars.EndsInDigit(text) {
				d.out.Style.Script = doc.Superscript
			}
			d.out.Write(text)
		case !d.out.Style.Hidden, n.Name == "fldChar":
			d.visit(n)
		}
	}
	d.out.Style = outer
}

func (d *wordDocument) visitRunContent(n xmltree.Node) {
	switch n.Name {
	case "t", "delText":
		if !d.paragraph.addToInstruction(n) {
			d.out.Write(n.Content())
		}
	case "br", "cr":
		if d.out.Kind == doc.Code {
			d.out.EndLine()
			d.out.Kind = doc.Code
		}
		d.out.Write(" ")
	case "tab", "ptab":
		d.out.Write(" ")
	case "noBreakHyphen":
		d.out.Symbol("", '-')
	case "sym", "symEx":
		if code, err := strconv.ParseInt(n.Attr("char"), 16, 32); err == nil {
			d.out.Symbol(n.Attr("font"), rune(code))
		}
	case "ffData":
		d.writeFormField(n.Load())
	case "instrText", "delInstrText":
		d.paragraph.addToInstruction(n)
	case "fldChar":
		d.visitFieldMark(n)
	case "footnoteReference", "endnoteReference":
		d.out.Styled(doc.Style{Struck: d.out.Style.Struck}, d.noteLabel(strings.TrimSuffix(n.Name, "Reference"), n.Attr("id")))
	case "commentReference":
		d.out.PasteAside(d.comments[n.Attr("id")])
		delete(d.comments, n.Attr("id"))
	default:
		d.visitGraphic(n)
	}
}

func (d *wordDocument) noteLabel(kind, id string) string {
	key := [2]string{kind, id}
	if d.notes[key] == "" {
		d.noteCounts[kind]++
		prefix := "[^"
		if kind == "endnote" {
			prefix = "[^e"
		}
		d.notes[key] = prefix + strconv.Itoa(d.noteCounts[kind]) + "]"
	}
	return d.notes[key]
}

func (d *wordDocument) visitRow(row xmltree.Node) {
	d.out.StartRow()
	for n := range row.Children() {
		if n.Name != "trPr" {
			d.visit(n)
			continue
		}
		properties := n.Load()
		if deleted := properties.Child("del"); !d.keeps(trackedChange{deleted.Name, deleted.Attr("author")}) {
			return
		}
		if header := properties.Child("tblHeader"); header.Name != "" && header.IsOn() {
			d.out.HeaderRow()
		}
		if skipped := properties.Child("gridBefore").Number("val"); skipped > 0 {
			d.out.StartCell(skipped)
		}
	}
}

func (d *wordDocument) visitCell(cell xmltree.Node) {
	started := false
	for n := range cell.Children() {
		switch {
		case n.Name == "":
		case n.Name == "tcPr" && !started:
			d.startCell(n)
			started = true
		case !started:
			d.out.StartCell(1)
			started = true
			fallthrough
		default:
			d.visit(n)
		}
	}
	if !started {
		d.out.StartCell(1)
	}
}

func (d *wordDocument) startCell(properties xmltree.Node) {
	columns, continuesLeft, continuesUp := 1, false, false
	for n := range properties.Children() {
		switch n.Name {
		case "gridSpan":
			columns = n.Number("val")
		case "hMerge":
			continuesLeft = n.Attr("val") != "restart"
		case "vMerge":
			continuesUp = n.Attr("val") != "restart"
		}
	}
	if continuesLeft {
		d.out.MergeLeft()
		return
	}
	d.out.StartCell(columns)
	if continuesUp {
		d.out.MergeUp()
	}
}
