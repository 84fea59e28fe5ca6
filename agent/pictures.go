package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"docagent/internal/display"
	"docagent/internal/passage"
	"docagent/internal/words"
)

// This file keeps account of the pictures that a run met, and says which of them nobody saw.

var errNoText = errors.New("there was no text to go by, and the model did not look")

// A View is how a picture was got, so that a follow-up can tell whether it has changed.
type View struct {
	Arguments json.RawMessage `json:"arguments"`
	Digest    string          `json:"sha256"`
}

// A look is one picture that the model asked about.
type look struct {
	View
	passage passage.Passage
	// err is why it went unread.
	err error
}

// pictureLog is safe for concurrent calls of its tool. The run reads it between them.
type pictureLog struct {
	// sent counts the pictures that were paid for.
	sent atomic.Int32
	// replies holds a func() (string, error) for each picture and question.
	replies sync.Map
	// readWhole is the text of the whole reads, which the history has only as notes.
	readWhole []display.Excerpt

	mu    sync.Mutex
	looks []look
	// refused is the latest call, if it named no picture that exists. An earlier one was a slip that the model mended.
	refused *look
}

func (l *pictureLog) add(one look) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.looks, l.refused = append(l.looks, one), nil
}

func (l *pictureLog) refuse(path string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refused = &look{passage: passage.Passage{Path: path}, err: err}
}

// viewOf returns how a passage was got, if it was read from a picture in this run.
func (l *pictureLog) viewOf(p passage.Passage) *View {
	i := slices.IndexFunc(l.looks, func(one look) bool {
		return p.Picture && covers(one.passage, p) && strings.HasPrefix(one.passage.Text, p.Text)
	})
	if i < 0 {
		return nil
	}
	return &l.looks[i].View
}

// covers reports whether a picture shows the line at which p starts, or its page if it has no line.
func covers(picture, p passage.Passage) bool {
	isInside := picture.StartLine <= p.StartLine && p.StartLine <= picture.EndLine || p.StartLine == 0 && p.Page == picture.Page
	return isInside && picture.Source == p.Source && picture.Path == p.Path
}

func anyCovers(pictures []passage.Passage, p passage.Passage) bool {
	return slices.ContainsFunc(pictures, func(picture passage.Passage) bool { return covers(picture, p) })
}

// marksIn returns the place of each picture and unread scan that some excerpts tell of.
func marksIn(excerpts []display.Excerpt) (marks []passage.Passage) {
	for _, e := range excerpts {
		page := passage.Passage{Source: e.Source, Path: e.Path, Page: e.Page}
		if strings.Contains(e.Omitted, display.PictureNote) {
			marks = append(marks, page)
		}
		hasMark := false // a scan that has a mark of its own counts once
		for i, line := range strings.Split(e.Text, "\n") {
			isMark := passage.IsPictureMark(strings.TrimSuffix(line, "]") + "]") // an excerpt may end inside a long caption
			hasMark = hasMark || isMark
			if !e.Verbatim && (isMark || line == passage.UnreadScan && !hasMark) {
				mark := page
				mark.StartLine = e.StartLine + i
				marks = append(marks, mark)
			}
		}
	}
	return marks
}

// placesOf names each document that has some of the pictures, with its first few pages or lines.
func placesOf(pictures ...passage.Passage) (places []string) {
	const most = 8
	var documents []passage.Passage
	numbers := map[string][]int{}
	for _, p := range pictures {
		if numbers[p.Path] == nil {
			documents = append(documents, p)
		}
		numbers[p.Path] = append(numbers[p.Path], cmp.Or(p.Page, p.StartLine))
	}
	for _, d := range documents {
		var listed []string
		for _, number := range slices.Compact(slices.Sorted(slices.Values(numbers[d.Path]))) {
			listed = append(listed, strconv.Itoa(number))
		}
		unit := "line"
		if d.Page > 0 {
			unit = "page"
		}
		if len(listed) > 1 {
			unit += "s"
		}
		if len(listed) > most {
			listed = append(listed[:most], "…")
		}
		place := d.Path
		if d.Page > 0 || d.StartLine > 0 {
			place += fmt.Sprintf(" (%s %s)", unit, strings.Join(listed, ", "))
		}
		places = append(places, place)
	}
	return places
}

