package source

import (
	"context"
	"io"
	"io/fs"
	"path"
	"strings"
)

// PipedName is the path of the document that was read from standard input.
const PipedName = "stdin"

// Piped is a source of one document that was read from a pipe. It is held in
// memory, so it leaves nothing on disk even if the process is killed.
type Piped struct{ Name, Text string }

// Dir is empty, as no index of piped text is kept.
func (Piped) Dir() string { return "" }

// Rel cleans name.
func (Piped) Rel(name string) (string, error) { return path.Clean(name), nil }

// Walk returns the one document.
func (p Piped) Walk(context.Context) ([]File, error) {
	return []File{{Path: p.Name, Size: int64(len(p.Text))}}, nil
}

// Open opens the one document.
func (p Piped) Open(name string) (*Content, error) {
	if name != p.Name {
		return nil, fs.ErrNotExist
	}
	return &Content{SectionReader: io.NewSectionReader(strings.NewReader(p.Text), 0, int64(len(p.Text))), Name: name}, nil
}

// Close has nothing to release.
func (Piped) Close() error { return nil }
