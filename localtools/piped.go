package localtools

import "docagent/localtools/source"

// WithPiped returns the documents of d and one more, which is held in memory
// and called "stdin". The others keep their paths. Closing the result leaves d open.
func (d *Docs) WithPiped(text string) *Docs {
	piped := d.newMember(source.Mount{Source: source.PipedText(source.PipedName, text)})
	with := *d
	with.sources, with.close = append(corpus{piped}, d.sources...), piped.close
	return &with
}
