package pdf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"docagent/localtools/extract"
	"docagent/localtools/extract/internal/extracttest"
	"docagent/localtools/extract/pdf"
)

func TestWhatIsMarkedAsAPicture(t *testing.T) {
	e := extract.New(pdf.CacheDir)
	defer e.Close()
	for _, c := range slices.Concat(pdfPictureCases(), pdfDecorationCases()) {
		t.Run(c.name, func(t *testing.T) { wantPDF(t, e, extracttest.Save(t, "drawn.pdf", c.file.String()), c.want) })
	}
}

// drawPhoto draws an image from its bottom left corner.
func drawPhoto(x, y, width, height float64) string {
	return fmt.Sprintf("q %g 0 0 %g %g %g cm BI/W 1/H 1/BPC 8/CS/G/F/AHx ID 60> EI Q\n", width, height, x, y)
}

func drawFilled(colour string, x, y, width, height float64) string {
	return fmt.Sprintf("q %s rg %g %g %g %g re f Q\n", colour, x, y, width, height)
}

const blue, paleBlue = "0 0 0.8", "0.8 0.9 1"

// between puts a drawing between two lines of text, which are drawn first.
func between(drawing ...string) drawnPDF {
	return onePage(drawPlain(72, 640, bodyText), drawPlain(72, 300, "It returns at dusk."), strings.Join(drawing, ""))
}

const (
	marked   = bodyText + "\n[picture]\nIt returns at dusk."
	unmarked = bodyText + "\nIt returns at dusk."
)

// inForm draws content as a form that is scaled and moved by matrix.
func inForm(matrix, content string) drawnPDF {
	file := between("q " + matrix + " cm /F Do Q")
	file.objects = []string{fmt.Sprintf("<</Subtype/Form/BBox[0 0 2000 2000]/Length %d>>stream\n%s\nendstream", len(content), content)}
	file.page = "/Resources<</XObject<</F 3 0 R>>/Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
	return file
}

func pdfPictureCases() []pdfCase {
	var strips, columns, bars, grid string
	for i := range 30 {
		strips += drawPhoto(100, 400+5*float64(i), 300, 5)
	}
	for i, name := range []string{"North", "South", "East"} {
		at, length := float64(i), 150-40*float64(i)
		columns += fmt.Sprintf("%g 400 30 %g re ", 120+60*at, length)
		bars += drawFilled(blue, 120, 550-30*at, length, 20) + drawText("B 10", 72, 556-30*at, name) + drawPlain(280, 556-30*at, fmt.Sprint(length))
		grid += drawLine(100, 400+70*at, 400, 400+70*at) + drawPlain(80, 540-70*at, fmt.Sprint(30-10*i)) + drawPlain(405, 540-70*at, fmt.Sprint(90-30*i))
	}
	const curve = "100 410 m 200 500 l 300 450 l 400 540 l S\n"
	const boxes = "100 450 100 60 re 300 450 100 60 re S 200 480 m 294 480 l S 292 476 m 300 480 l 292 484 l f\n"
	turned := onePage("0 1 -1 0 612 0 cm ", drawPlain(72, 540, bodyText), drawPlain(72, 200, "It returns at dusk."), drawPhoto(100, 300, 300, 150))
	turned.page = "/Rotate 90"
	return []pdfCase{
		{"a photograph", between(drawPhoto(100, 400, 300, 150)), marked},
		{"a photograph in strips", between(strips), marked},
		{"a photograph in a form", inForm("0.1 0 0 0.1 100 400", drawPhoto(0, 0, 2000, 1500)), marked},
		{"a photograph on a turned page", turned, marked},
		{"a page with only a picture", drawnPDF{pages: []string{drawPlain(72, 640, bodyText), "q " + blue + " rg " + columns + "f Q"}}, bodyText + "\n[picture]"},
		{"two panels and their caption", between(drawPhoto(72, 400, 150, 150), drawPhoto(260, 400, 150, 150),
			drawPlain(72, 380, "Figure 3: The ferry at the north quay, and at the south one, as seen from the har-"), drawPlain(72, 368, "bour wall.")),
			bodyText + "\nIt returns at dusk.\n[picture: Figure 3: The ferry at the north quay, and at the south one, as seen from the harbour wall.]"},
		{"a sentence about a figure", between(drawPhoto(72, 400, 300, 150), drawPlain(72, 380, "Figure 3 shows the quay.")),
			unmarked + "\n[picture]\nFigure 3 shows the quay."},
		{"bars and their labels", between(bars), unmarked + "\n[picture]\nNorth 150\nSouth 110\nEast 70"},
		{"a line between two axes", between(grid, curve, drawText("B 10", 200, 520, "Fares")), unmarked + "\n[picture]\n30 90\n20 60\n10 30\nFares"},
		{"a line as wide as the page", between(drawLine(72, 400, 540, 400), drawLine(72, 400, 72, 560), "72 420 m 300 520 l 540 480 l S"), marked},
		{"steps beside a scale", between(drawLine(100, 400, 100, 560), "100 420 m 200 420 l 200 500 l 300 500 l S\n", drawRows([]float64{80}, 540, "30", "20", "10", "0")),
			unmarked + "\n[picture]\n30\n20\n10\n0"},
		{"boxes and an arrow", between(boxes, drawPlain(120, 476, "Quay"), drawPlain(320, 476, "Island")), unmarked + "\n[picture]\nQuay Island"},
		{"a table below a chart", between(strings.Split(grid, "BT")[0], drawLine(100, 400, 100, 540), curve,
			drawRows([]float64{100, 300}, 384, "Quay|Trips", "North|1,200", "South|900")),
			unmarked + "\n[picture]\nth¦Quay | Trips\ntr¦North | 1,200\ntr¦South | 900"},
	}
}

