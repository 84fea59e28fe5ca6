package extract

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var numberFormats = [][3]string{
	{"General", "0.30000000000000004", "0.3"},
	{"General", "1234567890123456", "1234567890123456"},
	{"General", "1.5E-7", "0.00000015"},
	{`General" kg"`, "-2.5", "-2.5 kg"},
	{"@", "12", "12"},
	{"0.00", "1.005", "1.01"},
	{"0.00", "-0.5", "-0.50"},
	{"0.0", "99.96", "100.0"},
	{"#,##0", "-0.4", "0"},
	{"#,##0", "999999.5", "1,000,000"},
	{"#.##", "0.5", "0.5"},
	{"0%", "0.125", "13%"},
	{`0.0"%"`, "12.5", "12.5%"},
	{"+0.0%;-0.0%", "-0.034", "-3.4%"},
	{"#,##0.00;(#,##0.00)", "-1234.5", "(1,234.50)"},
	{"$#,##0.00;[Red]$#,##0.00", "-1234.5", "-$1,234.50"},
	{`_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`, "0", "$-"},
	{"#,##0.00 [$€-407]", "-1234.5", "-1,234.50 €"},
	{`#,##0.0,,"M"`, "1234567", "1.2M"},
	{`[>=1000000]0.0,,"M";[>=1000]0.0,"K";0`, "2500", "2.5K"},
	{`[>=1000000]0.0,,"M";[>=1000]0.0,"K";0`, "-2500", "-2500"},
	{"[<=9999999]###-####;(###) ###-####", "4155551234", "(415) 555-1234"},
	{"00000", "501", "00501"},
	{`"Yes";;"No"`, "0", "No"},
	{"dd/mm/yyyy", "45385", "03/04/2024"},
	{`[$-409]dddd, mmmm d, yyyy h:mm AM/PM;@`, "45385.75", "Wednesday, April 3, 2024 6:00 PM"},
	{"dd.mm.yy hh:mm:ss", "45385.9999999", "04.04.24 00:00:00"},
	{"[h]:mm", "1.5", "36:00"},
	{"[hh]:mm", "0.25", "06:00"},
	{"mm:ss.0", "0.001", "01:26.4"},
	// These are given plainly.
	{"#,##0,", "1234567", "1234567"},
	{"# ?/?", "1.5", "1.5"},
	{"0.00E+00", "12345", "12345"},
	{"0.0 m", "7", "7"},
	{";;;", "7", "7"},
	{"yyyy-mm-dd", "-1", "-1"},
	{`[$-411]ggge"年"m"月"`, "45385", "2024-04-03"},
}

func TestNumberFormats(t *testing.T) {
	for _, test := range numberFormats {
		if got := parseNumberFormat(test[0]).apply(test[1], false); got != test[2] {
			t.Errorf("%s as %s is %q, want %q", test[1], test[0], got, test[2])
		}
	}
	if got := parseNumberFormat("yyyy-mm-dd").apply("43923", true); got != "2024-04-03" {
		t.Errorf("counted from 1904, got %s", got)
	}
}

func FuzzNumberFormats(f *testing.F) {
	for _, test := range numberFormats {
		f.Add(test[0], test[1])
	}
	f.Fuzz(func(t *testing.T, code, stored string) {
		if parseNumberFormat(code).apply(stored, false) == "" && stored != "" {
			t.Error("the value is lost")
		}
	})
}

// sheetRows takes rows of cells between bars. A cell is markup, a number or text.
func sheetRows(rows ...string) string {
	xml := ""
	for _, row := range rows {
		xml += "<row>"
		for cell := range strings.SplitSeq(row, "|") {
			switch {
			case strings.HasPrefix(cell, "<"):
				xml += cell
			case consistsOf(cell, "0123456789."):
				xml += "<c><v>" + cell + "</v></c>"
			default:
				xml += `<c t="inlineStr"><is><t>` + cell + "</t></is></c>"
			}
		}
		xml += "</row>"
	}
	return xml
}

