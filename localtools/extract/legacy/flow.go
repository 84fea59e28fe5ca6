package legacy

import (
	"cmp"
	"slices"

	"docagent/localtools/extract/doc"
)

// A flow rebuilds the structure of an RTF or .doc file. Both store text as one
// stream, and tell what a paragraph, a cell or a row was only at its end.
type flow struct {
	blocks []flowBlock // finished, and in no table
	runs   []flowRun   // of the paragraph so far
	tables []flowTable // the open ones, innermost last
}

// A flowBlock is a paragraph, or a table if it has rows.
type flowBlock struct {
	runs  []flowRun
	level int // of a heading
	label string
	rows  []flowRow
}

// A flowRun is text in one style. It may be an object or a picture, or bring a note, which follows its paragraph.
type flowRun struct {
	style     doc.Style
	text      []byte
	object    *Object
	picture   *doc.Picture
	note      []flowBlock
	noteLabel string
}

type flowTable struct {
	rows  []flowRow
	cells [][]flowBlock // of the row so far
	cell  []flowBlock   // the cell so far
}

type flowRow struct {
	cells [][]flowBlock
	rowLayout
}

// A rowLayout gives the places of a row's cells on the page. Neither format has columns.
type rowLayout struct {
	left     int
	shapes   []cellShape
	isHeader bool
}

type cellShape struct {
	right              int
	joinsLeft, joinsUp bool
}

func (f *flow) write(style doc.Style, text string) {
	if style.Hidden || text == "" {
		return
	}
	if n := len(f.runs); n == 0 || f.runs[n-1].style != style || f.runs[n-1].object != nil {
		f.runs = append(f.runs, flowRun{style: style})
	}
	last := &f.runs[len(f.runs)-1]
	last.text = append(last.text, text...)
}

func (f *flow) object(style doc.Style, object Object) {
	if !style.Hidden {
		f.runs = append(f.runs, flowRun{style: style, object: &object})
	}
}

func (f *flow) picture(style doc.Style, picture doc.Picture) {
	if !style.Hidden && !picture.IsOrnament() {
		f.runs = append(f.runs, flowRun{style: style, picture: &picture})
	}
}

func (f *flow) note(style doc.Style, label string, note *flow) {
	if !style.Hidden {
		f.runs = append(f.runs, flowRun{note: note.finish(), noteLabel: label})
	}
}

// moveTo closes or opens tables until depth of them are open.
func (f *flow) moveTo(depth int) {
	depth = min(max(depth, 0), doc.MaxNestedTables)
	for len(f.tables) > depth {
		last := f.tables[len(f.tables)-1]
		f.tables = f.tables[:len(f.tables)-1]
		if len(last.cells) > 0 {
			last.rows = append(last.rows, flowRow{cells: last.cells})
		}
		if len(last.rows) > 0 {
			f.add(flowBlock{rows: last.rows})
		}
		f.add(last.cell...) // it never became a cell
	}
	for len(f.tables) < depth {
		f.tables = append(f.tables, flowTable{})
	}
}

func (f *flow) add(blocks ...flowBlock) {
	if len(f.tables) == 0 {
		f.blocks = append(f.blocks, blocks...)
		return
	}
	table := &f.tables[len(f.tables)-1]
	table.cell = append(table.cell, blocks...)
}

// endParagraph ends one that lies in depth tables.
func (f *flow) endParagraph(depth, level int, label string) {
	f.moveTo(depth)
	if len(f.runs) > 0 {
		f.add(flowBlock{runs: f.runs, level: level, label: label})
	}
	f.runs = nil
}

func (f *flow) endCell(depth int) {
	f.moveTo(max(depth, 1))
	table := &f.tables[len(f.tables)-1]
	if len(table.cells) < doc.MaxColumns {
		table.cells = append(table.cells, table.cell)
		table.cell = nil
	}
}

func (f *flow) endRow(depth int, layout rowLayout) {
	f.moveTo(max(depth, 1))
	if table := &f.tables[len(f.tables)-1]; len(table.cells) > 0 {
		table.rows = append(table.rows, flowRow{table.cells, layout})
		table.cells = nil
	}
}

func (f *flow) finish() []flowBlock {
	f.endParagraph(0, 0, "")
	return f.blocks
}

// drain writes the blocks that are finished, so that a long document is not held twice.
func (f *flow) drain(out *doc.Writer) {
	writeFlow(out, f.blocks)
	f.blocks = f.blocks[:0]
}

func writeFlow(out *doc.Writer, blocks []flowBlock) {
	for _, block := range blocks {
		if block.rows != nil {
			writeFlowTable(out, block.rows)
			continue
		}
		out.Level = block.level
		if block.label != "" {
			out.Label += block.label + " "
		}
		for _, run := range block.runs {
			if run.note != nil {
				out.Aside(func() {
					out.Label = run.noteLabel
					writeFlow(out, run.note)
				})
			}
			out.Style = run.style
			if run.picture != nil {
				out.Show(*run.picture)
			}
			if run.object != nil {
				run.object.Write(out)
			} else {
				out.Write(string(run.text))
			}
		}
		out.Style, out.Label = doc.Style{}, ""
		out.EndLine()
	}
}

// writeFlowTable takes the row with the most cells for the table's columns. The
// cells of a shorter row span the columns whose edges are nearest to theirs.
func writeFlowTable(out *doc.Writer, rows []flowRow) {
	widest := slices.MaxFunc(rows, func(a, b flowRow) int { return cmp.Compare(len(a.cells), len(b.cells)) })
	edges := []int{widest.left}
	for _, shape := range widest.shapes[:min(len(widest.shapes), len(widest.cells))] {
		edges = append(edges, shape.right)
	}
	out.StartTable()
	for _, row := range rows {
		out.StartRow()
		if row.isHeader {
			out.HeaderRow()
		}
		column, spare := 0, len(edges)-1-len(row.cells) // spare is how many more columns than cells are left
		if skipped := min(nearestEdge(edges, row.left), spare); skipped > 0 && len(row.shapes) > 0 {
			out.StartCell(skipped)
			column, spare = skipped, spare-skipped
		}
		for i, blocks := range row.cells {
			var shape cellShape
			extra := 0
			if i < len(row.shapes) {
				shape = row.shapes[i]
				extra = max(min(nearestEdge(edges, shape.right)-column-1, spare), 0)
			}
			column, spare = column+1+extra, spare-extra
			if shape.joinsLeft {
				for range 1 + extra {
					out.MergeLeft()
				}
			} else {
				out.StartCell(1 + extra)
			}
			if shape.joinsUp {
				out.MergeUp()
			}
			writeFlow(out, blocks)
		}
	}
	out.EndTable()
}

func nearestEdge(edges []int, x int) int {
	i, _ := slices.BinarySearch(edges, x)
	if i == len(edges) || i > 0 && x-edges[i-1] < edges[i]-x {
		return i - 1
	}
	return i
}
