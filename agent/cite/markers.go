package cite

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"docagent/internal/lang"
	"docagent/internal/passage"
)

// A marker is a pair of brackets in an answer that may be a citation.
type marker struct {
	start, end int
	references []reference
}

// isTidy reports whether the marker is only numbers in square brackets, and can stay as it is.
func (m marker) isTidy(reply string) bool {
	return strings.Trim(reply[m.start:m.end], "[]0123456789, -–") == ""
}

func (m marker) cites(number int) bool {
	return slices.ContainsFunc(m.references, func(r reference) bool { return r.path == "" && r.number == number })
}

// A reference names a passage by number or a document by path, and perhaps lines or a page of it.
type reference struct {
	written  string
	number   int
	path     string
	from, to int
	page     int
	form     form
	// picture says that what was seen in those lines is meant, and not their text.
	picture bool
}

// A form says how sure we are that brackets were meant as a citation.
type form int

const (
	// certain is [3], [a.md] or [a.md:4-7].
	certain form = iota
	// ambiguous is a form that a document's own text has too, such as [12:30] or [1-9].
	ambiguous
	// prose is a form such as [note: 5], which is a citation only if it matches a passage.
	prose
)

type markerPatterns struct {
	brackets, ownList, moreMarkers, clauseEnd *regexp.Regexp
	// These read one reference.
	numbered, span, located, more, paged, titled *regexp.Regexp
}

var patterns = sync.OnceValue(func() (p markerPatterns) {
	const lines = `(?:lines? |L)?(\d{1,9})(?: ?[-–—‑] ?L?(\d{1,9}))?`
	p.brackets = regexp.MustCompile(`\[([^\[\]\n]{1,400})\]|【([^【】\n]{1,400})】`)
	p.numbered = regexp.MustCompile(`^(?i:source |passage |\^)?(\d{1,5})(?:([†:]) ?` + lines + `|†.*)?$`)
	p.span = regexp.MustCompile(`^(\d{1,3})[-–](\d{1,3})$`)
	p.located = regexp.MustCompile(`^(?i:source: )?(.+?)(?:[:#†] ?|, ?lines? | lines? )` + lines + `(?: \(page \d+\))?$`)
	p.more = regexp.MustCompile(`^` + lines + `$`)
	p.paged = regexp.MustCompile(`^(.+?)(?:[,:]? \(?(?i:pages? |pp?\. ?)|#page=)(\d{1,6})(?:[-–]\d{1,6})?\)?$`)
	p.titled = regexp.MustCompile(`^(?:(.+?\.\w+:\d+(?:[-–]\d+)?)(?:,| [|(]).*|(.+?\.\w+)(?:#[^#.]+|,? (?i:section |§).+))$`)
	p.ownList = regexp.MustCompile(`(?i)\n[\s#*_]*(?:sources?|references?|citations?)[*_: \t]*(?:\n[-*\s]*[\[【][^\n]*)+\s*$`)
	p.moreMarkers = regexp.MustCompile(`^(?:\[\d+\])+`)
	p.clauseEnd = regexp.MustCompile(`^(?:[.,;:!?](?:\s|$)|\n|$)`)
	return p
})

// findMarkers returns the possible citations in text, in order.
func findMarkers(text string) []marker {
	if !strings.ContainsAny(text, "[【") {
		return nil
	}
	var markers []marker
	previousEnd := -1
	for _, match := range patterns().brackets.FindAllStringSubmatchIndex(lang.BlankCode(text), -1) {
		m := marker{start: match[0], end: match[1]}
		square := match[2] >= 0
		if square {
			m.references = parseReferences(text[match[2]:match[3]], true)
		} else {
			m.references = parseReferences(text[match[4]:match[5]], false)
		}
		if len(m.references) == 0 {
			continue
		}
		bare := m.references[0].path == "" || m.references[0].from == 0 || m.references[0].form != certain
		if square && bare && m.start != previousEnd && isCodeOrLink(text[:m.start], text[m.end:]) {
			continue
		}
		markers, previousEnd = append(markers, m), m.end
	}
	return markers
}

// isCodeOrLink judges square brackets by what stands around them: a subscript,
// a list being assigned, or a link's text. "In Paris[1]." is none of these.
func isCodeOrLink(before, after string) bool {
	lead := strings.TrimRight(before, " ")
	if strings.HasPrefix(after, "(") || strings.HasSuffix(lead, "=") || strings.HasSuffix(lead, `":`) ||
		strings.HasSuffix(before, "]") || strings.HasSuffix(before, `\`) {
		return true
	}
	word := before[len(strings.TrimRightFunc(before, isWordByte)):]
	after = patterns().moreMarkers.ReplaceAllString(after[:min(len(after), 40)], "")
	return word != "" && (len(word) < 3 || strings.Contains(word, "_") || !patterns().clauseEnd.MatchString(after))
}

func isWordByte(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// parseReferences reads what stands between brackets, or returns nil for ordinary text.
func parseReferences(inner string, square bool) []reference {
	var references []reference
	for part := range strings.FieldsFuncSeq(inner, func(r rune) bool { return r == ',' || r == ';' || r == '，' }) {
		var previous reference
		if len(references) > 0 {
			previous = references[len(references)-1]
		}
		more := parseReference(strings.Trim(part, " `"), previous, square)
		if more == nil { // the comma may belong to a file's name
			return parseReference(strings.Trim(inner, " `"), reference{}, square)
		}
		references = append(references, more...)
	}
	return references
}

