package report

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"docagent/agent"
	"docagent/internal/ask"
	"docagent/internal/format"
	"docagent/internal/words"
)

// shortfall says in a reader's words how a run fell short of a complete answer, or is empty.
// The run's own error is for whoever started it, and may name a server, an account or a flag.
func (p *page) shortfall(o agent.Outcome) string {
	switch {
	case errors.Is(o.Err, ask.ErrUnreadable):
		return "Not read: " + p.remark(strings.TrimPrefix(o.Err.Error(), ask.ErrUnreadable.Error()+": ")) + "."
	case errors.Is(o.Err, ask.ErrNoMatch):
		return "No passage matches the question."
	case o.Stop == agent.Truncated && o.Usable():
		return "Incomplete: part of the documents was not read."
	}
	switch o.Stop {
	case agent.Answered:
		return ""
	case agent.MaxIterations:
		return "Incomplete: the model was stopped before it had finished looking."
	case agent.UnverifiedCitation:
		return "Not verified: the answer cites something that the model was never shown."
	case agent.UnsupportedClaim:
		return "Not verified: the answer states something that its sources were not found to support."
	case agent.Truncated:
		return "Not finished: the model’s reply was cut off."
	case agent.Empty:
		return "Not finished: the model gave no reply."
	case agent.NeedsApproval:
		return "Not finished: a tool needed approval."
	case agent.SchemaMismatch:
		return "Not finished: the reply did not have the form that was asked for."
	case agent.Timeout:
		return "Not finished: the time ran out."
	case agent.Unavailable:
		return "Not finished: a server failed, or could not be reached."
	case agent.RateLimited:
		return "Not finished: the model’s rate limit was reached."
	case agent.Interrupted:
		return "Not finished: the run was interrupted."
	default:
		return "Not finished: the run failed."
	}
}

// notice is a warning that stands above the result, or nil if there is nothing to say.
func notice(message string, items ...string) *html.Node {
	if message == "" {
		return nil
	}
	return set(el("blockquote.notice", el("p", el("strong", text(message))), list(items)), "role", "note")
}

// scopeNotice keeps a result for a part of the documents from passing for one of the whole.
func (p *page) scopeNotice() *html.Node {
	if p.Scope == "" {
		return nil
	}
	return notice("This keeps to " + p.remark(p.Scope) + ". The rest was not read.")
}

// unreadIn lists what a run did not read or look at.
func unreadIn(row Row) []string {
	if row.UnseenPictures == 0 {
		return row.Unread
	}
	pictures := words.Count(row.UnseenPictures, "picture") + " that nobody looked at"
	return append(slices.Clip(row.Unread), strings.TrimPrefix(row.Path+": "+pictures, ": "))
}

// skipped lists the documents among the sources that cannot be read. Other files, such as programs, are nobody's loss.
func (p *page) skipped() (unread []string) {
	if p.Docs == nil || p.IsPast {
		return nil
	}
	entries, _ := p.Docs.Skipped(p.ctx, "") // the run has met any error
	for _, entry := range entries {
		if f := format.Named(entry.Path); f.IsDocument() || f.IsMail() || f.IsArchive() {
			unread = append(unread, entry.Path+": "+entry.Skipped)
		}
	}
	return firstFew(unread)
}

// firstFew ends a long list with how many more there are.
func firstFew(items []string) []string {
	const most = 20
	if len(items) <= most {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
}

// unreadNotice lists what was not read, or is nil.
func (p *page) unreadNotice(unread []string) *html.Node {
	var items []string
	listed := map[string]bool{}
	for _, part := range unread {
		if !listed[part] {
			items, listed[part] = append(items, p.remark(part)), true
		}
	}
	if items == nil {
		return nil
	}
	return notice("This was not read:", items...)
}
