package office

import (
	"cmp"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/chars"
	"docagent/localtools/extract/internal/formula"
	"docagent/localtools/extract/internal/numbering"
	"docagent/localtools/extract/internal/xmltree"
)

// A drawing writes the text of DrawingML: Office's slides, diagrams and charts.
type drawing struct {
	out   *doc.Writer
	links links
	// title is that of a slide. It is kept back, since it may be the last shape drawn.
	title string
	// isTemplate says that placeholders hold only prompts, as in a slide's layout.
	isTemplate bool
	// zoom is that of the groups around the current shape, or 0 if there are none.
	zoom float64
	// numbers holds the latest number at each level of a numbered list.
	numbers [numbering.MaxDepth]int
}

func (d *drawing) visit(n xmltree.Node) {
	switch n.Name {
	case "t":
		n.Each(d.textOrParagraph)
	case "br":
		d.out.Write(" ")
	case "p":
		d.paragraph(n)
	case "r", "fld":
		d.run(n)
	case "oMath":
		d.out.Equation(formula.Office(n.Load()))
	case "sp", "pic", "grpSp", "graphicFrame":
		d.shape(n)
	case "tbl":
		d.table(n)
	case "chartSpace":
		d.chart(n)
	case "dataModel":
		d.diagram(n)
	case "chart", "relIds", "oleObj":
		d.links.writeLinked(n, d.out)
		d.out.EndLine()
	case "Fallback":
	default:
		n.Each(d.visit)
	}
}

// textOrParagraph is needed because SmartArt calls a whole body of text what others call a run's.
func (d *drawing) textOrParagraph(n xmltree.Node) {
	d.out.Write(n.Text)
	d.visit(n)
}

func (d *drawing) paragraph(paragraph xmltree.Node) {
	level, automatic, before := 0, &xmltree.Element{}, d.out.Size()
	for n := range paragraph.Children() {
		if n.Name == "pPr" {
			level, automatic = min(max(n.Number("lvl"), 0), numbering.MaxDepth-1), n.Load().Child("buAutoNum")
			if automatic.Name != "" {
				d.out.Label += autoNumber(automatic.Node, d.numbers[level]) + " "
			}
			continue
		}
		d.visit(n)
	}
	switch isEmpty := d.out.Size() == before; {
	case isEmpty && automatic.Name != "":
		d.out.Label = strings.TrimSuffix(d.out.Label, autoNumber(automatic.Node, d.numbers[level])+" ")
	case automatic.Name != "":
		d.numbers[level]++
		clear(d.numbers[level+1:])
	case !isEmpty:
		clear(d.numbers[level:])
	}
	d.out.EndLine()
}

// autoNumber returns the label of the item that has so many before it.
func autoNumber(automatic xmltree.Node, before int) string {
	level := numbering.Level{Start: cmp.Or(automatic.Number("startAt"), 1), Ahead: before}
	switch scheme := automatic.Attr("type"); {
	case strings.HasPrefix(scheme, "alphaLc"):
		level.Format = "lowerLetter"
	case strings.HasPrefix(scheme, "alphaUc"):
		level.Format = "upperLetter"
	case strings.HasPrefix(scheme, "romanLc"):
		level.Format = "lowerRoman"
	case strings.HasPrefix(scheme, "romanUc"):
		level.Format = "upperRoman"
	}
	return level.Numeral() + "."
}

func (d *drawing) run(run xmltree.Node) {
	symbols := doc.OrdinaryFont // of the characters in the private use area alone
	for n := range run.Descendants() {
		switch n.Name {
		case "rPr":
			d.out.Style.Struck = n.AttrOr("strike", "noStrike") != "noStrike"
			if height := n.Attr("baseline"); strings.HasPrefix(height, "-") {
				d.out.Style.Script = doc.Subscript
			} else if !chars.ConsistsOf(height, "0%") {
				d.out.Style.Script = doc.Superscript
			}
		case "latin":
			d.out.Style.Font = doc.SymbolFontNamed(n.Attr("typeface"))
		case "sym":
			symbols = doc.SymbolFontNamed(n.Attr("typeface"))
		case "t":
			d.out.Write(strings.Map(func(r rune) rune {
				if symbols != doc.OrdinaryFont && r&^0xff == doc.PrivateUse {
					return symbols.Character(r)
				}
				return r
			}, n.Content()))
		}
	}
	d.out.Style = doc.Style{}
}

func (d *drawing) shape(shape xmltree.Node) {
	role, picture, outerZoom := "", shapePicture{}, d.zoom
	clear(d.numbers[:])
	for n := range shape.Children() {
		switch {
		case strings.HasPrefix(n.Name, "nv"):
			properties := n.Load()
			if xmltree.IsTrue(properties.Child("cNvPr").Attr("hidden")) {
				return
			}
			picture.describe(properties.Child("cNvPr"))
			if placeholder := properties.Child("nvPr").Child("ph"); placeholder.Name != "" {
				role = placeholder.AttrOr("type", "obj")
			}
		case n.Name == "spPr", n.Name == "blipFill":
			picture.add(n, d.links)
		case n.Name == "grpSpPr":
			d.zoom = zoomInside(n, d.zoom)
		case role == "sldNum", role != "" && d.isTemplate:
		case role == "title", role == "ctrTitle":
			d.title += " " + d.text(n)
		case role == "ftr", role == "dt":
			d.out.Line(doc.Furniture, d.text(n))
		default:
			d.visit(n)
		}
	}
	d.zoom = outerZoom
	picture.show(d.zoom, d.out)
}

// text joins the paragraphs in n, for what is one line however it is broken.
func (d *drawing) text(n xmltree.Node) string {
	return strings.ReplaceAll(d.out.Capture(func() { d.visit(n) }).OneLine(), `\|`, "|")
}

func (d *drawing) table(table xmltree.Node) {
	d.out.StartTable()
	headerDue := false
	for n := range table.Descendants() {
		switch {
		case n.Name == "tblPr":
			headerDue = xmltree.IsTrue(n.Attr("firstRow"))
		case n.Name == "tr":
			d.out.StartRow()
			if headerDue {
				d.out.HeaderRow()
			}
			headerDue = false
		case n.Name != "tc":
		case xmltree.IsTrue(n.Attr("hMerge")):
			d.out.MergeLeft()
		case xmltree.IsTrue(n.Attr("vMerge")):
			d.out.StartCell(1)
			d.out.MergeUp()
		default:
			d.out.StartCell(1)
			clear(d.numbers[:])
			n.Each(d.visit)
		}
	}
	d.out.EndTable()
}
