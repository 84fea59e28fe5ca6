// Package source presents what the user points at as documents. It decides
// which files count, and opens those and nothing else.
package source

import (
	"context"
	"io"
	"os"
	"sync/atomic"
)

// A Source is a set of documents. It is safe for concurrent use.
type Source interface {
	// Dir is the absolute path under which the source's index is kept between
	// runs. It is empty for a source that lasts only as long as the process.
	Dir() string
	// Rel spells a path as Walk does.
	Rel(name string) (string, error)
	// Walk returns every file that counts, sorted by path.
	Walk(context.Context) ([]File, error)
	// Open opens a document. Its errors give the cause without the name.
	Open(name string) (*Content, error)
	Close() error
}

// A File is one document of a source.
type File struct {
	Path string // relative, with slashes
	Size int64
	// Stamp changes with any edit, even one that keeps the size and the time.
	Stamp int64
	// Skipped says why the file cannot be read, where that shows without reading.
	Skipped string
	// Missed says that what is skipped is or may hold a document which the user
	// meant, so that a read of everything is incomplete without it.
	Missed bool
	// NamedHidden marks a hidden file, which is here only because the user named it.
	NamedHidden bool
	// IsLink marks a link to a file, whose size and stamp are those of that file.
	IsLink bool
}

// Content is the bytes of an open document. Its size is fixed when it is
// opened, so that a log that keeps growing still has an end.
type Content struct {
	*io.SectionReader
	// Name is the document's path in its source. Its extension names the format.
	Name string
	// Key tells the document from every other one on this machine, and Stamp
	// tells its states apart. Nothing is cached about content without a Key.
	Key   string
	Stamp int64
	// NamedHidden is as in [File].
	NamedHidden bool
	// Converted, if set, holds the text of content that has no Key, once it is known.
	Converted *atomic.Pointer[string]

	// Kept, if set, are the only lines of its text that may be read.
	Kept Lines

	file *os.File // nil for content that is held in memory
}

// FileContent makes an open file the content of the document called name. The
// file is closed with the content, or at once if there is an error.
func FileContent(file *os.File, name string) (*Content, error) {
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return nil, cause(err)
	}
	return &Content{SectionReader: io.NewSectionReader(file, 0, info.Size()), Name: name, Key: file.Name(), Stamp: Stamp(info), file: file}, nil
}

// Close releases the file behind the content, if there is one.
func (c *Content) Close() error {
	if c.file == nil {
		return nil
	}
	return c.file.Close()
}
