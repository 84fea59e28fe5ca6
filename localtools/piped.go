package localtools

import (
	"errors"

	"docagent/localtools/source"
	"docagent/localtools/table"
)

// WithPiped returns the documents of d and one more, which is held in memory
// and called "stdin". The others keep their paths. Closing the result leaves d open.
func (d *Docs) WithPiped(text string) *Docs {
	piped := d.newMember(source.Mount{Source: source.PipedText(source.PipedName, text)})
	with := *d
	with.sources, with.tables = append(corpus{piped}, d.sources...), table.NewStore(d.options.CacheDir, d.extractor)
	with.close = func() error { return errors.Join(piped.close(), with.tables.Close()) }
	return &with
}