var xlsx = parts{
	"xl/workbook.xml":            `<workbook><sheet name="Fares" r:id="sheet.xml"/><sheet name="Old" state="hidden" r:id="old.xml"/><calcPr fullCalcOnLoad="1"/></workbook>`,
	"xl/_rels/workbook.xml.rels": relationships("worksheet", "sheet.xml", "worksheet", "old.xml", "styles", "styles.xml", "sharedStrings", "strings.xml"),
	"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0,&quot;K&quot;"/></numFmts>
		<fonts><font/><font><strike/></font><font><name val="Wingdings"/></font></fonts><cellStyleXfs><xf fontId="1"/></cellStyleXfs>
		<cellXfs><xf/><xf fontId="1"/><xf fontId="2"/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
	"xl/strings.xml": `<sst><si><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r><rPh><t>x</t></rPh></si><si><t>ü</t></si></sst>`,
	"xl/sheet.xml": "<worksheet>" + sheetRows("Account|12345678", "", "Depot|Service|Fare", "North|Day_x000D_ferry|12", `|Night|<c s="3"><v>2540</v></c>`, "",
		"Boats", "Name|Built", `Osprey|<c s="4"><v>45385</v></c>`) + `<mergeCell ref="A4:A5"/></worksheet>`,
	"xl/_rels/sheet.xml.rels": relationships("comments", "comments.xml"),
	"xl/comments.xml":         `<comments><author>Ann</author><comment ref="C4" authorId="0"><text><r><t>Ann:</t></r><r><t> Net</t></r></text></comment></comments>`,
	"xl/old.xml": `<worksheet><col min="2" max="2" hidden="1"/>` +
		sheetRows(`<c s="1"><v>500</v></c>|<c t="b"><v>1</v></c>|<c t="s"><v>0</v></c>|<c t="s" s="2"><v>1</v></c>|<c><f>A1*2</f><v/></c>|<c><f>A1*3</f><v>0</v></c>`) + `</worksheet>`,
	"xl/_rels/old.xml.rels": relationships("vmlDrawing", "boxes.vml"),
	"xl/boxes.vml": `<xml><v:shape><v:textbox><div>Paid</div></v:textbox>
		<x:ClientData ObjectType="Checkbox"><x:Anchor>6, 0, 0, 0, 7, 0, 1, 0</x:Anchor><x:Checked>1</x:Checked></x:ClientData></v:shape></xml>`,
}

func TestWorkbookMarks(t *testing.T) {
	wantKinds(t, "a.xlsx", xlsx.zip(t), `h1¦# Fares
cap¦Account | 12345678
th¦Depot | Service | Fare
tr¦North | Day ferry | 12 [Comment by Ann: Net]
tr¦North | Night | 2.5K
cap¦Boats
th¦Name | Built
tr¦Osprey | 2024-04-03
h1¦# Old (hidden sheet)
tr¦~~500~~ | TRUE (hidden) | 10^6 | ✓ | [=A1*2, not calculated] | [=A1*3, not calculated] | ☒ Paid`)
}

func TestAGapDoesNotMakeAHeaderOfData(t *testing.T) {
	sheet := "<worksheet>" + sheetRows("Depot|Day|Night", "North|12|6", "", "|18|9", "South|30|15") + "</worksheet>"
	book := xlsx.with("xl/workbook.xml", `<workbook><sheet name="A" r:id="a.xml"/></workbook>`).
		with("xl/_rels/workbook.xml.rels", relationships("worksheet", "a.xml")).with("xl/a.xml", sheet)
	wantKinds(t, "a.xlsx", book.zip(t), "h1¦# A\nth¦Depot | Day | Night\ntr¦North | 12 | 6\ntr¦| 18 | 9\ntr¦South | 30 | 15")
}

func TestReadWorkbook(t *testing.T) {
	tables, err := ReadWorkbook(t.Context(), sectionOf(xlsx.zip(t)))
	if err != nil {
		t.Fatal(err)
	}
	want := []SheetTable{
		{"Fares", []string{"Depot", "Service", "Fare"}, [][]string{{"North", "Day\rferry", "12"}, {"North", "Night", "2540"}}, []int{4, 5}},
		{"Fares", []string{"Name", "Built"}, [][]string{{"Osprey", "2024-04-03"}}, []int{9}},
	}
	if diff := cmp.Diff(want, tables[:2]); diff != "" {
		t.Error(diff)
	}
}
