package localtools

import (
	"context"
	"errors"
	"fmt"

	"docagent/agent"
	"docagent/internal/passage"
	"docagent/localtools/extract"
)

// readPageBytes is about 2,000 tokens: a quarter of a minute on Groq's free plan.
const readPageBytes = 8000

type readArguments struct {
	Path      string  `json:"path"`
	StartLine integer `json:"start_line,omitempty"`
	EndLine   integer `json:"end_line,omitempty"`
	Offset    integer `json:"offset,omitempty" jsonschema:"Bytes into start_line"`
}

func (d *Docs) readTool() agent.Tool {
	return newTool(agent.ReadTool, agent.Reads, "Read a document, or a range of its lines.", d.readPage)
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
	passages []passage.Passage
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
		p.passages = append(p.passages, passage.Passage{Path: p.path, StartLine: line.Number, Offset: line.Offset, Page: line.Page})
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
