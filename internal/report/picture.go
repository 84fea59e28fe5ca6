package report

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"docagent/internal/lang"
	"docagent/localtools"
	"docagent/localtools/extract/layout"
	"docagent/localtools/source"
)

// maxPictures keeps a report small enough to send by mail.
const maxPictures = 60

// A frame waits for the picture of a place, since all are drawn at once.
type frame struct {
	node  *html.Node
	place localtools.Place
	// exact is how many of the place's Words the check found. The rest are the lines or sentences to mark.
	exact int
}

// frameFor returns the element that will hold the picture of a quotation's lines, or nil.
func (p *page) frameFor(q quotation, path string) *html.Node {
	if !p.hasPictures || path == "" || !q.Picture && q.Page == 0 {
		return nil
	}
	if len(p.frames) == maxPictures {
		p.lacksPictures = true
		return nil
	}
	place := localtools.Place{Path: path, StartLine: q.StartLine, EndLine: q.EndLine, Picture: q.Picture}
	if stressed := q.stressedLines(); stressed != nil && !q.Picture {
		place.Marked = source.LineRange{From: stressed[0], To: stressed[len(stressed)-1]}
	}
	for _, words := range slices.Concat(q.exact, q.near) {
		place.Words = append(place.Words, q.wordsAt(words))
	}
	lines := strings.Split(q.Text, "\n")
	for _, number := range (quotation{Citation: q.Citation, exact: q.exact}).stressedLines() {
		place.Words = append(place.Words, lines[number-q.StartLine])
	}
	node := set(el("figure.picture"), "tabindex", "-1") // a click gives it the focus, which enlarges it
	p.frames = append(p.frames, frame{node, place, len(q.exact)})
	return node
}

// wordsAt is safe for a place from a log, whose text may have lost a secret since.
func (q quotation) wordsAt(place lang.Span) string {
	if place.Start < 0 || place.End > len(q.Text) {
		return ""
	}
	return q.Text[place.Start:place.End]
}

// fillFrames draws the pictures, and takes away the frames that get none.
func (p *page) fillFrames() {
	if p.frames == nil {
		return
	}
	var places []localtools.Place
	for _, f := range p.frames {
		places = append(places, f.place)
	}
	for i, clip := range p.Docs.Clips(p.ctx, places) {
		node := p.frames[i].node
		if clip.Data == nil {
			node.Parent.RemoveChild(node)
			continue
		}
		description := "The cited picture"
		if !places[i].Picture {
			description = fmt.Sprintf("The cited part of page %d", clip.Page)
		}
		// Fewer points than pixels keep it sharp, and a narrow clip near the size of the text.
		picture := el("div", set(el("img"), "alt", description, "width", strconv.Itoa(clip.Width*2/3), "height", strconv.Itoa(clip.Height*2/3),
			"src", "data:"+clip.MIME+";base64,"+base64.StdEncoding.EncodeToString(clip.Data)))
		exact := min(p.frames[i].exact, len(clip.Words))
		lines := slices.Concat(clip.Words[exact:]...)
		if len(lines) == 0 && places[i].Marked.From > 0 {
			lines = clip.Lines
		}
		marks := el("svg", boxes("path.lines", lines), boxes("path.words", slices.Concat(clip.Words[:exact]...)))
		add(node, add(picture, set(marks, "viewBox", "0 0 1 1", "preserveAspectRatio", "none", "aria-hidden", "true")))
	}
}

// boxes outlines areas that are given in fractions of a picture.
func boxes(selector string, areas []layout.Box) *html.Node {
	if len(areas) == 0 {
		return nil
	}
	var outline strings.Builder
	for _, a := range areas {
		fmt.Fprintf(&outline, "M%.4f %.4fH%.4fV%.4fH%.4[1]fZ", a.Left, a.Top, a.Right, a.Bottom)
	}
	return set(el(selector), "d", outline.String())
}
