package localtools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
	"docagent/localtools/source"
)

// A Document is one file of the sources, to be asked about by itself.
type Document struct {
	Entry
	// Version changes whenever the file does, or how much of it OCR reads. It is empty for text that no file holds.
	Version string

	all    *Docs
	member *member
	file   source.File
}

// Each returns every file in path order, the unreadable ones too.
func (d *Docs) Each(ctx context.Context) ([]Document, error) {
	all, err := d.sources.walk(ctx)
	if err != nil {
		return nil, err
	}
	documents := make([]Document, len(all.files))
	for i, part := range all.parts {
		for _, file := range part.Files {
			at, _ := findFile(all.files, part.Prefix+file.Path)
			documents[at] = Document{Entry: Entry{Path: part.Prefix + file.Path, Bytes: file.Size, Skipped: refusal(file)}, all: d, member: d.sources[i], file: file}
			if d.pictures[documents[at].Path] {
				documents[at].Skipped = ""
			}
			if dir := d.sources[i].Dir(); dir != "" {
				documents[at].Version = fmt.Sprintln(dir, file.Path, file.Size, file.Stamp, d.options.AllOCR, d.Scope())
			}
		}
	}
	for _, lacking := range all.outside {
		documents = append(documents, Document{Entry: Entry{Path: lacking.Path, Skipped: lacking.Err.Error()}})
	}
	slices.SortFunc(documents, func(a, b Document) int { return strings.Compare(a.Path, b.Path) })
	return documents, nil
}

// Unread says what the marks in the document stand for, and whether a later run
// may read scanned pages that this one has not.
func (d Document) Unread(ctx context.Context) (parts []string, awaitsOCR bool) {
	if grid := doc.GridFormatOf(d.Path); grid != 0 && grid != doc.Workbook { // such a table may be long, and has neither
		return nil, false
	}
	for line, err := range d.all.lines(ctx, d.Path) {
		if what, ok := passage.UnreadPart(line.Text); ok {
			parts = append(parts, d.Path+": "+what)
		}
		awaitsOCR = awaitsOCR || err != nil || line.Text == passage.UnreadScan
	}
	return parts, awaitsOCR
}

// Alone returns a Docs that holds this document and no other, or the reason
// why it cannot be read. The caller closes the result.
func (d Document) Alone(ctx context.Context) (*Docs, error) {
	if d.Skipped != "" {
		return nil, errors.New(d.Skipped)
	}
	for _, err := range d.all.lines(ctx, d.Path) {
		if err != nil {
			return nil, err
		}
		break
	}
	m := d.all.newMember(d.member.Mount)
	m.kept, m.within, m.scope, m.hasPictures = d.member.kept, d.Path, d.member.scope, d.member.hasPictures
	// Walking the source again for each of its files would take quadratic time.
	const forGood = 1000 * time.Hour
	m.recent.files, m.recent.expires = []source.File{d.file}, time.Now().Add(forGood)
	alone := *d.all
	alone.sources, alone.close = corpus{m}, m.temporary.Close
	return &alone, nil
}
