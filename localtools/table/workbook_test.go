package table

import (
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(book.SetSheetName("Sheet1", "Q1 plan"))
	_, err := book.NewSheet("Users")
	must(err)
	day := time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC)
	for _, row := range []struct {
		sheet, at string
		cells     []any
	}{
		{"Q1 plan", "A1", []any{"Budget"}},
		{"Q1 plan", "A3", []any{"item", "n", "due"}},
		{"Q1 plan", "A4", []any{"rope", 1.234, day}},
		{"Q1 plan", "A5", []any{"tar", 2.5, day}},
		{"Q1 plan", "A6", []any{"Total", 3.734}},
		{"Users", "A1", []any{"user", "password", "age"}},
		{"Users", "A2", []any{"ann", "hunter2-Xy9", 30}},
	} {
		must(book.SetSheetRow(row.sheet, row.at, &row.cells))
	}
	rounded, err := book.NewStyle(&excelize.Style{NumFmt: 1})
	must(err)
	must(book.SetCellStyle("Q1 plan", "B4", "B6", rounded))
	saved, err := book.WriteToBuffer()
	must(err)

	f := newFolder(t, map[string]string{"budget.xlsx": saved.String()})
	for _, c := range []testCase{
		{sql: "SELECT sum(n), max(due) FROM budget_q1_plan", rows: "3.734|2024-03-04", note: "(row 6)"},
		{sql: "SELECT password FROM budget_Users", rows: "[masked]"},
		{sql: "SELECT * FROM budget", err: `"budget_Q1 plan", budget_Users`},
	} {
		c.check(t, f)
	}
}
