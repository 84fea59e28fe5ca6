package cite

import (
	"strings"
	"unicode"

	"docagent/internal/lang"
)

// What stands in the place of citations and of code in the text that claims are read from.
const (
	citationBlank = "\x00"
	codeBlank     = "\x01"
)

// proseOf blanks out what holds no claims, and keeps every offset.
func proseOf(reply string, citations []marker) string {
	prose := []byte(reply)
	blank := func(start, end int, with string) { copy(prose[start:end], strings.Repeat(with, end-start)) }
	for _, span := range lang.Code(reply) {
		code := strings.TrimRight(reply[span.Start:span.End], "\n")
		blank(span.Start, span.Start+len(code), codeBlank)
		for _, kept := range claimsInCode(code) {
			copy(prose[span.Start+kept.Start:], strings.ReplaceAll(code[kept.Start:kept.End], "`", " "))
		}
	}
	for _, m := range citations {
		blank(m.start, m.end, citationBlank)
	}
	for start := 0; ; {
		i := strings.Index(reply[start:], "://")
		if i < 0 {
			return string(prose)
		}
		start += i
		length := strings.IndexAny(reply[start:], " \n)>")
		if length < 0 {
			length = len(reply) - start
		}
		blank(start, start+length, codeBlank)
		start += length
	}
}

// claimsInCode returns the parts of some code that are claims all the same: all of
// it if it has no words, and otherwise its amounts of money and, unless it is a
// line of a listing, its figures with a unit. The 10 of `head -n 10` is the model's own.
func claimsInCode(code string) (kept []lang.Span) {
	rest := []byte(code)
	for _, d := range lang.FindDates(code) {
		clear(rest[d.Start:d.End])
	}
	for _, f := range findFigures(code).figures {
		if f.supportOnly || f.digits == "" {
			continue
		}
		clear(rest[f.start:f.end])
		isMoney := f.currency != "" && len(f.digits) > 1 // and not a shell's $1
		if isMoney || code[0] == '`' && (f.unit.Dimension != "" || f.scales != nil) {
			kept = append(kept, lang.Span{Start: f.start, End: f.end})
		}
	}
	if !strings.ContainsFunc(string(rest), unicode.IsLetter) && !strings.ContainsAny(code, `"[{`) {
		return []lang.Span{{End: len(code)}}
	}
	return kept
}

// isClaim reports whether a figure in an answer says something about the documents.
func isClaim(prose string, f figure) bool {
	before, after := lineBefore(prose, f.start), lineAfter(prose, f.end)
	lead := strings.TrimRight(before, "0123456789-–")
	word, _ := wordBefore(lead, len(lead))
	short := f.isBare() && f.digits != "" && f.end-f.start <= 2
	switch {
	case f.supportOnly, f.digits == "1" && f.isPart && strings.HasSuffix(before, ":"): // as in 0.95:1
		return false
	case short && strings.Trim(before, " \t#*->") == "" && (strings.HasPrefix(after, ". ") || strings.HasPrefix(after, ".**")):
		return !strings.ContainsFunc(after, unicode.IsLetter) // the number of a list's item
	case short && len(f.digits) == 1 && strings.HasPrefix(after, ") ") && (strings.HasSuffix(before, "(") || !strings.Contains(before, "(")):
		return false
	case f.isBare() && lang.Words("step line lines passage passages option zeile línea").Has(word):
		return false
	case f.isBare() && f.digits == "": // "the two plans" counts what the answer itself names
		return !lang.Words("the these those all both its their").Has(word)
	default:
		return true
	}
}

// isDeclaredOwn reports whether the words after a figure say that it is the model's own.
func isDeclaredOwn(after string) bool {
	const reach = 60
	after = strings.ToLower(after[:min(len(after), reach)])
	before, rest, _ := strings.Cut(after, "my ")
	return (strings.HasSuffix(before, "(") || strings.HasSuffix(before, "[")) && !strings.ContainsAny(before, "0123456789") &&
		(strings.HasPrefix(rest, "count") || strings.HasPrefix(rest, "estimate"))
}

// countsOwnList reports whether a figure is the number of things that the answer goes on to list.
func (a *audit) countsOwnList(f figure) bool {
	const longestList = 8 << 10
	if !f.isBare() || !f.isCommon() {
		return false
	}
	after := a.prose[f.end:min(len(a.prose), f.end+longestList)]
	items := 0
	for line := range strings.Lines(after) {
		if marker, _ := lang.ItemMarker(line); marker != "" { // one that is indented is part of another
			items++
		}
	}
	_, end := a.sentences.around(f.start)
	rest := after[:min(max(end-f.end, 0), len(after))]
	i := strings.IndexAny(rest, ":(—")
	if items > 0 || i < 0 {
		return items > 1 && f.is(float64(items), false)
	}
	list := strings.NewReplacer(", and ", ",", ", or ", ",", "; and ", ",", ";", ",").Replace(rest[i:])
	commas := strings.Count(list, ",")
	return f.is(float64(commas+1), false) && commas > 0 || f.is(float64(commas+2), false) && strings.Contains(list, " and ")
}
