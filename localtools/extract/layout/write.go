package layout

import "docagent/localtools/extract/doc"

// Write writes the blocks of a page as lines.
func Write(w *doc.Writer, blocks []Block) {
	for _, block := range blocks {
		switch block.Role {
		case Tabular:
			writeTable(w, block.Table)
			continue
		case PictureMark:
			w.Picture(oneLine(&doc.Writer{}, block.Text))
			continue
		case Heading:
			w.Level = block.Level
		case Caption:
			w.Kind = doc.Caption
		case Furniture:
			w.Kind = doc.Furniture
		}
		writeText(w, block.Text)
		w.EndLine()
	}
}

// writeTable writes rows whose merged cells and header are already worked out.
func writeTable(w *doc.Writer, table *Table) {
	var cell doc.Writer
	row := func(kind doc.Kind, cells []string) {
		texts := make([]string, len(cells))
		for i, text := range cells {
			texts[i] = oneLine(&cell, text)
		}
		w.FinishedRow(kind, texts[:doc.Extent(texts)])
	}
	row(doc.TableHeader, table.Header)
	for _, cells := range table.Rows {
		if table.Apart {
			row(doc.Text, cells)
		} else {
			row(doc.TableRow, cells)
		}
	}
}

// oneLine returns text with its styles spelled out, which it does in scratch.
func oneLine(scratch *doc.Writer, text string) string {
	scratch.Reset()
	writeText(scratch, text)
	return scratch.Finish().OneLine()
}

func writeText(w *doc.Writer, text string) {
	for style, run := range Runs(text) {
		w.Style = doc.Style{Struck: style&Struck != 0}
		if style&Raised != 0 {
			w.Style.Script = doc.Superscript
		} else if style&Lowered != 0 {
			w.Style.Script = doc.Subscript
		}
		w.Write(run)
	}
	w.Style = doc.Style{}
}
