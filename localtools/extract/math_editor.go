package extract

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// Before 2007, Word kept each equation as an object of Equation Editor 3, in a
// format called MTEF: a tree of lines, characters and templates with slots.

// unreadEquation stands for one in a form that is not known, such as MathType's.
const unreadEquation = " [equation, not read] "

// objectEquation returns the text of the object in a folder, or "" if it is no equation.
func objectEquation(file *compound, folder string) string {
	const version, headerSize = 3, 5
	stored, _ := file.read(path.Join(folder, "Equation Native")) // a damaged object is no reason to refuse the text
	if stored == nil {
		return ""
	}
	stored = stored.from(stored.u16(0))
	in := editorEquation{rest: stored.from(headerSize)}
	if text := joinTerms(in.list(0).lines).text; stored.u8(0) == version && !in.failed {
		return text
	}
	return unreadEquation
}

type editorEquation struct {
	rest   record
	failed bool
}

// editorParts are the records of a list. Those that are lines fill a template's
// slots, and the characters beside them are its brackets or its operator.
type editorParts struct{ terms, lines, signs []term }

func (in *editorEquation) take(n int) record {
	taken := in.rest.slice(0, n)
	in.rest, in.failed = in.rest.from(n), in.failed || len(taken) < n
	return taken
}

// list reads records up to the one that ends them.
func (in *editorEquation) list(depth int) (parts editorParts) {
	const (
		end, line, character, template, pile, matrix, accent, ruler, font, size = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
		isEmpty, hasAccents, hasSpacing, isNudged                               = 0x10, 0x20, 0x40, 0x80
		deepest                                                                 = 64
	)
	for in.failed = in.failed || depth > deepest; !in.failed && len(in.rest) > 0; {
		tag := in.take(1).u8(0)
		if tag&isNudged != 0 && in.take(2).u16(0) == 0x8080 {
			in.take(4)
		}
		switch tag & 15 {
		case end:
			return parts
		case line:
			if tag&hasSpacing != 0 {
				in.take(2)
			}
			var terms []term
			if tag&isEmpty == 0 {
				terms = in.list(depth + 1).terms
			}
			whole := joinTerms(terms)
			parts.lines, parts.terms = append(parts.lines, whole), append(parts.terms, whole)
		case character:
			next := term{text: editorCharacter(rune(in.take(3).u16(1)))}
			if tag&hasAccents != 0 {
				for _, mark := range in.list(depth + 1).terms {
					next.text += mark.text
				}
			}
			parts.signs, parts.terms = append(parts.signs, next), appendCharacter(parts.terms, next)
		case accent:
			parts.terms = append(parts.terms, term{text: editorAccent(in.take(1).u8(0))})
		case template:
			parts.terms = in.applyTemplate(parts.terms, in.take(3).u8(0), in.list(depth+1))
		case pile:
			in.take(2)
			rows := term{text: joinSlots(in.list(depth+1).lines, 1)}
			parts.lines, parts.terms = append(parts.lines, rows), append(parts.terms, rows)
		case matrix:
			header := in.take(5)
			rows, columns := header.u8(3), header.u8(4)
			in.take((rows+4)/4 + (columns+4)/4) // the lines between them
			parts.terms = append(parts.terms, term{text: joinSlots(in.list(depth+1).lines, max(columns, 1))})
		case ruler:
			in.take(3 * in.take(1).u8(0))
		case font:
			in.take(3 + strings.IndexByte(string(in.rest.slice(2, 256)), 0))
		case size:
			if form := in.take(2).u8(0); form == 100 || form == 101 {
				in.take(102 - form)
			}
		}
	}
	return parts
}

// appendCharacter keeps the digits of a number in one term, as a power applies to them all.
func appendCharacter(terms []term, next term) []term {
	const longestNumber = 100
	if last := len(terms) - 1; last >= 0 && len(terms[last].text) < longestNumber && strings.Trim(terms[last].text+next.text, "0123456789.") == "" {
		terms[last].text += next.text
		return terms
	}
	return append(terms, next)
}

func editorCharacter(code rune) string {
	switch code >> 8 {
	case 0xeb, 0xef: // spaces of several widths
		return " "
	case 0xf0:
		return string(greekSymbols.character(code))
	}
	return string(code)
}

func editorAccent(kind int) string {
	const marks = " 2=\u0307 3=\u0308 5=′ 6=″ 8=\u0303 9=\u0302 10=\u0338 11=\u20d7 17=\u0304 18=‴ "
	return lookUp(marks, strconv.Itoa(kind))
}

func joinSlots(slots []term, columns int) string {
	var text strings.Builder
	for i, slot := range slots {
		if i > 0 && i%columns == 0 {
			text.WriteString("; ")
		} else if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(slot.text)
	}
	return text.String()
}

// applyTemplate adds a filled template to the terms of a line.
func (in *editorEquation) applyTemplate(before []term, selector int, parts editorParts) []term {
	const (
		lastBracket, radical, stacked, script, underline, overline = 12, 13, 14, 15, 16, 17
		firstOperator, lastOperator, limit, slashed                = 21, 38, 39, 41
	)
	slots := slices.Concat(parts.lines, make([]term, 3))
	first, second, third := slots[0].text, slots[1].text, slots[2].text
	signs := slices.Concat(parts.signs, make([]term, 2))
	var next term
	switch {
	case selector <= lastBracket && len(parts.signs) == 1 && strings.ContainsAny(signs[0].text, ")]}⟩〉"):
		next.text = first + signs[0].text
	case selector <= lastBracket:
		next.text = signs[0].text + first + signs[1].text
	case selector == radical:
		next = root(second, first)
	case selector == stacked, selector == slashed:
		next = fraction(first, second)
	case selector == script: // it follows its base
		next = scripts("", first, second)
		if last := len(before) - 1; last >= 0 {
			base := before[last].text
			if before[last].loose {
				base = operand(base)
			}
			next.text, before = base+next.text, before[:last]
		}
	case selector == underline:
		next.text = first
	case selector == overline:
		next = accented(first, "¯")
	case selector >= firstOperator && selector <= lastOperator && len(parts.signs) > 0:
		next.text = scripts(joinTerms(parts.signs).text, second, third).text + " " + first
	case selector == limit:
		next = scripts(first, second, third)
	default:
		in.failed = true
	}
	return append(before, next)
}
