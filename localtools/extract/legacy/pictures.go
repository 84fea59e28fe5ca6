package legacy

import (
	"encoding/hex"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/compound"
)

const twipsPerPoint = 20

// An rtfPicture is the content of a \pict group.
type rtfPicture struct {
	properties map[string]float64 // by control word
	digits     []string           // its file in hexadecimal, as slices of the document
}

func (p *rtfPicture) add(token rtfToken) {
	if token.word != "" {
		p.properties[token.word] = float64(token.number)
	} else if token.text != "" {
		p.digits = append(p.digits, token.text)
	}
}

func (p *rtfPicture) picture() doc.Picture {
	picture := doc.Picture{Read: func() ([]byte, error) {
		return doc.ReadPicture(hex.NewDecoder(strings.NewReader(strings.ReplaceAll(strings.Join(p.digits, ""), " ", ""))))
	}}
	is := p.properties
	width, height := is["picwgoal"], is["pichgoal"]
	if width > 0 && height > 0 {
		picture.Crop = doc.Crop{Left: is["piccropl"] / width, Top: is["piccropt"] / height, Right: is["piccropr"] / width, Bottom: is["piccropb"] / height}
		picture.Size = doc.Size{Width: width / twipsPerPoint * is["picscalex"] / 100, Height: height / twipsPerPoint * is["picscaley"] / 100}
	}
	return picture
}

// openPicture collects the current group, unless it only shows an object, whose own text is written.
func (r *rtfReader) openPicture() {
	r.write(" ") // it stands between its neighbours
	if r.inObject {
		r.skipped = true
		return
	}
	stored := &rtfPicture{properties: map[string]float64{"picscalex": 100, "picscaley": 100}}
	r.picture, r.atEnd = stored, func() {
		if stored.properties["picwgoal"] > 0 || stored.properties["picw"] > 0 { // every real one has a width
			r.flow.picture(r.shown(), stored.picture())
		}
	}
}

// docPicture reads the header of a picture in a .doc file. Its pixels and its crop lie in Office's binary drawing records.
func docPicture(header compound.Record) (_ doc.Picture, isPicture bool) {
	const headerBytes, widthAt, heightAt, scaleAt, wholeScale = 68, 28, 30, 32, 1000
	side := func(at, scaleAt int) float64 {
		return float64(header.U16(at)) / twipsPerPoint * float64(header.U16(scaleAt)) / wholeScale
	}
	size := doc.Size{Width: side(widthAt, scaleAt), Height: side(heightAt, scaleAt+2)}
	read := func() ([]byte, error) {
		return nil, doc.Unreadable{Reason: "it is in an older Office format: save the document as .docx"}
	}
	return doc.Picture{Size: size, Read: read}, header.U16(4) == headerBytes && size.Width > 0
}
