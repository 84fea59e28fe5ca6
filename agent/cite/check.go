package cite

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"docagent/internal/lang"
	"docagent/internal/passage"
)

// An Answer is a model's reply, checked.
type Answer struct {
	// Text has its citations in one form, and the invented ones marked.
	Text string
	// ByPath is Text for a later turn: it cites by path and lines.
	ByPath    string
	Citations []Citation
	// Evidence holds the lines of the verified citations.
	Evidence []passage.Passage
	// Invented lists the citations that match nothing shown, as they were written.
	Invented []string
	// Claims are the figures, dates and quotations of Text, in order.
	Claims []Claim
	// Unsupported lists the words of those that nothing supports, each once.
	Unsupported []string
	// NotFound says that the documents lack the answer.
	NotFound bool
}

// NotFoundPrefix is how a model says that the documents lack the answer.
const NotFoundPrefix = "NOT FOUND:"

// CutNotFound takes [NotFoundPrefix] off a reply, and reports whether it was there.
func CutNotFound(reply string) (rest string, notFound bool) {
	rest, notFound = strings.CutPrefix(strings.TrimLeft(reply, "*_# "), strings.TrimSuffix(NotFoundPrefix, ":"))
	if !notFound {
		return reply, false
	}
	rest = strings.TrimLeft(rest, ":：.")
	if reply[0] == '*' || reply[0] == '_' { // the emphasis closes here
		rest = strings.TrimLeft(rest, "*_:")
	}
	return strings.TrimSpace(rest), true
}

// Check looks up every citation, figure, date and quotation in a reply.
func (s *Shown) Check(reply string) Answer {
	reply, notFound := CutNotFound(reply)
	if notFound && reply == "" {
		reply = "The documents do not say."
	}
	reply = s.withCopiedBracketsAsCode(reply)
	a := s.auditReply(reply, notFound)
	claims := a.results()
	answer := s.checkCitations(applyEdits(reply, a.edits, claims), claims...)
	answer.NotFound = notFound
	answer.listUnsupported()
	s.wordReasons(answer.Claims)
	return answer
}

func (s *Shown) wordReasons(claims []Claim) {
	for i, c := range claims {
		claims[i].reasonByPath = s.checkCitations(c.Reason).ByPath
	}
}

func (a *Answer) listUnsupported() {
	listed := map[string]bool{}
	for _, c := range a.Claims {
		text := a.Text[c.Start:c.End]
		if c.Verdict == Unsupported && !listed[text] {
			a.Unsupported, listed[text] = append(a.Unsupported, text), true
		}
	}
}

// checkCitations writes a reply's citations in one form, and moves its claims along with the text.
func (s *Shown) checkCitations(reply string, claims ...Claim) Answer {
	answer := Answer{Claims: claims}
	markers := findMarkers(reply)
	end := s.beforeOwnList(reply, markers)

	var byNumber, byPath []edit
	for _, m := range markers {
		cited, isCitation := s.resolve(m, reply[m.start:m.end])
		if !isCitation {
			continue
		}
		labels, places := answer.add(cited)
		if m.end > end {
			continue
		}
		if m.isTidy(reply) && !strings.Contains(labels, UnverifiedPrefix) {
			labels = reply[m.start:m.end]
		}
		if reply[m.start] != '[' && isWordByte(runeBefore(reply, m.start)) { // or it would read as a subscript
			labels, places = " "+labels, " "+places
		}
		span := lang.Span{Start: m.start, End: m.end}
		byNumber, byPath = append(byNumber, edit{span, labels}), append(byPath, edit{span, places})
	}
	answer.Text = applyEdits(reply[:end], byNumber, claims)
	answer.ByPath = cmp.Or(applyEdits(reply[:end], byPath, nil), answer.Text)
	return answer
}

// UnverifiedPrefix opens the brackets of a citation that matches nothing shown.
const UnverifiedPrefix = "[unverified: "

// A resolved reference has the lines that it points to, if they were shown.
type resolved struct {
	reference
	lines passage.Passage
	shown bool
	// mention keeps a place that we cannot check, such as a file that a piped
	// diff names, as plain words before the citation of the text that names it.
	mention string
}

