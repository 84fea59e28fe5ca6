package doc

import (
	"image"
	_ "image/gif" // the formats whose size is read
	_ "image/jpeg"
	_ "image/png"
	"io"
	"strconv"
	"strings"
)

// A Size is a picture's, in points. A side that is not known is 0.
type Size struct{ Width, Height float64 }

// pointsPerPixel is the scale of a web page.
const pointsPerPixel = 0.75

// isSmall takes a picture of which a single side is known for a square.
func (s Size) isSmall() bool {
	const inch, leastSide, leastArea = 72, 0.5, 2.5
	short, long := min(s.Width, s.Height)/inch, max(s.Width, s.Height)/inch
	if short <= 0 {
		short = long
	}
	return long > 0 && (short < leastSide || short*long < leastArea)
}

// SizeOfFile reads the size that the start of a picture's file gives, if any.
func SizeOfFile(file io.Reader) Size {
	const longestHeader = 256 << 10
	config, _, _ := image.DecodeConfig(io.LimitReader(file, longestHeader))
	return Size{float64(config.Width) * pointsPerPixel, float64(config.Height) * pointsPerPixel}
}

// SizeInStyle returns the size that declarations of CSS give.
func SizeInStyle(css string) (size Size) {
	for declaration := range strings.SplitSeq(strings.ToLower(css), ";") {
		switch name, value, _ := strings.Cut(declaration, ":"); strings.TrimSpace(name) {
		case "width":
			size.Width = Points(value)
		case "height":
			size.Height = Points(value)
		}
	}
	return size
}

// Points reads a length such as "2.5cm" or "300", which is in pixels. It returns 0 for any other, such as "50%".
func Points(length string) float64 {
	length = strings.TrimSpace(length)
	digits := strings.TrimRight(length, "abcdefghijklmnopqrstuvwxyz")
	number, _ := strconv.ParseFloat(digits, 64)
	switch length[len(digits):] {
	case "", "px":
		return number * pointsPerPixel
	case "pt":
		return number
	case "in":
		return number * 72
	case "cm":
		return number * 72 / 2.54
	case "mm":
		return number * 72 / 25.4
	case "em", "rem", "pc":
		return number * 12
	case "ex":
		return number * 6
	}
	return 0
}