func pdfDecorationCases() []pdfCase {
	table := drawRows([]float64{100, 300}, 500, "Quay|Trips", "North|1,200", "South|900", "East|450")
	const asTable = unmarked + "\nth¦Quay | Trips\ntr¦North | 1,200\ntr¦South | 900\ntr¦East | 450"
	var shading, ruling, highlights, paragraph string
	for i := range 4 {
		y, indent := 496-14*float64(i), 10*float64(i)
		shading += drawFilled(paleBlue, 90, y, 5+indent, 14) + drawFilled(paleBlue, 95+indent, y, 250-indent, 14)
		ruling += fmt.Sprintf("90 %g 200 14 re 290 %g 60 14 re S\n", y, y)
		line := bodyText[:36+4*i]
		highlights += drawFilled("1 1 0", 72, y, 4.4*float64(len(line)), 12) + drawPlain(72, y+3, line)
		paragraph += drawPlain(72, y, bodyText)
	}
	asParagraph := unmarked + strings.Repeat("\n"+bodyText, 4)
	const roundedBox = "70 440 m 410 440 l 416 440 420 444 420 450 c 420 510 l 420 516 416 520 410 520 c 70 520 l 64 520 60 516 60 510 c 60 450 l 60 444 64 440 70 440 c S\n"
	const watermark = "q 0.92 g 100 400 m 200 600 300 600 400 400 c f 120 420 m 200 560 300 560 380 420 c f 150 440 m 200 540 300 540 350 440 c f Q\n"
	logo := drawPhoto(400, 400, 120, 120)
	return []pdfCase{
		{"an icon and a rule", between(drawPhoto(72, 500, 30, 30), drawLine(72, 480, 400, 480)), unmarked},
		{"numbered lines", between(drawLine(100, 400, 100, 560), drawRows([]float64{80}, 540, "11", "12", "13", "14")), unmarked + "\n11\n12\n13\n14"},
		{"a letterhead", between(drawPhoto(72, 680, 200, 90)), unmarked},
		{"a logo on every page", drawnPDF{pages: []string{logo + drawPlain(72, 600, "One"), logo + drawPlain(72, 600, "Two"), logo + drawPlain(72, 600, "Three")}}, "One\nTwo\nThree"},
		{"an image off the page", between(drawPhoto(700, 400, 300, 150)), unmarked},
		{"an image clipped to an icon", between("q 100 400 20 20 re W n ", drawPhoto(100, 400, 300, 150), "Q"), unmarked},
		{"an image shrunk in a form", inForm("0.01 0 0 0.01 100 400", drawPhoto(0, 0, 2000, 1500)), unmarked},
		{"a background", between(paragraph, drawImage), asParagraph},
		{"a text box", between(roundedBox, paragraph), asParagraph},
		{"a shaded table", between(shading, table), asTable},
		{"a ruled table", between(ruling, table), asTable},
		{"a table over a watermark", between(watermark, table), asTable},
		{"highlighted lines", between(highlights, drawPlain(300, 520, "12")),
			unmarked + "\n" + strings.Join([]string{bodyText[:36], bodyText[:40], bodyText[:44], bodyText[:48], "12"}, "\n")},
		{"a scan with a text layer", onePage(drawImage, "3 Tr ", drawPlain(72, 640, bodyText)), bodyText},
	}
}
