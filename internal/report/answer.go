package report

import (
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"docagent/agent"
	"docagent/internal/ask"
)

// Answers are one answer, or those of a conversation or a batch in order.
type Answers []ask.Answer

func (all Answers) paths() (paths []string) {
	for _, a := range all {
		paths = append(paths, pathsIn(a.Outcome)...)
	}
	return paths
}

func pathsIn(o agent.Outcome) (paths []string) {
	for _, c := range o.AllCitations() {
		if c.Verified {
			paths = append(append(paths, c.Path), c.Joined...)
		}
	}
	return paths
}

func (all Answers) draw(p *page) (title string, body []*html.Node) {
	title = "Answers"
	for i, a := range all {
		kind := "Question"
		if len(all) > 1 {
			kind = fmt.Sprintf("Question %d of %d", i+1, len(all))
		}
		unread := unreadIn(Row{Answer: a})
		if i == 0 {
			title, unread = p.said(a.Question), slices.Concat(unread, p.skipped())
		}
		d := p.newDrawing(a, false)
		result := el("div.result", p.scopeNotice(), notice(p.shortfall(a.Outcome)), p.unreadNotice(unread))
		if a.Usable() && a.NotFound {
			add(result, notice("No answer was found in the documents that could be read."))
		}
		layout := "section.beside"
		switch {
		case !a.Usable():
		case isOffline(a):
			layout = "section.listing"
			add(result, el("p.faint", text(ask.OfflineNote)))
		case a.Structured:
			add(result, d.valueTable())
		default:
			add(result, d.prose())
		}
		add(result, p.legend())
		body = append(body, el(layout, heading(kind, p.said(a.Question)), result, evidence("Sources", d.cards)))
	}
	return title, body
}

func isOffline(a ask.Answer) bool { return a.Model == "" }

// said cleans the words of the user or the model, which may name a document by its whole path.
func (p *page) said(words string) string { return p.clean(p.names.inText.Replace(words)) }
