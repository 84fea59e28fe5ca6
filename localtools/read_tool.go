package localtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"docagent/agent"
	"docagent/internal/display"
	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
)

// readPageBytes is about 2,000 tokens: a quarter of a minute on Groq's free plan.
// A larger budget asks for more, up to maxPageBytes.
const readPageBytes, maxPageBytes = 8000, 512 << 10

type readArguments struct {
	Path      string  `json:"path"`
	StartLine integer `json:"start_line,omitempty"`
	EndLine   integer `json:"end_line,omitempty"`
	Offset    integer `json:"offset,omitempty" jsonschema:"Bytes into start_line"`
	Page      integer `json:"page,omitempty"`
	Section   string  `json:"section,omitempty" jsonschema:"A heading"`
	// Pages is for the loop's own [agent.ReadRange].
	Pages string `json:"pages,omitempty"`
}

func (d *Docs) readTool() agent.Tool {
	return newTool(agent.ReadTool, agent.Reads, "Read a document or a part of it.", d.readPage, "pages")
}

func (d *Docs) readPage(ctx context.Context, arguments readArguments) (agent.Result, error) {
	if arguments.Path == "" {
		return agent.Result{}, errors.New("path is missing: name the document to read")
	}
	part := Selection{From: int(arguments.StartLine), To: int(arguments.EndLine), Pages: OnePage(int(arguments.Page)), Section: arguments.Section}
	if arguments.Pages != "" {
		pages, err := ParsePages(arguments.Pages)
		if err != nil {
			return agent.Result{}, fmt.Errorf("pages %w", err)
		}
		part.Pages = pages
	}
	hints, _ := agent.HintsOf(ctx)
	from, to, err := d.locateInScope(ctx, arguments.Path, part)
	if _, isMissing := errors.AsType[missingPart](err); isMissing && hints.Sections { // another document may have it
		return agent.Result{Text: err.Error()}, nil
	}
	if err != nil {
		return agent.Result{}, err
	}
	offset := int(arguments.Offset)
	var page readerPage
	var whole extent
	var isPart bool
	err = d.withCursor(ctx, arguments.Path, from, offset, func(c *cursor) {
		if bytes := min(max(hints.PageBytes, readPageBytes), maxPageBytes); hints.Sections {
			page = readSectionsAt(c, to, bytes)
		} else {
			page = readPageAt(c, to, bytes)
		}
		whole, isPart = d.bookmarks.measure(c), c.kept != nil
	})
	if err == nil && isPart && len(page.passages) == 0 && !hints.Sections {
		err = &PathError{Path: page.path, Err: d.scope.outside()}
	}
	if err := cmp.Or(err, checkStart(page.path, from, whole.lines)); err != nil {
		return agent.Result{}, err
	}
	if offset > 0 && (len(page.passages) == 0 || page.passages[0].StartLine > from) {
		return agent.Result{}, fmt.Errorf("line %d ends before offset %d: leave offset out", from, offset)
	}
	result := page.result()
	result.Text = page.share(whole) + page.wayOn(to)
	if isPart { // its size is not the document's
		result.Text = strings.TrimSpace(page.wayOn(to))
	}
	if page.hasUnreadScans {
		result.Text = strings.TrimSpace(result.Text + " A scanned page that is not read yet has no text to read: it can only be looked at.")
	}
	result.Next = agent.Position{Line: page.next.Number, Offset: page.next.Offset}
	return result, nil
}

// locateInScope is [Docs.Locate], but does not call a page missing that the scope may have hidden.
func (d *Docs) locateInScope(ctx context.Context, path string, part Selection) (from, to int, err error) {
	if err := checkOrder(path, part.From, part.To); err != nil {
		return 0, 0, err
	}
	from, to, err = d.Locate(ctx, path, part)
	if _, isMissing := errors.AsType[missingPart](err); isMissing && d.scope != nil && part.Pages != (Pages{}) {
		err = &PathError{Path: path, Err: d.scope.outside()}
	}
	return from, to, err
}

