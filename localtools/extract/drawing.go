package extract

// A drawing writes the text of DrawingML: Office's slides, diagrams and charts.
type drawing struct{ out *writer }

func (d drawing) visit(n node) {
	switch n.name {
	case "t":
		d.out.write(n.content())
	case "br":
		d.out.write(" ")
	case "p":
		n.each(d.visit)
		d.out.endParagraph()
	case "sp":
		d.shape(n)
	case "tbl", "tr", "tc":
		visitTable(n, d.out, d.visit)
	case "ser":
		d.series(n)
	case "Fallback":
	default:
		n.each(d.visit)
	}
}

// visitTable handles a table, row or cell, which Word and DrawingML name alike.
func visitTable(n node, out *writer, visit func(node)) {
	switch n.name {
	case "tbl":
		out.startTable()
		defer out.endTable()
	case "tr":
		out.startRow()
	case "tc":
		out.startCell(1)
	}
	n.each(visit)
}

func (d drawing) shape(shape node) {
	role := ""
	for n := range shape.descendants() {
		switch {
		case n.name == "ph":
			role = n.attr("type")
		case n.name != "txBody", role == "sldNum", role == "dt":
		case role == "title", role == "ctrTitle":
			d.out.heading(1, title(n))
		default:
			n.each(d.visit)
		}
	}
}

// title joins the paragraphs of a title, which is one heading however it is broken.
func title(body node) string {
	var line writer
	drawing{&line}.visit(body)
	return string(line.finish())
}

// series writes one series of a chart as rows: its name, categories and values.
func (d drawing) series(series node) {
	d.out.startTable()
	for row := range series.children() {
		d.out.startRow()
		for n := range row.descendants() {
			if n.name == "v" {
				d.out.startCell(1)
				d.out.write(n.content())
			}
		}
	}
	d.out.endTable()
}
