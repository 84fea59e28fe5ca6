package agent

import "slices"

const (
	maxExchanges = 30
	// maxNoteTokens bounds the tool output and piped text that a follow-up remembers.
	maxNoteTokens = 4000
)

// An Exchange is what a later question remembers of an earlier one.
type Exchange struct {
	Question string `json:"question"`
	// Answer cites by path and lines, since each run numbers its sources afresh.
	Answer string `json:"answer"`
	// Evidence holds the passages that were cited, and what had no lines to cite.
	Evidence Result `json:"evidence"`
}

// Remember adds an outcome to a conversation, if it has an answer.
func Remember(earlier []Exchange, outcome Outcome) []Exchange {
	if outcome.Exchange == nil {
		return earlier
	}
	earlier = append(slices.Clone(earlier), *outcome.Exchange)
	return earlier[max(0, len(earlier)-maxExchanges):]
}

func (r *run) exchange(answer string, citations []Citation) *Exchange {
	exchange := &Exchange{Question: r.question.Text, Answer: answer}
	for _, citation := range citations {
		if citation.Verified {
			exchange.Evidence.Passages = append(exchange.Evidence.Passages, citation.passage())
		}
	}
	if r.sources.unlined {
		notes := Result{Text: r.question.Context}
		for _, e := range r.history.entries[r.history.question+1:] {
			if len(e.found.Passages) == 0 && e.found.Text != "" {
				notes.Text += "\n" + e.shown.Text
			}
		}
		exchange.Evidence.Text = notes.cut(maxNoteTokens).Text
	}
	return exchange
}

// recall puts the conversation so far in the history, in at most half the
// room. Only the latest passages come along: older ones would cost tokens on
// every turn, and the model can search for them again.
func (r *run) recall(earlier []Exchange) {
	room := r.Budget.promptRoom()
	for i, exchange := range earlier {
		r.sources.recalled = append(r.sources.recalled, exchange.Evidence.Passages...)
		r.sources.unlined = r.sources.unlined || exchange.Evidence.Text != ""
		question := entry{Message: Message{Role: RoleUser, Content: exchange.Question}, found: exchange.Evidence}
		if i < len(earlier)-1 {
			question.found.Passages = nil
		}
		r.history.add(question)
		r.history.add(entry{Message: Message{Role: RoleAssistant, Content: prefixWithin(exchange.Answer, room/6)}})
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
