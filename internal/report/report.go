// Package report writes a result with its evidence, as HTML or Markdown, for
// someone who has neither docagent nor the documents.
//
// A result is drawn once, as a tree of HTML elements, and both formats are written
// from that tree. What documents and models say enters it only as text nodes.
package report

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"docagent/internal/ui"
	"docagent/localtools"
)

// A Result is what a report shows: [Answers], [Each], [Check] or [Diff].
type Result interface {
	// paths are those of the documents that it names.
	paths() []string
	draw(p *page) (title string, body []*html.Node)
}

// Options are what a report needs beside its result.
type Options struct {
	// Docs, if set, give the pictures of cited pages and the column names of cited rows.
	Docs *localtools.Docs
	// Sources are the names that the user gave. The model may repeat one that it does not cite.
	Sources []string
	// Scope words the pages, section, lines or dates that the run kept to, if any.
	Scope string
	// Secrets blots out the keys that no output may hold.
	Secrets *strings.Replacer
	// Time is when the result came about.
	Time time.Time
	// IsPast says that the documents may have changed since.
	IsPast bool
}

// A page is a report while it is drawn.
type page struct {
	Options
	ctx   context.Context
	names names
	// hasPictures is false for a format that cannot hold any.
	hasPictures bool
	frames      []frame
	// lacksPictures says that there were more than a report holds.
	lacksPictures bool
	// These count what has been drawn, for its ids.
	cards, links int
	// signs are those that the legend has yet to explain.
	signs  []sign
	models []string
}

// draw returns a result's title and the contents of its page.
func draw(ctx context.Context, result Result, options Options, hasPictures bool) (title string, body *html.Node) {
	p := &page{Options: options, ctx: ctx, names: namesOf(slices.Concat(result.paths(), options.Sources, foldersOfGlobs(options.Sources))), hasPictures: hasPictures}
	title, parts := result.draw(p)
	p.fillFrames()
	credit := "Made with docagent on " + p.Time.Format("2 January 2006") + "."
	if p.models != nil {
		credit += " Model: " + strings.Join(p.models, ", ") + "."
	}
	if p.lacksPictures {
		credit += fmt.Sprintf(" Only the first %d quotations have a picture of their page.", maxPictures)
	}
	body = el("body", el("main", parts...), el("footer", el("p", text(credit))))
	for node := range body.Descendants() {
		if node.Type == html.TextNode { // a secret may have come out from behind Markdown's escapes
			node.Data = p.clean(node.Data)
		}
	}
	return title, body
}

// clean takes secrets and control characters out of what a document, a model or the user wrote.
func (p *page) clean(written string) string { return p.Secrets.Replace(ui.Clean(written)) }

// name is how the report calls a document.
func (p *page) name(path string) string { return p.clean(p.names.of(path)) }

// remark cleans a message of our own, which may name any path or server.
func (p *page) remark(message string) string { return p.clean(p.names.within(message)) }

func (p *page) credit(model string) {
	if name := p.name(model); model != "" && !slices.Contains(p.models, name) {
		p.models = append(p.models, name)
	}
}

// heading starts a result with its kind and its title.
func heading(kind, title string, more ...*html.Node) *html.Node {
	const longestHeadline = 140
	tag := "h1"
	if len(title) > longestHeadline {
		tag = "h1.long"
	}
	return add(el("header", el("p.kind.html-only", text(kind)), el(tag, text(title))), more...)
}
