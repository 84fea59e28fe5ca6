// Package extract turns documents into numbered lines of text. Searching and
// reading both go through it, so their line numbers agree.
package extract

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path"
	"strings"
)

// MaxFileBytes is the size of the largest file that is read.
const MaxFileBytes = 200 << 20

// A Line is one line of a document's text, or one piece of a long line.
type Line struct {
	Number int // from 1
	// Offset is where Text begins in the line, in bytes. The pieces of a line,
	// joined with nothing between them, are the line.
	Offset  int
	Page    int // of a PDF, or the slide of a deck; otherwise 0
	Heading int // its level, or 0 for ordinary text
	Text    string
}

// Unreadable is the error for a file that has no text to give, and will have
// none until it changes.
type Unreadable struct{ Reason string }

func (u Unreadable) Error() string { return u.Reason }

// An Extractor reads documents. It is safe for concurrent use.
type Extractor struct{}

// New returns an Extractor that keeps the text of costly formats under
// cacheDir, or nowhere if that is empty. It starts nothing yet.
func New(cacheDir string) *Extractor { return &Extractor{} }

// Close stops what the Extractor started.
func (e *Extractor) Close() error { return nil }

// Refusal says why a file of this name and size is not even opened, if so.
func Refusal(name string, size int64) string {
	if size > MaxFileBytes {
		return fmt.Sprintf("too large: the limit is %d MB", MaxFileBytes>>20)
	}
	return ""
}

// Lines yields the text of file, whose format its name decides. An error is the
// last thing yielded.
func (e *Extractor) Lines(ctx context.Context, file *os.File, name string) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		var keys keyMask
		err := e.read(ctx, file, name, func(line Line) bool {
			line.Text = keys.apply(line)
			return yield(line, nil)
		})
		if err != nil {
			yield(Line{}, err)
		}
	}
}

func (e *Extractor) read(ctx context.Context, file *os.File, name string, yield func(Line) bool) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if reason := Refusal(name, info.Size()); reason != "" {
		return Unreadable{reason}
	}
	// The section keeps a growing log from running past the limit.
	return readText(ctx, io.NewSectionReader(file, 0, info.Size()), extension(name), yield)
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }
