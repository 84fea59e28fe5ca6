package extract

func convertODT(a *archive, out *writer) error {
	locked := false
	err := a.scan("META-INF/manifest.xml", func(n node) { locked = locked || n.name == "encryption-data" })
	if err != nil {
		return err
	}
	if locked {
		return errLocked
	}
	d := openDocument{out}
	if err := a.parse("content.xml", d.visit); err != nil {
		return err
	}
	return a.scan("styles.xml", func(n node) {
		if n.name == "master-page" { // its header and footer
			d.visit(n)
		}
	})
}

type openDocument struct{ out *writer }

func (d openDocument) visit(n node) {
	switch n.name {
	case "":
		d.out.write(n.text)
	case "s", "tab", "line-break":
		d.out.write(" ")
	case "h":
		d.out.level = max(n.number("outline-level"), 1)
		fallthrough
	case "p":
		n.each(d.visit)
		d.out.endParagraph()
	case "list-item":
		d.out.label = "- "
		n.each(d.visit)
		d.out.label = ""
	case "table":
		d.out.startTable()
		n.each(d.visit)
		d.out.endTable()
	case "table-row":
		d.out.startRow()
		n.each(d.visit)
	case "table-cell", "covered-table-cell":
		d.out.startCell(n.number("number-columns-repeated"))
		n.each(d.visit)
	case "note":
		d.note(n)
	case "annotation":
		d.aside("Comment: ", n)
	case "text-box", "custom-shape":
		d.aside("", n)
	case "tracked-changes", "automatic-styles", "scripts", "binary-data", "creator", "creator-initials", "ruby-text":
	case "date":
		if n.prefix != "dc" { // a field in the text, not the date of a comment
			n.each(d.visit)
		}
	default:
		n.each(d.visit)
	}
}

func (d openDocument) note(note node) {
	label := ""
	for n := range note.children() {
		switch n.name {
		case "note-citation":
			label = "[^" + n.content() + "]"
			d.out.write(label)
		case "note-body":
			d.aside(label+": ", n)
		}
	}
}

func (d openDocument) aside(label string, n node) {
	d.out.aside(func() {
		d.out.write(label)
		n.each(d.visit)
	})
}
