package localtools

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sort"
	"strings"

	"docagent/agent"
	"docagent/internal/display"
	"docagent/internal/passage"
	"docagent/localtools/compare"
	"docagent/localtools/extract/doc"
)

type compareArguments struct {
	Old     string  `json:"old"`
	New     string  `json:"new"`
	Section string  `json:"section,omitempty"`
	Start   integer `json:"start,omitempty"`
}

func (d *Docs) compareTool(ctx context.Context) agent.Tool {
	tool := newTool(agent.CompareTool, agent.Compares, "List every change between two documents.", d.comparePage)
	const few = 20 // among more, a question is seldom about two of them unless it says so
	tool.definition.OnDemand, tool.definition.ForChanges = !d.holdsMoreThan(ctx, 1), d.holdsMoreThan(ctx, few)
	return tool
}

func (d *Docs) comparePage(ctx context.Context, arguments compareArguments) (agent.Result, error) {
	hints, _ := agent.HintsOf(ctx)
	if hints.ChangesFor != "" {
		return d.changesFor(ctx, hints.ChangesFor)
	}
	if arguments.Old == "" || arguments.New == "" {
		return agent.Result{}, errors.New("old and new are needed: name the two documents")
	}
	room := readPageBytes
	if hints.Sections {
		room, arguments.Start = math.MaxInt, 0
	}
	compared, err := d.compareTwo(ctx, arguments)
	if err != nil {
		return agent.Result{}, err
	}
	return compared.page(max(int(arguments.Start), 1), room)
}

// A comparedPair is two documents, and their changes.
type comparedPair struct {
	compare.Result
	compareArguments
	sides [2]*loadedVersion
}

func (d *Docs) compareTwo(ctx context.Context, arguments compareArguments) (comparedPair, error) {
	pair := comparedPair{compareArguments: arguments}
	pair.sides = [2]*loadedVersion{{Version: Version{Docs: d, Path: arguments.Old}}, {Version: Version{Docs: d, Path: arguments.New}}}
	var err error
	pair.Result, err = compareVersions(ctx, pair.sides, Selection{Section: strings.TrimSpace(arguments.Section)})
	return pair, err
}

// page gives the changes from the one numbered start, as far as they fit in room bytes.
func (p comparedPair) page(start, room int) (result agent.Result, err error) {
	if start > max(len(p.Changes), 1) {
		return result, fmt.Errorf("there is no change %d: there are %d", start, len(p.Changes))
	}
	next := start
	for ; next <= len(p.Changes); next++ {
		passages := p.passagesOf(p.Changes[next-1], next)
		room -= len(display.RenderAll(passages, 1))
		if room < 0 && next > start {
			break
		}
		result.Passages = append(result.Passages, passages...)
	}
	for _, unread := range p.Unread {
		result.Unread = append(result.Unread, unread.String())
	}
	result.Text = p.summary()
	if start > 1 || next <= len(p.Changes) {
		result.Text += fmt.Sprintf(" These are only changes %d-%d.", start, next-1)
	}
	if next <= len(p.Changes) {
		result.Text += fmt.Sprintf(" For more, pass start=%d.", next)
	}
	return result, nil
}

func (p comparedPair) summary() string {
	summary := fmt.Sprintf("Compared word for word, from %s (old) to %s (new)", p.sides[0].Path, p.sides[1].Path)
	if p.Section != "" {
		summary += fmt.Sprintf(", only in the section %q", p.Section)
	}
	switch {
	case len(p.Changes) > 0:
		summary += ". " + p.Count() + "."
	case len(p.Unread) == 0:
		summary += ". The text is the same."
	default:
		summary += "."
	}
	if len(p.Unread) > 0 {
		summary += fmt.Sprintf(" There may be other changes, since %d parts could not be read, such as %s.", len(p.Unread), p.Unread[0])
	} else if len(p.Changes) > 0 {
		summary += " The rest is the same."
	}
	if len(p.OtherMargins) > 0 {
		summary += " Their running headers or footers differ, and are not compared."
	}
	if p.HasPictures {
		summary += " What their pictures show is not compared."
	}
	if p.Coarse {
		summary += " A long stretch had too little in common, and counts as removed and added."
	}
	return summary
}

// passagesOf gives each side of a change as a passage of its own document, so
// that a figure is checked against the side that is cited for it.
func (p comparedPair) passagesOf(change compare.Change, number int) (passages []display.Excerpt) {
	for i, side := range []*compare.Side{change.Old, change.New} {
		if side == nil {
			continue
		}
		which := [...]string{"old", "new"}[i]
		note := which
		if i == 1 || change.New == nil {
			note += ", " + change.Label() + editsInBrief(change)
		}
		whole := excerptOf(p.sides[i].document.Lines, side, change)
		whole.Change = passage.Change{Number: number, Note: note}
		for rest := whole; ; {
			head := rest.Head(mostSectionBytes)
			passages = append(passages, head)
			if len(head.Text) == len(rest.Text) {
				break
			}
			rest = rest.Slice(len(rest.Text)-len(strings.TrimLeft(rest.Text[len(head.Text):], "\n")), len(rest.Text))
			rest.Change.Note = which + ", continued"
		}
	}
	return passages
}

// editsInBrief points out small edits, which a model overlooks in two texts that are so alike.
func editsInBrief(change compare.Change) string {
	const mostBytes, mostNumberBytes = 240, 1000
	var edits strings.Builder
	for _, edit := range change.Edits {
		if edit.Kind != "" {
			edits.WriteString(edit.Marked())
		} else {
			edits.WriteByte(' ')
		}
	}
	brief := strings.Join(strings.Fields(edits.String()), " ")
	switch {
	case change.Renumbered && len(brief) > mostNumberBytes:
		return ": " + brief[:wordEnd(brief, mostNumberBytes)] + " …"
	case !change.Renumbered && (change.Old == nil || change.New == nil || brief == "" || len(brief) > mostBytes):
		return ""
	}
	return ": " + brief
}

// wordEnd returns the place of the first space from a place on, or else the end of the text.
func wordEnd(text string, at int) int {
	if space := strings.IndexAny(text[min(at, len(text)):], " \n"); space >= 0 {
		return at + space
	}
	return len(text)
}

// excerptOf returns the lines of one side, without what lies far from its edits.
func excerptOf(lines []doc.Line, side *compare.Side, change compare.Change) display.Excerpt {
	const contextBytes, longestWord = 100, 30
	placeOf := func(number int) int {
		return sort.Search(len(lines), func(i int) bool { return lines[i].Number >= number })
	}
	lines = lines[placeOf(side.StartLine):placeOf(side.EndLine+1)]
	if change.Renumbered { // its note lists the numbers
		lines = lines[:1]
	}
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	e := display.Excerpt{Passage: passage.Passage{
		Path: side.Path, StartLine: side.StartLine, EndLine: side.StartLine + len(lines) - 1, Page: side.Page, OCR: side.OCR,
		Heading: change.Heading, Text: strings.Join(texts, "\n"),
	}}
	start, end := max(side.Lead-contextBytes, 0), min(len(e.Text)-side.Trail+contextBytes, len(e.Text))
	if change.Renumbered || change.Kind == compare.Moved && len(change.Edits) == 1 {
		start, end = 0, min(2*contextBytes, len(e.Text))
	}
	if change.Row != "" || start >= end {
		return e
	}
	if space := strings.LastIndexAny(e.Text[:start], " \n"); start-space <= longestWord {
		start = space + 1
	}
	if whole := wordEnd(e.Text, end); whole-end <= longestWord {
		end = whole
	}
	return e.Slice(start, end)
}
