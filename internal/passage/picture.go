package passage

import "strings"

// DoubtMark follows a figure that OCR is unsure of.
const DoubtMark = "[?]"

// PictureLabel follows the place of a passage that a model read from a picture.
const PictureLabel = "(picture)"

const pictureOpening = "[picture"

// PictureMark returns the line that stands for a picture or a chart in a document's text.
func PictureMark(caption string) string {
	caption = strings.Join(strings.Fields(caption), " ")
	if caption == "" {
		return pictureOpening + "]"
	}
	return pictureOpening + ": " + caption + "]"
}

// IsPictureMark reports whether a line is a [PictureMark].
func IsPictureMark(line string) bool {
	rest, ok := strings.CutPrefix(line, pictureOpening)
	return ok && (rest == "]" || strings.HasPrefix(rest, ": ") && strings.HasSuffix(rest, "]"))
}

// PictureCaption returns the caption in a [PictureMark], if it has one.
func PictureCaption(mark string) string {
	_, caption, _ := strings.Cut(strings.TrimSuffix(mark, "]"), ": ")
	return caption
}
