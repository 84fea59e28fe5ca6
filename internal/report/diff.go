package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"docagent/localtools/compare"
)

// maxChanges make a page of over 10 MB, which a browser is slow to open.
const maxChanges = 20_000

// A Diff is what changed between two documents or folders.
type Diff struct {
	// Names are the old and the new one, or one document with tracked changes.
	Names []string
	compare.Result
}

func (d Diff) paths() []string {
	paths := append([]string{}, d.Names...)
	for _, change := range d.Changes {
		for _, side := range []*compare.Side{change.Old, change.New} {
			if side != nil {
				paths = append(paths, side.Path)
			}
		}
	}
	for _, unread := range d.Unread {
		paths = append(paths, unread.Path)
	}
	return paths
}

func (d Diff) draw(p *page) (title string, body []*html.Node) {
	var names []string
	for _, name := range d.Names {
		names = append(names, p.name(name))
	}
	title = strings.Join(names, " → ")
	tally := el("p.tally")
	switch {
	case len(d.Changes) > 0:
		add(tally, text(d.Count()+" "), set(el("a.button.html-only", text("Step through them")), "href", "#"+changeID(0)))
	case len(d.Unread) > 0:
		add(tally, text("No changes in what could be read."))
	default:
		add(tally, text("No changes."))
	}
	result, contents := el("div.result", d.notices(p)...), el("ul")
	for i, change := range d.Changes {
		add(result, d.change(p, i))
		about := cmp.Or(p.clean(change.Heading), p.clean(change.Row), sidePlace(p, cmp.Or(change.New, change.Old), change.WholeFile))
		add(contents, el("li", set(el("a", text(about+" "), el("span.faint", text(string(change.Kind)))), "href", "#"+changeID(i))))
	}
	section := el("section.redline", heading("What changed", title, tally), result)
	if len(d.Changes) > 1 {
		add(section, set(el("nav.html-only", el("h2", text("Changes")), contents), "aria-label", "Changes"))
	}
	return title, []*html.Node{section}
}

func (d Diff) notices(p *page) []*html.Node {
	var unread, remarks []string
	for _, part := range d.Unread {
		unread = append(unread, part.String())
	}
	if d.Coarse {
		remarks = append(remarks, "A long stretch had too little in common to compare word by word, so it is shown as removed and added.")
	}
	if d.HasPictures {
		remarks = append(remarks, "What the pictures show is not compared.")
	}
	for _, path := range d.Tracked {
		remarks = append(remarks, p.name(path)+" has tracked changes, which count as accepted.")
	}
	for _, path := range d.OtherMargins {
		remarks = append(remarks, p.name(path)+" has other words in its running header or footer, which count as no change.")
	}
	notices := []*html.Node{p.scopeNotice(), p.unreadNotice(unread)}
	for _, remark := range remarks {
		notices = append(notices, notice(remark))
	}
	return notices
}

func changeID(index int) string { return "change" + strconv.Itoa(index+1) }

func (d Diff) change(p *page, index int) *html.Node {
	change := d.Changes[index]
	// A link to a change leads to its own link to the next, so that Enter steps through them all.
	next := set(el("a.button", text("Next")), "id", changeID(index), "href", "#"+changeID(index+1))
	if index == len(d.Changes)-1 {
		next = set(el("a.button", text("First")), "id", changeID(index), "href", "#"+changeID(0))
	}
	steps := el("p.steps.html-only", el("span.faint", text(fmt.Sprintf("%d of %d", index+1, len(d.Changes)))))
	if index > 0 {
		add(steps, set(el("a.button", text("Previous")), "href", "#"+changeID(index-1)))
	}
	var places []string
	for _, side := range []*compare.Side{change.Old, change.New} {
		if side != nil {
			places = append(places, sidePlace(p, side, change.WholeFile))
		}
	}
	label := p.clean(change.Label())
	article := el("article.change", add(steps, next),
		el("h2", text(cmp.Or(p.clean(change.Heading), fmt.Sprint("Change ", index+1)))),
		el("p.place", el("span.badge."+string(change.Kind), text(label)), text(" "), el("span.faint", text(strings.Join(places, " → ")))))
	return add(article, redline(p, change))
}

// redline draws a change's words or, for a row of a table, its cells. It is nil for a whole file.
func redline(p *page, change compare.Change) *html.Node {
	const contextBytes = 300
	if len(change.Edits) == 0 {
		return nil
	}
	if change.Row == "" {
		words := el("p")
		for _, edit := range change.Brief(contextBytes) {
			addEdit(p, words, edit)
		}
		return set(el("blockquote.prose", words), "dir", "auto")
	}
	row := el("tr", el("td"))
	for _, edit := range change.Edits {
		cells := strings.Split(edit.Text, " | ")
		for i, words := range cells {
			if i > 0 {
				add(row, el("td"))
			}
			piece := compare.Edit{Kind: edit.Kind, Text: strings.ReplaceAll(words, `\|`, "|")}
			if i == len(cells)-1 {
				piece.Authors = edit.Authors
			}
			addEdit(p, row.LastChild, piece)
		}
	}
	return scrolling(el("table", row))
}

func addEdit(p *page, parent *html.Node, edit compare.Edit) {
	words := text(p.clean(edit.Text))
	switch {
	case edit.Text == "":
	case edit.Kind == compare.Removed:
		words = el("del", words)
	case edit.Kind == compare.Added:
		words = el("ins", words)
	}
	add(parent, words)
	if len(edit.Authors) > 0 {
		add(parent, el("span.faint", text(" ("+p.clean(strings.Join(edit.Authors, ", "))+")")))
	}
}

func sidePlace(p *page, side *compare.Side, isWholeFile bool) string {
	place := p.name(side.Path)
	switch {
	case isWholeFile:
	case side.Page > 0:
		place += fmt.Sprint(", page ", side.Page)
	default:
		place += ", " + lineRange(side.StartLine, side.EndLine)
	}
	if side.OCR {
		place += " (recognised in a scan)"
	}
	return place
}
