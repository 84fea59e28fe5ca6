package ui

import (
	"strconv"
	"strings"
)

// OCRLabel follows the place of a passage that was recognised in a scan.
const OCRLabel = "(OCR)"

// Path quotes a name that would not survive as one field of one line.
func Path(path string) string {
	if Clean(path) != path || strings.ContainsAny(path, "\t\n") {
		return strconv.Quote(path)
	}
	return path
}
