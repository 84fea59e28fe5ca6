package doc

import (
	"strings"

	"docagent/internal/passage"
)

const unreadPictureNote = "[an image, not read by OCR]"

// EmptyPageNote is the line that stands for a page that shows no text.
const EmptyPageNote = "[no text on this page]"

// NotRead writes the line that stands for a part of the document that cannot be read.
func (w *Writer) NotRead(reason string) { w.Line(Text, passage.UnreadPrefix+reason+"]") }

// EmptyPage writes the line that stands for a page that shows no text.
func (w *Writer) EmptyPage() { w.Line(Text, EmptyPageNote) }

// UnreadScan writes the line that stands for a scanned page that OCR has not read yet.
func (w *Writer) UnreadScan() { w.Line(UnreadScan, passage.UnreadScan) }

// UnreadPicture writes the line that stands for a picture that is read only under [AllOCR].
func (w *Writer) UnreadPicture() { w.Line(UnreadPicture, unreadPictureNote) }

// StartOCR marks the lines up to [Writer.EndOCR] as read from a picture.
func (w *Writer) StartOCR() { w.Paste(ocrStartMark + "\n") }

// EndOCR ends what [Writer.StartOCR] began.
func (w *Writer) EndOCR() { w.Paste(ocrEndMark + "\n") }

// AwaitedScope returns the narrowest scope under which there is more of text to
// read, and how many of its pages are unread scans.
func (text Marked) AwaitedScope() (scope OCRScope, scans int) {
	scans = strings.Count(string(text), markOf(UnreadScan))
	switch {
	case scans > 0:
		return SomeOCR, scans
	case strings.Contains(string(text), markOf(UnreadPicture)):
		return AllOCR, 0
	}
	return NoOCR, 0
}

// IsAllUnread reports whether every line only stands for a page or a picture.
func (text Marked) IsAllUnread() bool {
	for line := range strings.SplitSeq(string(text.WithoutPictures()), "\n") {
		if _, isMark := markedKind(line); !isMark && line != "" && line != pageMark &&
			line != passage.UnreadScan && line != unreadPictureNote && line != EmptyPageNote {
			return false
		}
	}
	return true
}
