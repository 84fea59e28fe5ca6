package ocr

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/chars"
	"docagent/localtools/extract/internal/xmltree"
	"docagent/localtools/extract/layout"
)

// A recognition is the words that tesseract found, with their places in pixels.
type recognition struct {
	bounds     layout.Box
	lines      []textLine
	confidence float32 // out of 100, for the average letter
}

type textLine struct {
	box                         layout.Box // in the picture as it is
	left, baseline, slope, size float32
	angle                       layout.Angle
	words                       []layout.Word
}

// legible is the least confidence at which a page is more than guesses.
const legible = 55

// parseHOCR reads tesseract's report: HTML whose titles hold the measurements.
func parseHOCR(report io.Reader) (page recognition, err error) {
	const sureOfFigure = 88
	var letters float32
	err = xmltree.Parse(report, func(root xmltree.Node) {
		for n := range root.Descendants() {
			title := n.Attr("title")
			corners := hocrValues(title, "bbox")
			box := layout.Box{Left: corners[0], Top: corners[1], Right: corners[2], Bottom: corners[3]}
			switch n.Attr("class") {
			case "ocr_page":
				page.bounds = box
			case "ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat":
				page.lines = append(page.lines, newTextLine(title, box))
			case "ocrx_word":
				text, confidence := strings.TrimSpace(chars.Visible(n.Content())), hocrValues(title, "x_wconf")[0]
				if text == "" || len(page.lines) == 0 {
					continue
				}
				page.confidence, letters = page.confidence+confidence*float32(len(text)), letters+float32(len(text))
				if confidence < sureOfFigure && strings.ContainsAny(text, "0123456789") {
					text += passage.DoubtMark
				}
				line := &page.lines[len(page.lines)-1]
				box = box.Turned(line.angle)
				line.words = append(line.words, layout.Word{Text: text, Left: box.Left, Right: box.Right, Angle: line.angle})
			}
		}
	})
	page.confidence /= max(letters, 1)
	page.lines = slices.DeleteFunc(page.lines, func(line textLine) bool { return len(line.words) == 0 })
	return page, err
}

func newTextLine(title string, box layout.Box) textLine {
	angle, base := layout.Angle(hocrValues(title, "textangle")[0]), hocrValues(title, "baseline")
	if angle == 0 && !strings.Contains(title, "baseline") && box.Height() > box.Width() {
		angle = 270 // it was read as a column of vertical writing
	}
	level := box.Turned(angle)
	if angle != 0 { // such a line comes without a baseline
		base = [4]float32{0, -hocrValues(title, "x_descenders")[0] / 2}
	}
	return textLine{box: box, left: level.Left, baseline: level.Bottom + base[1], slope: base[0], size: hocrValues(title, "x_size")[0], angle: angle}
}

// hocrValues reads one property of a title such as "bbox 1 2 3 4; x_wconf 96".
func hocrValues(title, name string) (values [4]float32) {
	_, rest, _ := strings.Cut(title, name+" ")
	rest, _, _ = strings.Cut(rest, ";")
	for i, field := range strings.Fields(rest) {
		if value, err := strconv.ParseFloat(field, 32); err == nil && i < len(values) {
			values[i] = float32(value)
		}
	}
	return values
}

// mayBeTurned reports whether the words are mostly guesses, or mostly on their side.
func (p recognition) mayBeTurned() bool {
	const sure = 70
	return len(p.lines) > 0 && (p.confidence < sure || p.median(func(l textLine) float32 { return float32(l.angle) }) != 0)
}

// text leaves out a page of guesses, as from a photograph or handwriting.
func (p recognition) text() doc.Marked {
	if p.confidence < legible {
		return ""
	}
	return p.laidOut()
}

// laidOut lays the page out as a PDF's is, so that a figure stays in its row and column.
func (p recognition) laidOut() doc.Marked {
	var out doc.Writer
	if slices.ContainsFunc(p.lines, textLine.isRightToLeft) {
		for _, line := range p.lines {
			for _, word := range line.words {
				out.Write(word.Text + " ")
			}
			out.EndLine()
		}
		return out.Finish()
	}
	document := layout.Document{Pages: []layout.Page{layout.Arrange(p.sheet())}}
	document.Finish()
	layout.Write(&out, document.Pages[0].Blocks)
	return out.Finish()
}

func (l textLine) isRightToLeft() bool {
	return strings.ContainsFunc(l.words[0].Text, layout.IsRightToLeft)
}

// sheet straightens the page, and scales it so that its usual type is of 10 points.
func (p recognition) sheet() layout.Sheet {
	const usualPoints, noise = 10, 1.3
	slope, usual := p.median(func(l textLine) float32 { return l.slope }), max(p.median(func(l textLine) float32 { return l.size }), 1)
	scale := usualPoints / usual
	sheet := layout.Sheet{Bounds: layout.Box{Right: p.bounds.Right * scale, Bottom: p.bounds.Bottom * scale}}
	for _, line := range p.lines {
		size := float32(usualPoints)
		if line.size > usual*noise {
			size = line.size * scale
		}
		for i, word := range line.words {
			shift := slope * line.baseline
			word.Left, word.Right = (word.Left+shift)*scale, (word.Right+shift)*scale
			word.Baseline, word.Size = (line.baseline-slope*line.left)*scale, size
			if i == 0 {
				word.Before = layout.Unsure
			}
			sheet.Words = append(sheet.Words, word)
		}
	}
	return sheet
}

// median weighs each line by its words.
func (p recognition) median(measure func(textLine) float32) float32 {
	var values []float32
	for _, line := range p.lines {
		values = append(values, slices.Repeat([]float32{measure(line)}, len(line.words))...)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
