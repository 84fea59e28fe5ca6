// Package localtools lists, reads and searches a folder of documents, for the
// commands and as the tools list_docs, read_doc and search_docs.
package localtools

import (
	"context"
	"errors"
	"iter"
	"os"

	"docagent/agent"
	"docagent/localtools/extract"
	"docagent/localtools/folder"
	"docagent/localtools/index"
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
	folder    source
	extractor *extract.Extractor
	index     *index.Index
	options   Options
	recent    recentWalk
}

// A source is a [folder.Folder], or piped text that stands in for one.
type source interface {
	Dir() string
	Rel(name string) (string, error)
	Walk(context.Context) ([]folder.File, error)
	Open(name string) (*os.File, error)
	Close() error
}

// Open is cheap: nothing is walked, read or indexed until it is asked for.
func Open(dir string, options Options) (*Docs, error) {
	f, err := folder.Open(dir)
	if err != nil {
		return nil, err
	}
	return newDocs(f, options), nil
}

func newDocs(source source, options Options) *Docs {
	d := &Docs{folder: source, extractor: extract.New(options.CacheDir), options: options}
	d.index = index.New(index.Config{Folder: source.Dir(), CacheDir: options.CacheDir, Lines: d.lines, Progress: options.Progress})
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
		d.extractor.Lines(ctx, file, path)(yield)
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
