package localtools

import "docagent/localtools/source"

// Piped presents text as a folder whose one document is called name.
func Piped(name, text string) *Docs {
	return newDocs(source.Piped{Name: name, Text: text}, Options{})
}
