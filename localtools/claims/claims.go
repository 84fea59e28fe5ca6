// Package claims cuts a text into the claims that it makes: its sentences, items and
// rows. Headings, questions and code are not claims.
package claims

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"docagent/agent"
	"docagent/internal/display"
	"docagent/internal/lang"
	"docagent/internal/passage"
	"docagent/internal/words"
	"docagent/localtools/extract/doc"
	"docagent/localtools/terms"
)

// maxBytes is about four thousand claims: two weeks of the free plan.
const maxBytes = 500_000

// A Draft is a text that is to be checked.
type Draft struct {
	// Text is the lines of the document, to which the places of the claims refer.
	Text   string
	Claims []agent.Claim
	// Unread says which parts of the document are missing from Text.
	Unread []string
}

// A line is a whole line of the text, and its place there.
type line struct {
	doc.Line
	start int
}

// Read cuts a document into claims.
func Read(pieces iter.Seq2[doc.Line, error]) (Draft, error) {
	var lines []line
	size := 0
	for piece, err := range pieces {
		if err != nil {
			return Draft{}, err
		}
		if piece.Offset > 0 {
			lines[len(lines)-1].Text += piece.Text
		} else {
			lines = append(lines, line{piece, size + len(lines)})
		}
		size += len(piece.Text)
		if size+len(lines)-1 > maxBytes {
			return Draft{}, fmt.Errorf("the text to check is longer than the limit of %s; split it", words.Size(maxBytes))
		}
	}
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.Text
	}
	c := cutter{Draft: Draft{Text: strings.Join(texts, "\n")}}
	for _, l := range lines {
		c.take(l)
	}
	c.endParagraph()
	return c.Draft, nil
}

// A cutter goes through a text line by line, and remembers what the next claim may depend on.
type cutter struct {
	Draft
	listing   lang.Listing
	paragraph []line
	inList    bool
	// headings are those of the sections around the line, by level.
	headings []string
	// introduction leads to the items or rows that follow, and columns name the cells of those rows.
	introduction, columns string
	// previous is the last claim, and subject the last that named what it is about.
	previous, subject string
}

func (c *cutter) take(l line) {
	text := strings.TrimSpace(l.Text)
	isCode := c.listing.Next(l.Text) || l.Kind == doc.Code
	unread, isUnread := passage.UnreadPart(text)
	isProse := (l.Kind == doc.Text || l.Kind == doc.Caption) && !isCode && !isUnread && hasWords(text) && !isPicture(text)
	if !isProse || lang.IsItem(text) {
		c.endParagraph()
	}
	switch {
	case isProse:
		c.paragraph, c.columns = append(c.paragraph, l), ""
	case isUnread:
		c.Unread = append(c.Unread, unread)
	case l.Kind == doc.UnreadScan:
		c.Unread = append(c.Unread, fmt.Sprintf("scanned page %d", l.Page))
	case isCode || !hasWords(text):
	case l.Kind == doc.Heading:
		headings := make([]string, max(l.Level, 1))
		copy(headings, c.headings)
		headings[len(headings)-1] = l.Title
		c.headings = headings
		c.introduction, c.columns, c.previous, c.subject = "", "", "", ""
	case l.Kind == doc.TableHeader:
		c.columns = strings.TrimSpace(c.columns + " " + text)
	case l.Kind == doc.TableRow:
		c.inList = true
		start := l.start + strings.Index(l.Text, text)
		c.add(lang.Span{Start: start, End: start + len(text)}, l.Number, c.introduction, c.columns)
	}
}

// endParagraph makes claims of the lines that have been gathered.
func (c *cutter) endParagraph() {
	lines := c.paragraph
	c.paragraph = nil
	if lines == nil {
		return
	}
	isItem := lang.IsItem(lines[0].Text)
	if c.inList && !isItem {
		c.introduction = ""
	}
	c.inList = isItem
	for sentence, number := range sentences(c.Text, lines) {
		text := c.Text[sentence.Start:sentence.End]
		ending := lastMark(text)
		introduces := ending == ':' || ending == '：'
		const longestLabel = 6 // words, as in "The contract must have:"
		isLabel := introduces && len(strings.Fields(text)) <= longestLabel && !strings.ContainsFunc(text, unicode.IsDigit)
		switch {
		case ending == '?' || ending == '？':
			c.previous, c.subject = text, text
		case isLabel || !hasWords(lang.BlankCode(text)):
		case refersBack(text):
			c.add(sentence, number, c.introduction, c.subject, c.previous)
		default:
			c.add(sentence, number, c.introduction)
			c.subject = c.previous
		}
		if introduces {
			c.introduction = text
		} else if !isItem && endsWithStop(text) {
			c.introduction = ""
		}
	}
}

// add makes a claim of a span. Its context is its headings, and those of dependsOn that are set.
func (c *cutter) add(span lang.Span, number int, dependsOn ...string) {
	const longestContext = 200 // characters of each part
	var context []string
	for _, part := range slices.Concat(c.headings, dependsOn) {
		part = fmt.Sprintf("%.*s", longestContext, tidy(part))
		if part != "" && !slices.Contains(context, part) {
			context = append(context, part)
		}
	}
	c.previous = tidy(c.Text[span.Start:span.End])
	c.subject = cmp.Or(c.subject, c.previous)
	c.Claims = append(c.Claims, agent.Claim{Text: c.previous, Context: strings.Join(context, " > "), Line: number, Start: span.Start, End: span.End})
}

// tidy puts text on one line, without the targets of its links.
func tidy(text string) string {
	return strings.Join(strings.Fields(display.Plain(strings.ReplaceAll(text, "\n>", "\n"))), " ")
}

// refersBack reports whether a sentence begins with words that only an earlier one explains, or is too short to stand alone.
func refersBack(sentence string) bool {
	const pointers lang.Words = "it its they their them he his him she her this that these those both such also there former latter" +
		" er sie es dies diese dieser sein seine ihr ihre il elle ils elles ce cet cette cela ella ellos esto este esta su sus"
	const opening, shortest = 6, 4
	words := terms.Folded(sentence)
	return len(words) < shortest || pointers.HasAny(words[:min(len(words), opening)]) ||
		strings.ContainsAny(fmt.Sprintf("%.2s", sentence), "它他她这该其此")
}

func hasWords(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// isPicture recognises a line that only stands for a picture.
func isPicture(text string) bool {
	return strings.HasPrefix(text, "![") && strings.HasSuffix(text, ")") || passage.IsPictureMark(text)
}
