package agent

import (
	"strings"

	"docagent/internal/display"
	"docagent/internal/passage"
)

// A Result is what a tool found.
type Result struct {
	// Passages are the document lines on show.
	Passages []display.Excerpt
	// Text is everything else: a listing, another server's output, or a note
	// on how to get what was left out.
	Text string
	// Pictures are never sent to the main model.
	Pictures []Picture
	// Withheld are the pictures beside them that could not be given.
	Withheld []*WithheldError

	// Next is where a read goes on, if the document does.
	Next Position
	// Paths has every document of a listing, if [Hints.Paths] asked for that.
	Paths []string
	// Unread names what a comparison could not read.
	Unread []string
	// Scope words the part of the documents to which the user has kept the tool, if any.
	Scope string
	// FromPassages says that Text repeats or sums up passages that have numbers
	// of their own. An answer is checked against those, and not against it.
	FromPassages bool
}

// A Picture is an image of a page, or of a picture in a document.
type Picture struct {
	// Of is the path, the page and the lines that it shows. It has no text.
	Of passage.Passage
	// MIME is image/png or image/jpeg.
	MIME string
	Data []byte
}

// A WithheldError says why a picture that exists was not given, as for a secret in it.
type WithheldError struct {
	Of  passage.Passage
	Err error
}

func (e *WithheldError) Error() string { return e.Err.Error() }
func (e *WithheldError) Unwrap() error { return e.Err }

// A Position is a place in a document. The zero value is none.
type Position struct{ Line, Offset int }

// verbatim makes a passage of text that has no file behind it, so that it can be cited.
func verbatim(source passage.Source, name, text string) display.Excerpt {
	return display.Excerpt{Passage: passage.Passage{Source: source, Path: name, StartLine: 1, EndLine: 1 + strings.Count(text, "\n"), Text: text, Verbatim: true}}
}

func (r Result) empty() bool { return len(r.Passages) == 0 && r.Text == "" }

func (r Result) locations() []string {
	var locations []string
	for _, p := range r.Passages {
		locations = append(locations, p.Location())
	}
	return locations
}

// String renders the result as a model reads it, with passages numbered from 1.
func (r Result) String() string {
	return r.render(1)
}

func (r Result) render(firstNumber int) string {
	return strings.TrimRight(display.RenderAll(r.Passages, firstNumber)+r.Text, "\n")
}
