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

// A View is how a picture was got, so that a follow-up can tell whether it has changed.
type View struct {
	Arguments json.RawMessage `json:"arguments"`
	Digest    string          `json:"sha256"`
}

// A look is one picture that the model asked about.
type look struct {
	View
	// passage has only a path if the tool gave no picture.
	passage passage.Passage
	// err is why it went unread.
	err error
}

// pictureLog is safe for concurrent calls of add.
type pictureLog struct {
	sent  atomic.Int32
	mu    sync.Mutex
	looks []look
	// inWhole are the marks in the text that was read whole.
	inWhole []passage.Passage
}

func (l *pictureLog) add(one look) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.looks = append(l.looks, one)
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

// marksIn returns the place of each picture that some excerpts tell of.
func marksIn(excerpts []display.Excerpt) (marks []passage.Passage) {
	for _, e := range excerpts {
		page := passage.Passage{Source: e.Source, Path: e.Path, Page: e.Page}
		if strings.Contains(e.Omitted, display.PictureNote) {
			marks = append(marks, page)
		}
		for i, line := range strings.Split(e.Text, "\n") {
			// An excerpt may end inside a long caption.
			if !e.Verbatim && passage.IsPictureMark(strings.TrimSuffix(line, "]")+"]") {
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
func (r *run) admitUnseen(err error) error {
	o := &r.outcome
	if o.Stop = StopOf(err); !o.Usable() {
		return err
	}
	lacks := o.Lacks(r.Schema != nil)
	unseen, failure := r.unseenPictures(lacks)
	if len(unseen) == 0 {
		return err
	}
	o.UnseenPictures = len(unseen)
	names, count := placesOf(unseen...), words.Count(len(unseen), "picture")
	where := strings.Join(names[:min(len(names), 3)], ", ")
	if len(names) > 3 {
		where += " and elsewhere"
	}
	if note := fmt.Sprintf("Not looked at: %s, in %s", count, where); r.Schema == nil {
		o.Answer += "\n\n" + note + "."
	} else {
		r.emit(Event{Kind: EventPlan, Text: note})
	}

	// A model that was shown the marks and could have looked has judged them by the text around them, as it judges any hit.
	canLook := slices.ContainsFunc(r.tools.definitions, func(d Definition) bool { return d.Job == Views })
	if failure == nil && (!lacks || canLook && r.pictures.inWhole == nil && r.history.showsText()) {
		return err
	}
	for _, name := range names {
		o.Unread = append(o.Unread, "pictures in "+name)
	}
	if failure == nil && r.Vision != nil {
		failure = r.Vision.Blind()
	}
	failure = cmp.Or(failure, errors.New("only the text was read"))
	return cmp.Or(err, Fail(Truncated, fmt.Errorf("the answer may lie in %s that went unread, since %w", count, failure)))
}

// showsText reports whether the passages hold anything but the lines that stand for pictures and scans.
func (h *history) showsText() bool {
	for _, e := range h.entries {
		for _, p := range e.shown.Passages {
			for line := range strings.SplitSeq(p.Text, "\n") {
				if line != "" && line != passage.UnreadScan && line != passage.PictureMark("") {
					return true
				}
			}
		}
	}
	return false
}

// unseenPictures returns those that the model asked for in vain, with the first reason, and those
// of a whole read. If the answer lacks something, those among the passages that it read count too.
func (r *run) unseenPictures(lacks bool) (unseen []passage.Passage, failure error) {
	var covered []passage.Passage
	isNew := func(p passage.Passage) bool {
		return !slices.ContainsFunc(covered, func(picture passage.Passage) bool { return covers(picture, p) })
	}
	var shown []display.Excerpt
	for _, e := range r.history.entries {
		shown = append(shown, e.shown.Passages...)
	}
	for _, one := range r.pictures.looks {
		if one.err == nil {
			covered = append(covered, one.passage)
		}
	}
	for _, one := range r.pictures.looks {
		if one.err != nil && one.Digest != "" && isNew(one.passage) {
			unseen, covered, failure = append(unseen, one.passage), append(covered, one.passage), cmp.Or(failure, one.err)
		}
	}
	// An earlier question may have looked.
	covered = append(covered, slices.DeleteFunc(display.Passages(shown), func(p passage.Passage) bool { return !p.Picture })...)
	marks := r.pictures.inWhole
	if lacks {
		marks = slices.Concat(marks, marksIn(shown))
	}
	counted := map[string]bool{}
	for _, mark := range marks {
		if key := string(mark.Source) + mark.Location(); !counted[key] && isNew(mark) {
			unseen, counted[key] = append(unseen, mark), true
		}
	}
	// A call that the tool refused may be a slip, which the model mends or does without.
	if looks := r.pictures.looks; lacks && len(looks) > 0 && looks[len(looks)-1].Digest == "" {
		refused := looks[len(looks)-1]
		failure = cmp.Or(failure, refused.err)
		if unseen == nil {
			unseen = append(unseen, refused.passage)
		}
	}
	return unseen, failure
}
