// Package zipped reads the parts of a document that is stored as a ZIP file, within the limits on one file.
package zipped

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/xmltree"
)

// A Document is a document that is stored as a ZIP file of parts.
type Document struct {
	ctx      context.Context
	parts    map[string]*zip.File // by lower-case name
	expanded uint64
}

// Open lists the parts. Reading them stops when ctx is done.
func Open(ctx context.Context, source *io.SectionReader) (*Document, error) {
	files, err := zip.NewReader(source, source.Size())
	if errors.Is(err, zip.ErrFormat) {
		return nil, doc.ErrWrongFormat
	}
	if err != nil {
		return nil, err
	}
	a := &Document{ctx: ctx, parts: make(map[string]*zip.File, len(files.File))}
	for _, file := range files.File {
		a.parts[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	return a, nil
}

// Has reports whether there is such a part. Case does not count.
func (a *Document) Has(name string) bool { return a.parts[strings.ToLower(name)] != nil }

// reserve counts a part against the limit before it is read. A part cannot lie
// about its size: archive/zip fails the read that goes past it.
func (a *Document) reserve(part *zip.File) error {
	const (
		leastCost    = 4 << 10 // even an empty part takes time
		harmlessSize = 16 << 20
		maxRatio     = 200 // real documents stay under 100
	)
	size := part.UncompressedSize64
	a.expanded += min(max(size, leastCost), doc.MaxExpandedBytes+1)
	if a.expanded > doc.MaxExpandedBytes {
		return doc.TooLarge("it unpacks to", doc.MaxExpandedBytes)
	}
	if size > harmlessSize && size/maxRatio > part.CompressedSize64 {
		return doc.Unreadable{Reason: fmt.Sprintf("too large: it unpacks to over %d times its size", maxRatio)}
	}
	return nil
}

// Read calls use with the content of a part.
func (a *Document) Read(name string, use func(io.Reader) error) error {
	const encrypted = 1
	part := a.parts[strings.ToLower(name)]
	if part == nil {
		return fmt.Errorf("it lacks %q", name)
	}
	if part.Flags&encrypted != 0 {
		return doc.ErrLocked
	}
	if err := a.reserve(part); err != nil {
		return err
	}
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return use(doc.Interruptible(a.ctx, content))
}

// Picture returns what reads the picture in a part, or nil if there is no such part.
func (a *Document) Picture(name string) func() ([]byte, error) {
	if !a.Has(name) {
		return nil
	}
	return func() (data []byte, err error) {
		err = a.Read(name, func(content io.Reader) error {
			data, err = doc.ReadPicture(content)
			return err
		})
		return data, err
	}
}

// PictureSize unpacks only the start of a part, and so does not count against the limit.
func (a *Document) PictureSize(name string) doc.Size {
	if !a.Has(name) {
		return doc.Size{}
	}
	content, err := a.parts[strings.ToLower(name)].Open()
	if err != nil {
		return doc.Size{}
	}
	defer content.Close()
	return doc.SizeOfFile(doc.Interruptible(a.ctx, content))
}

// Parse calls visit with the root element of a part.
func (a *Document) Parse(name string, visit func(root xmltree.Node)) error {
	return a.Read(name, func(content io.Reader) error { return xmltree.Parse(content, visit) })
}

// Scan calls visit with every element of a part, if there is such a part.
func (a *Document) Scan(name string, visit func(xmltree.Node)) error {
	if !a.Has(name) {
		return nil
	}
	return a.Parse(name, func(root xmltree.Node) {
		for n := range root.Descendants() {
			visit(n)
		}
	})
}

// ResolvePart follows a link, which is a URL, from a part in dir.
func ResolvePart(dir, link string) string {
	link, _, _ = strings.Cut(link, "#")
	if unescaped, err := url.PathUnescape(link); err == nil {
		link = unescaped
	}
	if strings.HasPrefix(link, "/") {
		return link[1:]
	}
	return path.Join(dir, link)
}
