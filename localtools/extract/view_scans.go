package extract

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/layout"
	"docagent/localtools/extract/ocr"
	"docagent/localtools/extract/place"
)

// errScannedKey is a refusal because OCR reads too little of a key for all of it to be painted over.
var errScannedKey = doc.Unreadable{Reason: "it seems to be a picture of a private key, which is never shown"}

func scannedAmong(lines []doc.Line) []doc.Line {
	return slices.DeleteFunc(slices.Clone(lines), func(line doc.Line) bool { return !line.OCR })
}

// startsOrEndsKey also knows how a key's Base64 begins, as tesseract may take the line of dashes above it for a rule.
func startsOrEndsKey(line doc.Line) bool {
	const shortestRow = 30
	text := strings.TrimLeft(line.Text, "# ")
	return strings.Contains(text, "PRIVATE KEY") && (strings.Contains(text, "BEGIN") || strings.Contains(text, "END")) ||
		strings.HasPrefix(text, "MII") && len(text) >= shortestRow
}

// mustSearch reports whether OCR has to look at a picture of which it has read the known lines so far.
func (v *Viewer) mustSearch(known []doc.Line) bool {
	if len(known) == 0 {
		return v.extractor.OCRFault() == nil
	}
	return slices.ContainsFunc(known, isMasked) || slices.ContainsFunc(known, startsOrEndsKey)
}

// secretsIn returns the boxes of the secrets that OCR finds in a picture. They include all that the known lines have masked.
func (v *Viewer) secretsIn(ctx context.Context, picture ocr.Image, known []doc.Line) ([]layout.Box, error) {
	var words []place.Word
	wasMasked := slices.ContainsFunc(known, isMasked)
	text, isClean := v.extractor.ocr().WithoutSecrets(picture)
	if !isClean || wasMasked {
		var err error
		text, words, err = v.extractor.ocr().Words(ctx, picture)
		if err != nil && ctx.Err() == nil {
			return nil, doc.Unreadable{Reason: fmt.Sprint("it cannot be searched for secrets, and so is not shown: ", err)}
		}
	}
	var lines []doc.Line
	err := text.Lines(ctx, func(line doc.Line) bool {
		lines = withLine(lines, line)
		return true
	})
	switch {
	case err != nil, ctx.Err() != nil:
		return nil, cmp.Or(err, ctx.Err())
	case slices.ContainsFunc(known, startsOrEndsKey), slices.ContainsFunc(lines, startsOrEndsKey):
		return nil, errScannedKey
	}

	// The known lines may have been masked for what an earlier page said.
	var boxes []layout.Box
	for _, reading := range [][]doc.Line{known, lines} {
		if !slices.ContainsFunc(reading, isMasked) {
			continue
		}
		found, err := hidden(words, reading, func(doc.Line) bool { return true })
		if err != nil {
			return nil, err
		}
		boxes = append(boxes, found...)
	}
	return boxes, nil
}