// stillShows reports whether a picture is as it was when an earlier question looked at it.
func (r *run) stillShows(ctx context.Context, source passage.Source, then View) bool {
	viewer := r.tools.viewers[source]
	if viewer == nil {
		return false
	}
	now, err := viewer.Call(ctx, then.Arguments)
	return err == nil && slices.ContainsFunc(now.Pictures, func(p Picture) bool { return p.digest() == then.Digest })
}

// admitUnseen has an answer say which pictures it may be lacking, and returns the run's error in place of err.
// A picture that merely stands near the text does not fail the run, or few documents could ever lack an answer.
func (r *run) admitUnseen(err error) error {
	o := &r.outcome
	o.Stop = StopOf(err)
	if !o.Usable() {
		return err
	}
	unseen, failure := r.pictures.unseen(r.history.excerpts(), o.Lacks(r.Schema != nil))
	if len(unseen) == 0 {
		return err
	}
	o.UnseenPictures = len(unseen)
	places, count := placesOf(unseen...), words.Count(len(unseen), "picture")
	note := fmt.Sprintf("Not looked at: %s, in %s", count, strings.Join(places[:min(len(places), 3)], ", "))
	if len(places) > 3 {
		note += " and elsewhere"
	}
	if r.Schema == nil {
		o.Answer += "\n\n" + note + "."
	} else {
		r.emit(Event{Kind: EventPlan, Text: note})
	}
	if failure == nil {
		return err
	}
	if errors.Is(failure, errNoText) && r.Vision != nil {
		failure = cmp.Or(r.Vision.Blind(), failure)
	}
	for _, place := range places {
		o.Unread = append(o.Unread, "pictures in "+place)
	}
	return cmp.Or(err, Fail(Truncated, fmt.Errorf("the answer may lie in %s that went unread, since %w", count, failure)))
}

// unseen returns the pictures that the model asked for in vain, those of a whole read and, if the
// answer lacks something, those among the excerpts. failure says why one that was needed went unread.
func (l *pictureLog) unseen(shown []display.Excerpt, lacks bool) (unseen []passage.Passage, failure error) {
	seen := slices.DeleteFunc(display.Passages(shown), func(p passage.Passage) bool { return !p.Picture }) // also by earlier questions
	for _, one := range l.looks {
		if one.err == nil {
			seen = append(seen, one.passage)
		}
	}
	for _, one := range l.looks {
		if one.err != nil && (lacks || !anyCovers(seen, one.passage)) && !anyCovers(unseen, one.passage) {
			unseen, failure = append(unseen, one.passage), cmp.Or(failure, one.err)
		}
	}

	hasText := slices.ContainsFunc(l.readWhole, hasOwnText) || slices.ContainsFunc(shown, hasOwnText)
	lacks = lacks || !hasText && len(seen) == 0 // with nothing to go by, any answer is made up
	read := l.readWhole
	if lacks && (len(l.looks) == 0 || !hasText) { // a model that has chosen among the pictures has passed the others over
		read = slices.Concat(read, shown)
	}
	askedFor, counted := slices.Concat(seen, unseen), map[string]bool{}
	for _, mark := range marksIn(read) {
		if key := string(mark.Source) + mark.Location(); !counted[key] && !anyCovers(askedFor, mark) {
			unseen, counted[key] = append(unseen, mark), true
		}
	}

	switch {
	case !lacks || failure != nil:
	case l.refused != nil && unseen == nil:
		return []passage.Passage{l.refused.passage}, l.refused.err
	case l.refused != nil:
		failure = l.refused.err
	case unseen != nil && !hasText:
		failure = errNoText
	}
	return unseen, failure
}

// hasOwnText reports whether an excerpt has any of a document's words, besides the lines that stand for pictures and scans.
func hasOwnText(e display.Excerpt) bool {
	return !e.Picture && slices.ContainsFunc(strings.Split(e.Text, "\n"), func(line string) bool {
		return line != "" && line != passage.UnreadScan && line != passage.PictureMark("")
	})
}

func (h *history) excerpts() (shown []display.Excerpt) {
	for _, e := range h.entries {
		shown = append(shown, e.shown.Passages...)
	}
	return shown
}