func parseReference(text string, previous reference, square bool) []reference {
	p, r := patterns(), reference{written: text}
	if lines, isPicture := strings.CutSuffix(text, " "+passage.PictureLabel); isPicture {
		if place := parseReference(lines, reference{}, square); len(place) == 1 {
			place[0].written, place[0].picture = text, true
			return place
		}
	}
	if m := p.more.FindStringSubmatch(text); m != nil && (previous.path != "" || previous.number > 0 && text[0] > '9') {
		if previous.from == 0 && previous.path != "" {
			return nil // [a.md, lines 3-9] is one reference
		}
		r.number, r.path, r.form = previous.number, previous.path, previous.form
		return []reference{r.withLines(m[1], m[2])} // the 7-9 of [a.md:3, 7-9]
	}
	if m := p.numbered.FindStringSubmatch(text); m != nil {
		r.number = number(m[1])
		if square && m[2] == ":" && m[4] == "" {
			r.form = ambiguous
		}
		if len(m[1]) > 3 { // a year, unless a long text has that many passages
			r.form = prose
		}
		return []reference{r.withLines(m[3], m[4])}
	}
	if m := p.span.FindStringSubmatch(text); m != nil {
		var span []reference
		for n := number(m[1]); n <= number(m[2]); n++ {
			span = append(span, reference{written: strconv.Itoa(n), number: n, form: ambiguous})
		}
		return span
	}
	if m := p.located.FindStringSubmatch(text); m != nil {
		r.path = strings.Trim(m[1], "`")
		switch {
		case looksLikeFile(r.path):
		case strings.Contains(text, ": ") && m[3] == "":
			r.form = prose
		default:
			r.form = ambiguous
		}
		return []reference{r.withLines(m[2], m[3])}
	}
	if m := p.paged.FindStringSubmatch(text); m != nil {
		if place := parseReference(m[1], reference{}, square); len(place) == 1 {
			place[0].written, place[0].page = text, number(m[2])
			return place
		}
	}
	if passage.IsURL(text) && !strings.Contains(text, " ") {
		r.path, _, _ = strings.Cut(text, "#")
		r.form = ambiguous
		return []reference{r}
	}
	if m := p.titled.FindStringSubmatch(text); m != nil { // [a.md:3-9 | Refunds] or [a.md#refunds]
		if place := parseReference(m[1]+m[2], reference{}, square); len(place) == 1 {
			place[0].written = text
			return place
		}
	}
	if looksLikeFile(text) {
		r.path = text
		return []reference{r}
	}
	return nil
}

func (r reference) withLines(from, to string) reference {
	if from != "" {
		r.from, r.to = max(number(from), 1), max(number(from), 1)
	}
	if to != "" {
		r.to = number(to)
	}
	return r
}

// number reads digits that a pattern has matched.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func looksLikeFile(name string) bool {
	if name == string(passage.Stdin) {
		return true
	}
	extension := strings.ToLower(path.Ext(name))
	return len(extension) > 1 && len(extension) <= 10 && 'a' <= extension[1] && extension[1] <= 'z' &&
		!strings.Contains(extension, " ") && !strings.Contains(name, "://")
}

// WithoutCitations returns an answer's words alone.
func WithoutCitations(answer string) string {
	for _, m := range slices.Backward(findMarkers(answer)) {
		answer = answer[:m.start] + answer[m.end:]
	}
	return answer
}

// Renumber rewrites the numbers that text cites. One for which to returns 0
// loses its brackets, so that it cannot be taken for another passage's.
func Renumber(text string, to func(number int) int) string {
	var out strings.Builder
	position := 0
	for _, m := range findMarkers(text) {
		if m.references[0].path != "" {
			continue
		}
		out.WriteString(text[position:m.start])
		for _, r := range m.references {
			if number := to(r.number); number > 0 {
				out.WriteString(numberLabel(number))
			} else {
				out.WriteString("(" + r.written + ")")
			}
		}
		position = m.end
	}
	return out.String() + text[position:]
}

// Mentions reports whether text cites the passage of that number.
func Mentions(text string, number int) bool {
	return slices.ContainsFunc(findMarkers(text), func(m marker) bool { return m.cites(number) })
}
