// Package localtools lists, reads and searches a folder of documents, for the
// commands and as the tools list_docs, read_doc and search_docs.
package localtools

import (
	"errors"

	"docagent/agent"
	"docagent/localtools/extract"
	"docagent/localtools/folder"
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
	folder    *folder.Folder
	extractor *extract.Extractor
	options   Options
}

// Open is cheap: nothing is walked, read or indexed until it is asked for.
func Open(dir string, options Options) (*Docs, error) {
	f, err := folder.Open(dir)
	if err != nil {
		return nil, err
	}
	return &Docs{folder: f, extractor: extract.New(options.CacheDir), options: options}, nil
}

// Dir returns the folder's absolute path, with links resolved.
func (d *Docs) Dir() string { return d.folder.Dir() }

// Close releases the folder and stops the PDF readers.
func (d *Docs) Close() error {
	return errors.Join(d.extractor.Close(), d.folder.Close())
}

// Tools returns the document tools.
func (d *Docs) Tools() []agent.Tool {
	return []agent.Tool{d.listTool(), d.readTool()}
}