// add takes in one marker's references, and returns them written by number and by path.
func (a *Answer) add(cited []resolved) (labels, places string) {
	for _, c := range cited {
		citation := Of(c.number, c.lines)
		citation.Verified = c.shown
		label := c.mention + citation.label()
		if !c.shown {
			label = UnverifiedPrefix + c.written + "]"
		} else if citation.Source != passage.ToolOutput {
			places += citation.byPath()
		}
		if !strings.HasSuffix(labels, label) {
			labels += label
		}
		if slices.ContainsFunc(a.Citations, citation.equals) {
			continue
		}
		a.Citations = append(a.Citations, citation)
		if c.shown {
			a.Evidence = append(a.Evidence, c.lines)
		} else {
			a.Invented = append(a.Invented, "["+c.written+"]")
		}
	}
	return labels, places
}

// resolve looks up a marker's references. It reports false for brackets that
// turn out to be ordinary text.
func (s *Shown) resolve(m marker, written string) (cited []resolved, isCitation bool) {
	for _, r := range m.references {
		c := resolved{reference: r}
		c.lines, c.shown = s.lookUp(r)
		if !c.shown && r.path != "" && r.form == certain && s.documentAt(r.path, false) == nil {
			if number, p, ok := s.mentioning(r.path); ok {
				c.number, c.lines, c.shown, c.mention = number, p, true, "("+r.written+") "
			}
		}
		cited = append(cited, c)
	}
	isInvented := func(c resolved) bool { return !c.shown && !s.isExcused(c.reference, written) }
	allShown := !slices.ContainsFunc(cited, func(c resolved) bool { return !c.shown })
	return cited, allShown || slices.ContainsFunc(cited, isInvented) && !s.isListOfValues(m)
}

// isExcused reports whether a reference that points at nothing is still no invention.
func (s *Shown) isExcused(r reference, brackets string) bool {
	switch {
	case r.path != "" && r.from > 0 && len(s.documentAt(r.path, false)) > 0: // the right document, the wrong lines
		return false
	case r.form == prose, s.holds(brackets): // a document may have footnote marks of its own
		return true
	case r.form == ambiguous && s.holds(strings.Trim(brackets, "[]")):
		return true
	case r.path != "":
		return slices.ContainsFunc(s.hosted, func(output string) bool { return namesPath(output, r.path) })
	case len(s.hosted) > 0 && strings.Contains(r.written, "†"): // gpt-oss numbers hosted results in its own way
		return true
	default:
		label := "[" + strconv.Itoa(r.number) + "] "
		return 0 < r.number && r.number <= len(s.hosted) || slices.ContainsFunc(s.hosted, func(output string) bool { return strings.Contains(output, label) })
	}
}

// isListOfValues recognises [0, 1], and lists such as [80, 443] whose numbers
// come from the documents and are far beyond those of the passages.
func (s *Shown) isListOfValues(m marker) bool {
	const farBeyond = 20
	if len(m.references) < 2 || slices.ContainsFunc(m.references, func(r reference) bool { return r.path != "" || r.from > 0 }) {
		return false
	}
	return m.references[0].number == 0 || !slices.ContainsFunc(m.references, func(r reference) bool {
		return r.number <= len(s.numbered)+farBeyond || !s.holds(r.written)
	})
}

// beforeOwnList returns where the reply ends without a closing list of our
// sources that the model wrote, since we add that ourselves. Any other list stays.
func (s *Shown) beforeOwnList(reply string, markers []marker) int {
	if len(markers) == 0 {
		return len(reply)
	}
	list := patterns().ownList.FindStringIndex(reply)
	if list == nil || markers[len(markers)-1].start < list[0] {
		return len(reply)
	}
	for _, m := range markers {
		if m.start < list[0] {
			continue
		}
		rest, _, _ := strings.Cut(reply[m.end:], "\n")
		for _, r := range m.references {
			if lines, shown := s.lookUp(r); !shown || strings.TrimSpace(rest) != "" && !strings.Contains(rest, path.Base(lines.Path)) {
				return len(reply)
			}
		}
	}
	return list[0]
}