// readPageAt reads a page from the cursor on, and no further than the line to, if that is set.
func readPageAt(c *cursor, to, bytes int) readerPage {
	// A page from the middle of a document says what stands above it.
	above := passage.Passage{StartLine: c.line.Number}
	if c.line.Number > 1 {
		c.above.Describe(&above)
	}
	page := readerPage{path: c.edition.name, room: bytes, used: len(above.Titles())}
	for _, line := range above.Header {
		page.used += len(line.Text)
	}
	level := math.MaxInt // of the heading that names the page
	for isOpening := c.line.Number > 1; !c.ended && (to <= 0 || c.line.Number <= to) && page.add(c.line); c.advance() {
		// A running header still lies in the section before, so the headings under it decide.
		isOpening = isOpening && opensSection(c.line)
		if isOpening && c.line.Kind == doc.Heading && c.line.Level <= level {
			above, level = passage.Passage{StartLine: above.StartLine}, c.line.Level
			c.above.Describe(&above)
		}
	}
	if len(page.passages) > 0 {
		first := &page.passages[0]
		first.Heading, first.Parents, first.Header = above.Heading, above.Parents, above.Header
		first.Anchor = cmp.Or(first.Anchor, above.Anchor)
	}
	return page
}

// opensSection reports whether line may stand before the first text of a section.
func opensSection(line doc.Line) bool {
	return line.Kind == doc.Heading || line.Kind == doc.Furniture || strings.TrimSpace(line.Text) == ""
}

// A readerPage gathers as many lines as one result of read_doc may hold.
type readerPage struct {
	path           string
	passages       []passage.Passage
	texts          [][]byte // of each passage
	room, used     int
	next           doc.Line      // the first that did not fit
	dateline       *doc.Dateline // of the latest line
	hasUnreadScans bool
}

func (p *readerPage) add(line doc.Line) bool {
	const numberBytes, headerBytes = len("123\t\n"), len("[1] :123-456 (page 7)\n\n")
	last := len(p.passages) - 1
	startsPassage := last < 0 || p.passages[last].Page != line.Page || line.Anchor != "" || line.Dateline != p.dateline ||
		line.Number > p.passages[last].EndLine+1
	p.dateline = line.Dateline
	p.used += len(line.Text) + numberBytes
	if startsPassage {
		p.used += len(p.path) + headerBytes + len(passageAt(p.path, line).Dateline())
	}
	switch {
	case p.used > p.room && last >= 0:
		p.next = line
		return false
	case startsPassage:
		p.passages = append(p.passages, passageAt(p.path, line))
		p.texts = append(p.texts, nil)
		last++
	case line.Offset == 0:
		p.texts[last] = append(p.texts[last], '\n')
	}
	p.texts[last] = append(p.texts[last], line.Text...)
	p.passages[last].EndLine = line.Number
	p.hasUnreadScans = p.hasUnreadScans || line.Kind == doc.UnreadScan
	p.passages[last].OCR = p.passages[last].OCR || line.OCR
	return true
}

// passageAt starts a passage with a line.
func passageAt(path string, line doc.Line) passage.Passage {
	p := passage.Passage{Path: path, StartLine: line.Number, Offset: line.Offset, Page: line.Page, Anchor: line.Anchor}
	if line.Dateline != nil {
		p.Date, p.Sender = line.Dateline.Date, line.Dateline.Sender
	}
	return p
}

func (p *readerPage) result() agent.Result {
	result := agent.Result{Passages: display.Of(p.passages...)}
	for i, text := range p.texts {
		result.Passages[i].Text = string(text)
	}
	return result
}

// share says how much of a document the page is.
func (p *readerPage) share(whole extent) string {
	if len(p.passages) == 0 {
		return "The document is empty."
	}
	first, last := p.passages[0], p.passages[len(p.passages)-1]
	if first.StartLine == 1 && first.Offset == 0 && last.EndLine == whole.lines && p.next.Number == 0 {
		return "This is the whole document."
	}
	share := fmt.Sprintf("This is part of the document: lines %d-%d of %d", first.StartLine, last.EndLine, whole.lines)
	if first.Page > 0 {
		share += fmt.Sprintf(", on pages %d-%d of %d", first.Page, last.Page, whole.pages)
	}
	return share + "."
}

// wayOn tells how to read what did not fit, up to the line to if that is set.
func (p *readerPage) wayOn(to int) string {
	if p.next.Number == 0 {
		return ""
	}
	way := fmt.Sprintf(" There is more: pass start_line=%d", p.next.Number)
	if p.next.Offset > 0 {
		way += fmt.Sprintf(", offset=%d", p.next.Offset)
	}
	if to > 0 {
		way += fmt.Sprintf(", end_line=%d", to)
	}
	return way + "."
}
