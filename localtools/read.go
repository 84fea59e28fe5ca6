package localtools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"docagent/agent"
	"docagent/localtools/extract"
	"docagent/localtools/folder"
)

// Read yields lines from to to of a document; a to of 0 means its end. A path
// or range that gives no text is a [*PathError].
func (d *Docs) Read(ctx context.Context, path string, from, to int) iter.Seq2[extract.Line, error] {
	return func(yield func(extract.Line, error) bool) {
		file, name, err := d.open(ctx, path)
		if err == nil {
			defer file.Close()
			err = d.readRange(ctx, file, name, from, to, func(line extract.Line) bool { return yield(line, nil) })
		}
		if err != nil {
			yield(extract.Line{}, err)
		}
	}
}

// open also returns the document's name as listings spell it.
func (d *Docs) open(ctx context.Context, path string) (file *os.File, name string, err error) {
	if name, err = d.folder.Rel(path); err == nil {
		if file, err = d.folder.Open(name); err == nil {
			return file, name, nil
		}
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, folder.ErrExcluded) {
		return nil, "", &PathError{Path: path, Err: err}
	}
	files, walkErr := d.files(ctx)
	if walkErr != nil {
		return nil, "", walkErr
	}
	// Nobody can see, or type, how a name's accents are encoded.
	wanted := asSeen(name)
	for _, candidate := range files {
		if candidate.Path != name && asSeen(candidate.Path) == wanted {
			if file, err = d.folder.Open(candidate.Path); err == nil {
				return file, candidate.Path, nil
			}
		}
	}
	return nil, "", noSuchDocument(path, err, files)
}

// asSeen spells a name as it comes back from a person or through JSON.
func asSeen(name string) string {
	if !utf8.ValidString(name) {
		name = string([]rune(name))
	}
	return norm.NFC.String(name)
}

func (d *Docs) readRange(ctx context.Context, file *os.File, name string, from, to int, yield func(extract.Line) bool) error {
	if to > 0 && to < from {
		return &PathError{Path: name, Err: fmt.Errorf("the range %d-%d ends before it starts", from, to)}
	}
	last := 0
	for line, err := range d.extractor.Lines(ctx, file, name) {
		if _, ok := errors.AsType[extract.Unreadable](err); ok {
			return &PathError{Path: name, Err: err}
		}
		if err != nil {
			return err
		}
		last = line.Number
		if to > 0 && last > to || last >= from && !yield(line) {
			return nil
		}
	}
	if from > max(last, 1) {
		return &PathError{Path: name, Err: fmt.Errorf("there is no line %d: it has %s", from, counted(last, "line"))}
	}
	return nil
}

// readPageBytes is about 2,000 tokens: a quarter of a minute on Groq's free plan.
const readPageBytes = 8000

type readArguments struct {
	Path      string  `json:"path"`
	StartLine integer `json:"start_line"`
	EndLine   integer `json:"end_line"`
	Offset    integer `json:"offset"`
}

func (d *Docs) readTool() agent.Tool {
	return tool[readArguments]{agent.Definition{
		Name:        agent.ReadTool,
		Description: "Read a document, or a range of its lines.",
		Schema: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"start_line":{"type":["integer","null"]},` +
			`"end_line":{"type":["integer","null"]},"offset":{"type":["integer","null"],"description":"Bytes into start_line"}},"required":["path"]}`),
		ReadOnly: true,
	}, d.readPage}
}

func (d *Docs) readPage(ctx context.Context, arguments readArguments) (agent.Result, error) {
	if arguments.Path == "" {
		return agent.Result{}, errors.New("path is missing: name the document to read")
	}
	file, name, err := d.open(ctx, arguments.Path)
	if err != nil {
		return agent.Result{}, err
	}
	defer file.Close()

	from, offset := max(int(arguments.StartLine), 1), int(arguments.Offset)
	page := readerPage{path: name}
	err = d.readRange(ctx, file, name, from, int(arguments.EndLine), func(line extract.Line) bool {
		// The piece that holds offset is shown whole.
		if line.Number == from && offset > 0 && line.Offset+len(line.Text) <= offset {
			return true
		}
		return page.add(line)
	})
	if err != nil {
		return agent.Result{}, err
	}
	if offset > 0 && (len(page.passages) == 0 || page.passages[0].StartLine > from) {
		return agent.Result{}, fmt.Errorf("line %d ends before offset %d: leave offset out", from, offset)
	}
	return page.result(), nil
}

// A readerPage gathers as many lines as one result of read_doc may hold.
type readerPage struct {
	path     string
	passages []agent.Passage
	texts    [][]byte // of each passage
	used     int
	next     extract.Line // the first that did not fit
}

func (p *readerPage) add(line extract.Line) bool {
	const numberBytes, headerBytes = len("123\t\n"), len("[1] :123-456 (page 7)\n\n")
	last := len(p.passages) - 1
	startsPassage := last < 0 || p.passages[last].Page != line.Page
	p.used += len(line.Text) + numberBytes
	if startsPassage {
		p.used += len(p.path) + headerBytes
	}
	switch {
	case p.used > readPageBytes && last >= 0:
		p.next = line
		return false
	case startsPassage:
		p.passages = append(p.passages, agent.Passage{Path: p.path, StartLine: line.Number, Offset: line.Offset, Page: line.Page})
		p.texts = append(p.texts, nil)
		last++
	case line.Offset == 0:
		p.texts[last] = append(p.texts[last], '\n')
	}
	p.texts[last] = append(p.texts[last], line.Text...)
	p.passages[last].EndLine = line.Number
	return true
}

func (p *readerPage) result() agent.Result {
	result := agent.Result{Passages: p.passages}
	for i, text := range p.texts {
		result.Passages[i].Text = string(text)
	}
	switch {
	case len(p.passages) == 0:
		result.Text = "The document is empty."
	case p.next.Offset > 0:
		result.Text = fmt.Sprintf("There is more: pass start_line=%d, offset=%d.", p.next.Number, p.next.Offset)
	case p.next.Number > 0:
		result.Text = fmt.Sprintf("There is more: pass start_line=%d.", p.next.Number)
	}
	return result
}
