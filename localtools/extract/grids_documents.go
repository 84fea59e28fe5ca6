package extract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"docagent/internal/format"
	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/markup"
	"docagent/localtools/source"
)

// wholeLines yields the lines of a document, with the pieces of a long one joined.
func (e *Extractor) wholeLines(ctx context.Context, content *source.Content, visit func(doc.Line)) error {
	var held doc.Line
	var text strings.Builder
	flush := func() {
		if held.Number > 0 {
			held.Text = text.String()
			visit(held)
		}
		text.Reset()
	}
	err := e.read(ctx, content, func(piece doc.Line) bool {
		if piece.Offset == 0 {
			flush()
			held = piece
		}
		held.Masked = held.Masked || piece.Masked
		text.WriteString(piece.Text)
		return true
	})
	flush()
	return err
}

// documentGrids returns the tables that a document's reader has found among its text.
func (e *Extractor) documentGrids(ctx context.Context, content *source.Content, f format.Format) ([]doc.Grid, error) {
	finder := tableFinder{format: f}
	if err := e.wholeLines(ctx, content, finder.add); err != nil {
		return nil, err
	}
	finder.endPart()
	var grids []doc.Grid
	for _, table := range finder.tables {
		if grid := table.grid(); len(grid.Header) > 1 && len(table.rows) > 0 {
			grid.Lacks = finder.lacks(table)
			grids = append(grids, grid)
		}
	}
	return grids, nil
}

// A foundTable is the rows of one table, which may run over several pages.
type foundTable struct {
	caption, heading string
	header           []string
	rows             []markup.Row
	first, last      doc.Line
}

// A tableFinder collects tables from the lines of a document.
type tableFinder struct {
	format format.Format
	tables []*foundTable
	// unread are the lines that stand for what could not be read.
	unread []doc.Line

	heading  string
	captions []string
	// part is the lines of the table at hand, as far as nothing has interrupted them.
	part []doc.Line
	// between counts the lines of text since the last part.
	between int
}

func (t *tableFinder) add(line doc.Line) {
	if _, isUnread := passage.UnreadPart(line.Text); isUnread {
		t.unread = append(t.unread, line)
	}
	switch {
	case line.Kind == doc.Furniture || strings.TrimSpace(line.Text) == "":
	case line.Kind == doc.Text && passage.IsPictureMark(line.Text): // it ends a table's rows, and leaves a title for the next
		t.endPart()
	case line.Kind == doc.TableHeader || line.Kind == doc.TableRow:
		if len(t.part) > 0 && line.Kind == doc.TableHeader && t.part[len(t.part)-1].Kind == doc.TableRow {
			t.endPart()
		}
		t.part = append(t.part, line)
	case line.Kind == doc.Caption:
		t.endPart()
		t.captions = append(t.captions, strings.TrimSpace(line.Text))
	default:
		t.endPart()
		t.captions = nil
		t.between++
		if line.Kind == doc.Heading {
			t.heading = line.Title
		}
	}
}

func (t *tableFinder) endPart() {
	if len(t.part) == 0 {
		return
	}
	next := &foundTable{caption: strings.Join(t.captions, " "), heading: t.heading, first: t.part[0], last: t.part[len(t.part)-1]}
	for _, row := range markup.Rows(t.format, t.part) {
		if row.Kind == doc.TableHeader && len(next.rows) == 0 {
			next.header = stacked(next.header, row.Cells)
		} else {
			next.rows = append(next.rows, row)
		}
	}
	if last := len(t.tables) - 1; last >= 0 && t.tables[last].goesOnIn(next, t.between) {
		t.tables[last].rows, t.tables[last].last = append(t.tables[last].rows, next.rows...), next.last
	} else {
		t.tables = append(t.tables, next)
	}
	t.part, t.captions, t.between = nil, nil, 0
}

// lacks names a part beside the table that could not be read, since the table may go on there.
func (t *tableFinder) lacks(table *foundTable) string {
	const near = 4
	for _, line := range t.unread {
		if table.first.Number-near <= line.Number && line.Number <= table.last.Number+near {
			return fmt.Sprintf("it may go on at line %d: %s", line.Number, line.Text)
		}
	}
	return ""
}

// stacked joins the names of two rows of a header, as in "2024 Revenue".
func stacked(upper, lower []string) []string {
	for i, name := range lower {
		if i == len(upper) {
			upper = append(upper, name)
		} else if !strings.HasSuffix(upper[i], name) {
			upper[i] = strings.TrimSpace(upper[i] + " " + name)
		}
	}
	return upper
}

// goesOnIn reports whether next is more of the table: it starts the following page with
// the same columns, and has no title of its own. A footnote or a page's header may lie between.
func (t *foundTable) goesOnIn(next *foundTable, linesBetween int) bool {
	const mostBetween = 3
	isSameTitle := func(own, other string) bool { return other == "" || other == own || saysContinued(other) }
	hasSameColumns := next.header == nil && next.width() == t.width() || next.header != nil && slices.Equal(next.header, t.header)
	return next.first.Page == t.last.Page+1 && hasSameColumns && linesBetween <= mostBetween &&
		isSameTitle(t.caption, next.caption) && isSameTitle(t.heading, next.heading)
}

func saysContinued(title string) bool {
	title = strings.ToLower(title)
	return slices.ContainsFunc([]string{"continu", "cont.", "cont'd", "cont’d", "(cont)", "fortsetzung", "(suite)", "续"}, func(word string) bool { return strings.Contains(title, word) })
}

func (t *foundTable) width() int {
	width := len(t.header)
	for _, row := range t.rows {
		width = max(width, len(row.Cells))
	}
	return width
}

func (t *foundTable) grid() doc.Grid {
	grid := doc.Grid{Format: doc.Document, Header: append(t.header, make([]string, t.width()-len(t.header))...)}
	grid.Place = doc.Place{Caption: t.caption, Page: t.first.Page, LastPage: t.last.Page, Line: t.first.Number, LastLine: t.last.Number}
	if t.caption == "" {
		grid.Caption = t.heading
	}
	grid.IsOCR = slices.ContainsFunc(t.rows, func(row markup.Row) bool { return row.OCR })
	grid.Records = func(yield func(doc.Record, error) bool) {
		for _, row := range t.rows {
			if !yield(doc.Record{Line: row.Number, Cells: row.Cells, Masked: row.Masked}, nil) {
				return
			}
		}
	}
	return grid
}
