package site

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// markdownLinks returns the targets of a Markdown text's links, as written.
func markdownLinks(source []byte) (links []string) {
	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := node.(*ast.Link); ok && entering {
			links = append(links, string(link.Destination))
		} else if link, ok := node.(*ast.AutoLink); ok && entering {
			links = append(links, string(link.URL(source)))
		}
		return ast.WalkContinue, nil
	})
	return links
}

// placeholderBytes is the most text that a page shows while it waits for its scripts.
const placeholderBytes = 120

// A survey is what a crawl needs to know of an HTML page. Addresses are as written.
type survey struct {
	base     string
	links    []string
	markdown string // the page's Markdown version
	refresh  string // where the page sends its reader at once

	hasScripts bool
	opening    []byte // the start of the text, without menus
}

// needsScripts reports whether the page shows nothing, or only a placeholder, until its scripts run.
func (s *survey) needsScripts() bool {
	text := strings.ToLower(strings.TrimSpace(string(s.opening)))
	isPlaceholder := strings.HasPrefix(text, "loading") && len(strings.Fields(text)) <= 4 ||
		strings.Contains(text, "enable javascript") || strings.Contains(text, "requires javascript")
	return s.hasScripts && (text == "" || len(s.opening) <= placeholderBytes && isPlaceholder)
}

func surveyHTML(body []byte) *survey {
	s := new(survey)
	tokens := html.NewTokenizer(bytes.NewReader(body))
	var unseen atom.Atom // the element whose text is being passed over
	for {
		switch tokens.Next() {
		case html.ErrorToken:
			return s
		case html.TextToken:
			if unseen == 0 && len(s.opening) <= placeholderBytes {
				if text := bytes.TrimSpace(tokens.Text()); len(text) > 0 {
					s.opening = append(append(s.opening, text[:min(len(text), placeholderBytes)]...), ' ')
				}
			}
		case html.EndTagToken:
			if name, _ := tokens.TagName(); atom.Lookup(name) == unseen {
				unseen = 0
			}
		case html.SelfClosingTagToken:
			tokens.NextIsNotRawText()
			s.noteTag(tokens, unseen)
		case html.StartTagToken:
			switch tag := s.noteTag(tokens, unseen); tag {
			case atom.Main:
				unseen = 0
			case atom.Noscript, atom.Script, atom.Style, atom.Title, atom.Template, atom.Nav, atom.Header, atom.Footer:
				if tag == atom.Noscript {
					tokens.NextIsNotRawText() // its links are meant for us
				}
				if unseen == 0 {
					unseen = tag
				}
			}
		}
	}
}

func (s *survey) noteTag(tokens *html.Tokenizer, within atom.Atom) atom.Atom {
	name, _ := tokens.TagName()
	tag := atom.Lookup(name)
	switch tag {
	case atom.Script:
		s.hasScripts = true
	case atom.Base:
		s.base = attributesOf(tokens).target
	case atom.A, atom.Area, atom.Frame, atom.Iframe:
		if a := attributesOf(tokens); a.leadsToPage() {
			s.links = append(s.links, a.target)
		}
	case atom.Link:
		if a := attributesOf(tokens); a.rel == "alternate" && a.mediaType == "text/markdown" {
			s.markdown = a.target
		}
	case atom.Meta:
		if a := attributesOf(tokens); a.httpEquiv == "refresh" && within != atom.Noscript {
			s.refresh = refreshTarget(a.content)
		}
	}
	return tag
}

type attributes struct{ target, rel, title, mediaType, httpEquiv, content string }

// leadsToPage is false for a link within its page, for one that robots are not
// to follow, and for mdBook's link to all its pages in one.
func (a attributes) leadsToPage() bool {
	return a.target != "" && a.target[0] != '#' && !strings.Contains(a.rel, "nofollow") && a.title != "Print this book"
}

func attributesOf(tokens *html.Tokenizer) (a attributes) {
	for more := true; more; {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		switch string(key) {
		case "href", "src":
			a.target = string(value)
		case "rel":
			a.rel = strings.ToLower(string(value))
		case "title":
			a.title = string(value)
		case "type":
			a.mediaType = strings.ToLower(string(value))
		case "http-equiv":
			a.httpEquiv = strings.ToLower(string(value))
		case "content":
			a.content = string(value)
		}
	}
	return a
}

// refreshTarget reads "0; url=next.html". A page that stays for long is there to be read.
func refreshTarget(content string) string {
	const longestStay = 5 // seconds
	stay, target, _ := strings.Cut(content, ";")
	if seconds, err := strconv.ParseFloat(strings.TrimSpace(stay), 64); err != nil || seconds > longestStay {
		return ""
	}
	if key, value, _ := strings.Cut(target, "="); strings.EqualFold(strings.TrimSpace(key), "url") {
		target = value
	}
	return strings.Trim(target, ` '"`)
}
