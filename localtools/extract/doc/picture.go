package doc

import (
	"encoding/base64"
	"image"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"docagent/internal/format"
	"docagent/internal/lang"
	"docagent/internal/passage"
)

// A Picture is one that a document shows.
type Picture struct {
	Description string
	// Size is that at which it is shown.
	Size Size
	Crop Crop
	// Read returns the picture's file. It is nil for one that the document only links to.
	Read func() ([]byte, error)
}

// PictureInBase64 returns the picture whose file is spelt so. Only its start is decoded until it is read.
func PictureInBase64(data string) Picture {
	open := func() io.Reader { return base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)) }
	return Picture{Size: SizeOfFile(open()), Read: func() ([]byte, error) { return ReadPicture(open()) }}
}

// ErrDrawing is the reason why a picture that has no pixels cannot be looked at.
var ErrDrawing = Unreadable{Reason: "it is a drawing, such as SVG, EMF or WMF, or in another format that cannot be shown: save the document as a PDF"}

// A Crop is the share of a picture, from 0 to 1, that its author has cut from each side.
type Crop struct{ Left, Top, Right, Bottom float64 }

// Of returns what is left of a picture. A negative share pads it, and so cuts nothing.
func (c Crop) Of(whole image.Rectangle) image.Rectangle {
	cut := func(share float64, length int) int { return int(math.Round(min(max(share, 0), 1) * float64(length))) }
	return image.Rectangle{
		Min: whole.Min.Add(image.Pt(cut(c.Left, whole.Dx()), cut(c.Top, whole.Dy()))),
		Max: whole.Max.Sub(image.Pt(cut(c.Right, whole.Dx()), cut(c.Bottom, whole.Dy()))),
	}.Intersect(whole)
}

// IsOrnament tells a logo, an icon or a rule from a picture that may hold an answer.
func (p Picture) IsOrnament() bool {
	const ornaments lang.Words = "logo logotype icon avatar badge"
	words := strings.FieldsFunc(strings.ToLower(p.Caption()), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) > 0 && len(words) <= 4 && ornaments.Has(words[len(words)-1]) {
		return true
	}
	return p.Size.isSmall()
}

// Caption is the description without what programs fill in: a file's name, "Picture 3", or Office's disclaimer.
func (p Picture) Caption() string {
	const placeholders lang.Words = "picture image img graphic photo alt"
	text, _, _ := strings.Cut(p.Description, "Description automatically generated")
	text, _, _ = strings.Cut(text, "AI-generated content may be incorrect")
	text = strings.TrimSpace(text)
	isFile := format.Named(text).IsPicture() || passage.IsURL(text) && !strings.Contains(text, " ")
	if isFile || placeholders.Has(strings.ToLower(strings.TrimRight(text, " _0123456789"))) {
		return ""
	}
	return text
}

// An Album holds the pictures of a document, and of those inside it, for [Line.Picture] to number.
type Album []Picture

// pictureMark precedes the line that stands for a picture, and is followed by its number in the album.
const pictureMark = kindMark + "@"

// Picture writes the line that stands for a picture or a chart that is no file of its own.
func (w *Writer) Picture(caption string) { w.pictureLine(passage.PictureMark(caption), 0) }

// Show writes the line that stands for a picture, unless that is hidden or an ornament, and reports whether it did.
func (w *Writer) Show(p Picture) bool {
	if w.Style.Hidden || p.IsOrnament() {
		return false
	}
	number := 0
	if w.Album != nil {
		*w.Album = append(*w.Album, p)
		number = len(*w.Album)
	}
	if caption := p.Caption(); len(caption) <= MaxPieceBytes/2 {
		w.pictureLine(passage.PictureMark(caption), number)
	} else { // a mark in pieces would not be recognised
		w.pictureLine(passage.PictureMark(""), number)
		w.Aside(func() { w.Write(caption) })
	}
	return true
}

// pictureLine waits for the end of a paragraph, a heading or a table that has begun.
func (w *Writer) pictureLine(text string, number int) {
	w.Aside(func() {
		w.done.WriteString(pictureMark + strconv.Itoa(number) + "\n")
		w.Write(text)
	})
	if len(w.line) == 0 && w.Level == 0 && w.Kind == Text {
		w.EndLine()
	}
}

// WithoutPictures returns the text of a header or a template, whose pictures are decoration.
func (text Marked) WithoutPictures() Marked {
	if !strings.Contains(string(text), pictureMark) {
		return text
	}
	var rest strings.Builder
	followsMark := false
	for line := range strings.Lines(string(text)) {
		isMark := strings.HasPrefix(line, pictureMark)
		if !isMark && !followsMark {
			rest.WriteString(line)
		}
		followsMark = isMark
	}
	return Marked(rest.String())
}

// MaxPictureBytes bounds the file of a picture inside a document.
const MaxPictureBytes = 32 << 20

// ReadPicture reads no more of a picture's file than [MaxPictureBytes].
func ReadPicture(file io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxPictureBytes+1))
	if len(data) > MaxPictureBytes {
		return nil, Unreadable{Reason: "too large to look at: a picture of over " + strconv.Itoa(MaxPictureBytes>>20) + " MB; scale it down"}
	}
	return data, err
}
