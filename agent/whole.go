package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"docagent/internal/display"
	"docagent/internal/passage"
	"docagent/internal/remedy"
	"docagent/internal/toolschema"
	"docagent/internal/words"
)

// WholeTool has every part of some documents read. The loop offers it over any document tools.
const WholeTool = "read_whole"

// freeRequests is how long a read the model may start without asking.
const freeRequests = 4

// A Cache keeps the notes on each part of a document between runs, so that a
// read that was cut short, or whose document was edited, pays only for the rest.
type Cache interface {
	Get(key string) (value []byte, ok bool)
	Put(key string, value []byte)
}

type wholeArguments struct {
	Path       string `json:"path,omitempty"`
	LookingFor string `json:"looking_for,omitempty"`
	Portion
}

type wholeTool struct{ *run }

// Definition does not say ReadOnly, since the call numbers passages and so must run alone.
func (wholeTool) Definition() Definition {
	return Definition{
		Name: WholeTool, Job: ReadsWhole, Schema: toolschema.Arguments[wholeArguments](),
		Description: "Read all of a document or folder. Costly: for summaries and full lists.",
	}
}

func (t wholeTool) Call(ctx context.Context, raw json.RawMessage) (Result, error) {
	var arguments wholeArguments
	if err := json.Unmarshal(raw, &arguments); err != nil {
		return Result{}, fmt.Errorf("%s takes only the strings path, pages, section and looking_for", WholeTool)
	}
	return t.readWhole(ctx, arguments, t.resultRoom())
}

// resultRoom is two thirds of what is free, of which the newest result is sure; see [history.fit].
func (r *run) resultRoom() int {
	words, _ := r.history.size()
	return (r.Budget.promptRoom()-definitionTokens(r.tools.definitions)-words)*2/3 - 2*cutNoticeTokens
}

const keepNumbers = " Their numbers cite its passages; keep them."

// readWhole returns some documents in room tokens: their text if that fits, and otherwise notes on it.
func (r *run) readWhole(ctx context.Context, arguments wholeArguments, room int) (Result, error) {
	text, err := r.gather(ctx, arguments.Path, r.selectionFor(arguments.Portion))
	if err != nil {
		return Result{}, err
	}
	r.pictures.readWhole = append(r.pictures.readWhole, display.Of(text.sections...)...)
	if len(r.unshownChanges) > 0 && arguments.Path == "" && Tokens(renderSections(text.sections, 1)) > room {
		text.sections = r.withUnshownChanges(text.sections)
	}
	found, isNotes, err := r.readSections(ctx, text.sections, r.task(arguments.LookingFor), room)
	if err != nil {
		return Result{}, err
	}
	coverage := r.coverage(text, "This is the whole text of", "This is the readable text of")
	if isNotes {
		coverage = r.coverage(text, "These are notes on all of", "These are notes on the readable text of") + keepNumbers
	}
	return Result{Text: coverage + "\n" + found, FromPassages: true}, nil
}

// readSections returns passages in room tokens, or else notes on them for a task.
func (r *run) readSections(ctx context.Context, sections []passage.Passage, task string, room int) (text string, isNotes bool, err error) {
	if all := renderSections(sections, r.history.numbered+1); Tokens(all) <= room || len(sections) == 0 {
		for _, section := range sections {
			r.history.numbered++
			r.shown.Add(r.history.numbered, display.Excerpt{Passage: section})
		}
		return all, false, nil
	}
	reader := &partReader{run: r, task: task, room: room, sections: sections}
	if err := r.agreeTo(ctx, reader); err != nil {
		return "", false, err
	}
	notes, err := reader.read(ctx)
	if err == nil {
		notes, err = reader.fold(ctx, notes)
	}
	return cmp.Or(strings.Join(notes, "\n"), "Nothing in them bears on the question."), true, err
}

// task is what the notes are for. A follow-up means little without the question before it.
func (r *run) task(lookingFor string) string {
	task := r.question.Text
	if earlier := r.question.Earlier; len(earlier) > 0 {
		task = earlier[len(earlier)-1].Question + "\nAnd now: " + task
	}
	if r.Fields != nil {
		task += "\nWanted, each with the exact words that give it: " + strings.Join(r.topics(), "; ")
	} else if r.Schema != nil {
		task += "\nThe answer will follow this schema: " + r.Schema.String()
	}
	if lookingFor != "" {
		task += "\nLook for: " + lookingFor
	}
	return prefixWithin(task, r.Budget.promptRoom()/5)
}

// coverage tells the model what has been read, and what could not be.
func (r *run) coverage(text wholeText, ofAll, ofSome string) string {
	documents := text.extent()
	if len(r.outcome.Unread) == 0 {
		return fmt.Sprintf("%s %s.%s", ofAll, documents, text.limits())
	}
	return fmt.Sprintf("%s %s.%s These could not be read, so say that the answer leaves them out: %s.", ofSome, documents, text.limits(), someOf(r.outcome.Unread))
}

// agreeTo states what a long read will cost, and gets a person's yes unless they asked for it.
func (r *run) agreeTo(ctx context.Context, reader *partReader) error {
	requests, tokens := reader.cost()
	if requests == 0 {
		return nil
	}
	cost := fmt.Sprintf("reading every part takes %s and about %d tokens", words.Count(requests, "request"), (tokens+500)/1000*1000)
	if perMinute, known := r.Budget.rate(); known {
		cost += fmt.Sprintf(", or %s at this rate limit", minutes(tokens, perMinute))
	} else {
		cost += fmt.Sprintf(", or %s on a plan of %d tokens a minute", minutes(tokens, perMinute), perMinute)
	}
	if r.Whole || requests <= freeRequests {
		r.emit(Event{Kind: EventPlan, Text: cost})
		return nil
	}
	if r.Confirm != nil {
		if yes, err := r.Confirm(ctx, "The model wants all of it read; "+cost+". Go on?"); yes || err != nil {
			return err
		}
	}
	return Fail(NeedsApproval, remedy.Suggest(errors.New("the question needs the whole text, and "+cost), remedy.ReadWhole))
}

func minutes(tokens, perMinute int) string {
	if tokens < perMinute {
		return "under a minute"
	}
	wait := (time.Duration(tokens) * time.Minute / time.Duration(perMinute)).Round(time.Minute)
	return words.Count(int(wait.Minutes()), "minute")
}

// incomplete is the error of an answer for which a part of the text went unread.
func (r *run) incomplete() error {
	if len(r.outcome.Unread) == 0 {
		return nil
	}
	return Fail(Truncated, fmt.Errorf("the answer is incomplete, since this was not read: %s", someOf(r.outcome.Unread)))
}
