package source

import (
	"context"
	"io/fs"
	"path"
	"sync/atomic"

	"docagent/internal/format"
)

// PipedName is the path of the document that was read from standard input.
const PipedName = "stdin"

// Piped is a source of one document that was read from a pipe. It is held in
// memory, so it leaves nothing on disk even if the process is killed.
type Piped struct {
	name, data string
	format     string // an extension, as the name has none
	converted  atomic.Pointer[string]
}

// PipedText returns text as a document whose lines are exactly those of text.
func PipedText(name, text string) *Piped { return &Piped{name: name, data: text} }

// MountPiped returns data as a document in whatever format it has or, if it is
// an archive, as the documents below name.
func MountPiped(ctx context.Context, name, data string, options ArchiveOptions) Mount {
	f := format.OfUnnamed(data)
	if f.IsArchive() {
		open := func() (*Content, error) { return heldContent(name, data), nil }
		return Mount{Source: newArchive(ctx, name, "", options, open), Prefix: name + "/"}
	}
	return Mount{Source: &Piped{name: name, data: data, format: f.Extension()}}
}

// Name is the path of the one document.
func (p *Piped) Name() string { return p.name }

// Dir is empty, as no index of piped text is kept.
func (*Piped) Dir() string { return "" }

// Rel cleans name.
func (*Piped) Rel(name string) (string, error) { return path.Clean(name), nil }

// Walk returns the one document.
func (p *Piped) Walk(context.Context) ([]File, error) {
	return []File{{Path: p.name, Size: int64(len(p.data))}}, nil
}

// Open opens the one document.
func (p *Piped) Open(name string) (*Content, error) {
	if name != p.name {
		return nil, fs.ErrNotExist
	}
	content := heldContent(name+p.format, p.data)
	content.Converted = &p.converted
	return content, nil
}

// Close has nothing to release.
func (*Piped) Close() error { return nil }

func heldContent(name, data string) *Content {
	return &Content{SectionReader: readerOf(data), Name: name}
}
