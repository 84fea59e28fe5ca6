// Package localtools lists, reads and searches a folder of documents, for the
// commands and as the tools list_docs, read_doc and search_docs.
package localtools

import (
	"context"
	"errors"
	"iter"

	"docagent/agent"
	"docagent/localtools/extract"
	"docagent/localtools/index"
	"docagent/localtools/source"
)

// Options are the settings of [Open]. The zero value works.
type Options struct {
	// CacheDir holds the index and the text of costly formats.
	CacheDir string
	// Progress is told how far a long indexing run has come.
	Progress func(done, total int)
	// Skipped is told how many files could not be read.
	Skipped func(count int)
}

// Docs is a folder of documents. It is safe for concurrent use.
type Docs struct {
	folder    source.Source
	extractor *extract.Extractor
	index     *index.Index
	options   Options
	recent    recentWalk
}

// Open is cheap: nothing is walked, read or indexed until it is asked for.
func Open(dir string, options Options) (*Docs, error) {
	f, err := source.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	return newDocs(f, options), nil
}

func newDocs(folder source.Source, options Options) *Docs {
	d := &Docs{folder: folder, extractor: extract.New(options.CacheDir), options: options}
	d.index = index.New(index.Config{Folder: folder.Dir(), CacheDir: options.CacheDir, Lines: d.lines, Progress: options.Progress})
	return d
}

// lines yields the text of a file that a walk found.
func (d *Docs) lines(ctx context.Context, path string) iter.Seq2[extract.Line, error] {
	return func(yield func(extract.Line, error) bool) {
		file, err := d.folder.Open(path)
		if err != nil {
			yield(extract.Line{}, err)
			return
		}
		defer file.Close()
		d.extractor.Lines(ctx, file)(yield)
	}
}

// Dir returns the folder's absolute path, with links resolved.
func (d *Docs) Dir() string { return d.folder.Dir() }

// Close releases the folder and stops the PDF readers.
func (d *Docs) Close() error {
	return errors.Join(d.index.Close(), d.extractor.Close(), d.folder.Close())
}

// Tools returns the document tools.
func (d *Docs) Tools() []agent.Tool {
	return []agent.Tool{d.listTool(), d.readTool(), d.searchTool()}
}
