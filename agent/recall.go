package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"docagent/agent/cite"
	"docagent/internal/display"
	"docagent/internal/passage"
	"docagent/prompts"
)

// recall puts the conversation so far in the history, in at most half the
// room. Of the documents' passages only the latest come along: older ones would
// cost tokens on every turn, and the model can search for them again.
func (r *run) recall(ctx context.Context, earlier []Exchange) {
	room := r.Budget.promptRoom()
	for i, evidence := range r.currentEvidence(ctx, earlier) {
		for _, p := range evidence.Passages {
			r.shown.AddEarlier(p.Passage)
		}
		if i < len(earlier)-1 {
			evidence.Passages = slices.DeleteFunc(evidence.Passages, isFromFile)
		}
		r.shown.AddAsked(earlier[i].Question)
		// What an earlier answer worked out still stands, if it stood then and its evidence does.
		if evidence.Text == "" && !strings.Contains(earlier[i].Answer, cite.UnsupportedMark) {
			r.shown.AddNote(cite.WithoutCitations(earlier[i].Answer))
		}
		r.history.add(entry{Message: Message{Role: RoleUser, Content: earlier[i].Question}, found: r.tools.withServerNames(evidence)})
		r.history.add(entry{Message: Message{Role: RoleAssistant, Content: prefixWithin(earlier[i].Answer, room/6)}})
	}
	r.history.question = len(r.history.entries)
	if len(earlier) == 0 {
		return
	}
	r.history.fit(r.history.entries[0].tokens() + room/2)
	for _, message := range r.history.messages()[1:] {
		r.emit(Event{Kind: EventMessage, Message: &message})
	}
}

// currentEvidence returns each exchange's evidence as it stands today. A file
// may have been edited, or hidden from us, since it was cited.
func (r *run) currentEvidence(ctx context.Context, earlier []Exchange) []Result {
	evidence := make([]Result, len(earlier))
	var reading errgroup.Group
	reading.SetLimit(maxConcurrentCalls)
	for i, exchange := range earlier {
		reading.Go(func() error {
			var changed []string
			for j, then := range exchange.Evidence.passages() {
				if then.Source == passage.Local {
					then.Source = r.tools.unnamedSource()
				}
				holds := !isFromFile(then) || then.SQL != "" && r.stillGives(ctx, then.Passage)
				if then.Picture {
					holds = r.stillShows(ctx, then.Source, *exchange.Evidence.Passages[j].Picture)
				}
				if holds {
					evidence[i].Passages = append(evidence[i].Passages, then)
				} else if now := r.reread(ctx, then.Passage); stillSay(now, then.Passage) {
					evidence[i].Passages = append(evidence[i].Passages, now...)
				} else if !slices.Contains(changed, then.Path) {
					changed = append(changed, then.Path)
				}
			}
			if changed != nil {
				evidence[i].Text = strings.TrimSpace(fmt.Sprintf(prompts.Changed, strings.Join(changed, ", ")))
			}
			return nil
		})
	}
	_ = reading.Wait() // none of them returns an error
	return evidence
}

// unnamedSource is where a stored passage that names no source came from. The
// first release named none, even when the only documents were a server's.
func (t toolbox) unnamedSource() passage.Source {
	if len(t.readers) == 1 {
		for source := range t.readers {
			return source
		}
	}
	return passage.Local
}

// reread returns what a passage's lines hold now, or nothing if they cannot be read.
func (r *run) reread(ctx context.Context, p passage.Passage) (now []display.Excerpt) {
	if p.Verbatim { // a query's result and what was seen in a picture have no lines in their file
		return nil
	}
	reader := r.tools.readers[p.Source]
	for next := (ReadRange{Path: p.Path, StartLine: p.StartLine, EndLine: p.EndLine, Offset: p.Offset}); reader != nil && next.StartLine <= p.EndLine; {
		arguments, _ := json.Marshal(next) // strings and numbers always encode
		result, err := reader.Call(ctx, arguments)
		if err != nil || len(result.Passages) == 0 || result.Passages[len(result.Passages)-1].EndLine < next.StartLine {
			break
		}
		now = append(now, result.Passages...)
		next.StartLine, next.Offset = now[len(now)-1].EndLine+1, 0
	}
	return now
}

// stillGives reports whether a statement has the same result as before.
func (r *run) stillGives(ctx context.Context, then passage.Passage) bool {
	querier := r.tools.queriers[then.Source]
	if querier == nil {
		return false
	}
	arguments, _ := json.Marshal(tableQuery{then.SQL}) // a string always encodes
	now, err := querier.Call(ctx, arguments)
	return err == nil && len(now.Passages) > 0 && now.Passages[0].Text == then.Text
}

// stillSay reports whether each line of then is as it was. A search may
// have shown only the first words of a line, or any part of a long one.
func stillSay(now []display.Excerpt, then passage.Passage) bool {
	const longLine = 300
	lines := map[int]string{}
	for _, p := range now {
		for i, line := range strings.Split(p.Text, "\n") {
			lines[p.StartLine+i] += line
		}
	}
	for i, line := range strings.Split(then.Text, "\n") {
		was, is := strings.TrimSpace(line), strings.TrimSpace(lines[then.StartLine+i])
		isPart := strings.HasPrefix(is, was+" ") || len(is) >= longLine && strings.Contains(is, was)
		if is != was && !isPart {
			return false
		}
	}
	return len(now) > 0
}

// isBlank reports whether the lines of a document that p names hold no text.
func (r *run) isBlank(ctx context.Context, p passage.Passage) bool {
	now := r.reread(ctx, p)
	return len(now) > 0 && !slices.ContainsFunc(now, func(p display.Excerpt) bool { return strings.TrimSpace(p.Text) != "" })
}
