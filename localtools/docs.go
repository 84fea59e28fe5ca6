// Package localtools lists, reads and searches the documents of any number of
// sources, for the commands and as the tools list_docs, read_doc and search_docs.
package localtools

import (
	"context"
	"errors"
	"iter"
	"path/filepath"
	"sync/atomic"

	"docagent/agent"
	"docagent/internal/mask"
	"docagent/localtools/extract"
	"docagent/localtools/extract/doc"
	"docagent/localtools/index"
	"docagent/localtools/meaning"
	"docagent/localtools/source"
	"docagent/localtools/table"
)

// Options are the settings of [New]. The zero value works.
type Options struct {
	// CacheDir holds the index and the text of costly formats.
	CacheDir string
	// Progress is told how far a long indexing run has come.
	Progress func(done, total int)
	// Skipped is told how many files could not be read.
	Skipped func(count int)
	// Mask says which secrets are kept out of the text.
	Mask mask.Masker
	// Masked is called whenever the documents that are read or searched had a
	// secret, from any goroutine.
	Masked func()
	// AllOCR reads every scanned page and picture, and not only a few in each run.
	AllOCR bool
	// OCRProgress is told how many of the pages that OCR has taken on are done.
	OCRProgress func(done, total int)
	// UnreadScans is called whenever the documents that are read or searched have
	// pages that OCR has yet to read, with the reason if it cannot, from any goroutine.
	UnreadScans func(fault error)
}

// Docs is the documents of some sources, searched as one. It is safe for
// concurrent use.
type Docs struct {
	sources   corpus
	extractor *extract.Extractor
	tables    *table.Store
	options   Options
	bookmarks *bookmarks
	close     func() error
	origins   []origin
	root      string
	scope     *scope // nil for all of every document
	// pictures are the paths of the files that count as documents because a model can look at them.
	pictures map[string]bool
	// meaning is nil if searches go by words alone. masking reads for it, if d shows secrets.
	meaning *meaning.Model
	masking *Docs
	// foundDates says that a search has met dates, which the names of files need not show.
	foundDates *atomic.Bool
}

// New returns the documents of mounts, which may be none, and takes over
// closing them. It is cheap: nothing is walked, read or indexed until it is asked for.
func New(options Options, mounts ...source.Mount) *Docs {
	d := &Docs{extractor: extract.New(options.CacheDir), options: options, bookmarks: new(bookmarks), foundDates: new(atomic.Bool)}
	d.extractor.Mask, d.extractor.Masked = options.Mask, options.Masked
	d.extractor.AllOCR, d.extractor.OCRProgress = options.AllOCR, options.OCRProgress
	if options.UnreadScans != nil {
		d.extractor.UnreadScans = func() { options.UnreadScans(d.extractor.OCRFault()) }
	}
	d.tables = table.NewStore(options.CacheDir, d.extractor)
	for _, mount := range mounts {
		d.sources = append(d.sources, d.newMember(mount))
	}
	d.close = func() error {
		d.bookmarks.close()
		err := errors.Join(d.extractor.Close(), d.tables.Close())
		for _, m := range d.sources {
			err = errors.Join(err, m.close())
		}
		return err
	}
	return d
}

// Open is [New] for one folder, with paths relative to it.
func Open(dir string, options Options) (*Docs, error) {
	folder, err := source.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	d := New(options, source.Mount{Source: folder})
	d.root, d.origins = dir, []origin{{name: dir, identity: folder.Dir(), isFolder: true}}
	return d, nil
}

func (d *Docs) newMember(mount source.Mount) *member {
	config := index.Config{Folder: mount.Dir(), Progress: d.options.Progress, Secrets: d.options.Mask.Literals(), Masked: d.options.Masked}
	config.OCRScope, config.UnreadScans = d.extractor.OCRScope, d.extractor.UnreadScans
	m := &member{Mount: mount}
	config.Lines = func(ctx context.Context, file source.File) iter.Seq2[doc.Line, error] {
		return linesOf(ctx, m.open, d.extractor.LinesInContext, file.Path)
	}
	m.temporary = index.New(config)
	// The kept index serves other runs too, so it knows no scope.
	config.Lines = func(ctx context.Context, file source.File) iter.Seq2[doc.Line, error] {
		return linesOf(ctx, mount.OpenListed, d.extractor.Lines, file)
	}
	config.CacheDir = d.options.CacheDir
	if config.CacheDir != "" && d.options.Mask.KeysOnly {
		config.CacheDir = filepath.Join(config.CacheDir, "unmasked")
	}
	m.kept = index.New(config)
	return m
}

func (m *member) close() error {
	return errors.Join(m.kept.Close(), m.temporary.Close(), m.Close())
}

// lines yields the text of a file that a walk found.
func (d *Docs) lines(ctx context.Context, path string) iter.Seq2[doc.Line, error] {
	return linesOf(ctx, d.sources.Open, d.extractor.Lines, path)
}

type lineReader func(context.Context, *source.Content) iter.Seq2[doc.Line, error]

func linesOf[Name string | source.File](ctx context.Context, open func(Name) (*source.Content, error), read lineReader, name Name) iter.Seq2[doc.Line, error] {
	return func(yield func(doc.Line, error) bool) {
		file, err := open(name)
		if err != nil {
			yield(doc.Line{}, err)
			return
		}
		defer file.Close()
		read(ctx, file)(yield)
	}
}

// Close releases the sources and stops the PDF readers.
func (d *Docs) Close() error { return d.close() }

// Tools returns the document tools.
func (d *Docs) Tools(ctx context.Context) []agent.Tool {
	tools := []agent.Tool{d.compareTool(ctx), d.listTool(), hintingTool{d.readTool(), d}, hintingTool{d.searchTool(ctx), d}, d.queryTool(ctx)}
	return d.scoped(append(tools, d.viewTool(ctx)))
}
