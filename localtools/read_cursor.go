package localtools

import (
	"context"
	"io"
	"iter"
	"slices"
	"sync"

	"docagent/localtools/extract"
	"docagent/localtools/extract/doc"
	"docagent/localtools/index"
	"docagent/localtools/source"
)

const (
	// A document of fewer bytes is read from the top for every page.
	pauseAfterBytes = 256 << 10
	maxPaused       = 8
	maxKnownSizes   = 1000
)

// An edition is one state of one document.
type edition struct {
	name, key    string
	stamp, bytes int64
}

// An extent is how long a document is.
type extent struct{ lines, pages int }

// A cursor is a reading of a document that can pause between calls of
// read_doc, so that paging does not start at the top each time.
type cursor struct {
	edition edition
	// line is the next to be read, unless the reading has ended.
	line  doc.Line
	ended bool
	err   error
	// above and passed have taken in line too.
	above  index.Above
	passed extent
	// kept are the lines that it reads, and afterGap says that others stand just before line.
	kept     source.Lines
	afterGap bool
	// metUnreadScan says that the document will grow as OCR reads it.
	metUnreadScan bool

	next   func() (doc.Line, error, bool)
	stop   func()
	cancel context.CancelFunc
	file   io.Closer
}

// newCursor returns a cursor before the first line, which takes over closing file.
func newCursor(ctx context.Context, extractor *extract.Extractor, file *source.Content, e edition) *cursor {
	c := &cursor{edition: e, file: file, kept: file.Kept}
	ctx, c.cancel = context.WithCancel(context.WithoutCancel(ctx))
	c.next, c.stop = iter.Pull2(extractor.LinesInContext(ctx, file))
	return c
}

func (c *cursor) advance() {
	for {
		var more bool
		c.line, c.err, more = c.next()
		c.ended = !more || c.err != nil
		if c.ended {
			return
		}
		c.above.Add(&c.line)
		c.metUnreadScan = c.metUnreadScan || c.line.Kind == doc.UnreadScan
		if !c.line.IsContext {
			c.afterGap = c.line.Number > c.passed.lines+1
			c.passed = extent{c.line.Number, max(c.passed.pages, c.line.Page)}
			return
		}
	}
}

// seek moves on to the piece that holds a byte of a line, or else to the next line.
func (c *cursor) seek(line, offset int) {
	for !c.ended && (c.line.Number < line || c.line.Number == line && offset > 0 && c.line.Offset+len(c.line.Text) <= offset) {
		c.advance()
	}
}

func (c *cursor) close() {
	c.cancel()
	c.stop()
	_ = c.file.Close() // it was only read
}

// bookmarks keep the latest paused cursors, and the extents of the documents
// that have been read to their end.
type bookmarks struct {
	mu      sync.Mutex
	paused  []*cursor // oldest first
	extents map[edition]extent
}

// resume takes out the paused cursor that is nearest before a place, if any.
func (b *bookmarks) resume(e edition, line, offset int) *cursor {
	b.mu.Lock()
	defer b.mu.Unlock()
	var nearest *cursor
	for _, c := range b.paused {
		before := c.line.Number < line || c.line.Number == line && c.line.Offset <= offset
		if c.edition == e && before && (nearest == nil || c.line.Number > nearest.line.Number) {
			nearest = c
		}
	}
	b.paused = slices.DeleteFunc(b.paused, func(c *cursor) bool { return c == nearest })
	return nearest
}

// pause keeps c for a later call if that is worth it, and otherwise closes it.
func (b *bookmarks) pause(c *cursor) {
	if c.ended || c.edition.bytes < pauseAfterBytes {
		c.close()
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.paused = append(b.paused, c)
	if len(b.paused) > maxPaused {
		b.paused[0].close()
		b.paused = slices.Delete(b.paused, 0, 1)
	}
}

// measure returns the extent of c's document. The first time, c reads to the end.
func (b *bookmarks) measure(c *cursor) extent {
	b.mu.Lock()
	whole, known := b.extents[c.edition]
	b.mu.Unlock()
	if known {
		return whole
	}
	for !c.ended {
		c.advance()
	}
	if c.err == nil && !c.metUnreadScan {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.extents == nil || len(b.extents) == maxKnownSizes {
			b.extents = make(map[edition]extent)
		}
		b.extents[c.edition] = c.passed
	}
	return c.passed
}

func (b *bookmarks) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range b.paused {
		c.close()
	}
	b.paused = nil
}

// withCursor runs read with a cursor that has sought a place in a document.
func (d *Docs) withCursor(ctx context.Context, path string, line, offset int, read func(*cursor)) error {
	file, name, err := d.open(ctx, path)
	if err != nil {
		return err
	}
	e := edition{name, file.Key, file.Stamp, file.Size()}
	c := d.bookmarks.resume(e, line, offset)
	if c == nil {
		c = newCursor(ctx, d.extractor, file, e)
	} else {
		_ = file.Close() // it has shown that the document is still there, unchanged
	}
	detach := context.AfterFunc(ctx, c.cancel)
	c.seek(line, offset)
	read(c)
	if !detach() {
		c.close()
		return ctx.Err()
	}
	err = readError(name, c.err)
	d.bookmarks.pause(c)
	return err
}
