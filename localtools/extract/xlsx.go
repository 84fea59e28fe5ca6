package extract

import (
	"io"

	"github.com/xuri/excelize/v2"
)

func convertXLSX(a *archive, out *writer) error {
	// excelize unpacks every part at once.
	for _, part := range a.parts {
		if err := a.reserve(part); err != nil {
			return err
		}
	}
	book, err := excelize.OpenReader(io.NewSectionReader(a.source, 0, a.source.Size()), excelize.Options{
		ShortDatePattern: "yyyy-mm-dd",
		UnzipSizeLimit:   maxExpandedBytes,
		// A lower limit would put sheets in temporary files, which a killed run leaves behind.
		UnzipXMLSizeLimit: maxExpandedBytes,
	})
	if err != nil {
		return err
	}
	defer book.Close()
	sheets := book.GetSheetList()
	if len(sheets) == 0 {
		return damaged("it has no sheets")
	}
	for _, sheet := range sheets {
		rows, err := book.Rows(sheet)
		if err != nil {
			return err
		}
		out.heading(1, sheet)
		if err := writeRows(a, rows, out); err != nil {
			return err
		}
	}
	return nil
}

func writeRows(a *archive, rows *excelize.Rows, out *writer) error {
	out.startTable()
	defer out.endTable()
	for rows.Next() && a.ctx.Err() == nil && !out.isFull() {
		cells, err := rows.Columns()
		if err != nil {
			return err
		}
		out.startRow()
		for _, cell := range cells {
			out.startCell(1)
			out.write(cell)
		}
	}
	return rows.Close()
}
