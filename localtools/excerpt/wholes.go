package excerpt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"docagent/internal/lang"
)

const (
	// mostEntries is the length up to which a whole goes as one.
	mostEntries = 50
	// shortWholeBytes is the size up to which it does outside the best hit.
	shortWholeBytes = 1400
)

// A whole is a list, a table or a procedure, with its lead-in.
type whole struct {
	units []*unit
	// leadIn are the first of those, which may give a table's subject and its units of measure.
	leadIn []*unit
	// entries are the first units of its items, rows or steps, and noun says which.
	entries []*unit
	noun    string
	bytes   int
	// isOpen says that it may go on in text that was not read.
	isOpen bool
	// isCut says that it is too long, so that its entries are chosen one by one.
	isCut bool
}

const items, rows, steps = "items", "rows", "steps"

func (d document) findWholes() {
	for _, find := range []func(*unit) *whole{tableAt, listAt, definitionsAt, procedureAt} {
		var taken *whole
		for _, p := range d {
			for _, u := range p.units {
				if taken != nil && slices.Contains(u.wholes, taken) {
					continue
				}
				if w := find(u); w != nil && len(w.entries) > 0 {
					taken = w
					w.register()
				}
			}
		}
	}
}

// register adds the lead-in, and tells each unit of w.
func (w *whole) register() {
	first, last := w.units[0], w.units[len(w.units)-1]
	w.isOpen = first.previous == nil && first.kind != head && first.piece.StartLine > 1 && (first.kind != title || w.noun == steps) ||
		last.next == nil && !last.piece.endsDocument()
	if w.noun != steps {
		w.leadIn = leadIn(first)
		w.units = slices.Concat(w.leadIn, w.units)
	}
	isInBest := false
	for _, u := range w.units {
		u.wholes, w.bytes, isInBest = append(u.wholes, w), w.bytes+len(u.text), isInBest || u.piece.isBest
	}
	w.isCut = len(w.entries) > mostEntries || w.bytes > shortWholeBytes && (!isInBest || w.isOpen)
}

// extend adds the units up to last.
func (w *whole) extend(last *unit) {
	for u := w.units[len(w.units)-1]; u != last; {
		u = u.next
		w.units = append(w.units, u)
	}
}

// leadIn returns the units from the one that announces a list or a table, or else its label, down to first.
func leadIn(first *unit) (units []*unit) {
	const reach = 4
	kept := 0
	for u := first.previous; u != nil && len(units) < reach && (u.kind == prose || u.kind == title); u = u.previous {
		isJustAbove := len(units) == kept
		units = append(units, u)
		switch {
		case u.kind == title: // a table's own title may pass for a heading
			if first.kind == item {
				return reversed(units[:kept])
			}
		case u.announces(first.kind) || u.introduces() && isJustAbove && u.below() != nil:
			return reversed(units)
		case u.isLabel() && isJustAbove:
			kept++
		}
	}
	return reversed(units[:kept])
}

func reversed(units []*unit) []*unit {
	slices.Reverse(units)
	return units
}

// announces recognises a sentence such as "The following table shows the fees."
func (u *unit) announces(what kind) bool {
	const pointers lang.Words = "following follows below folgende folgenden nachstehende siguiente siguientes suivant suivante suivants"
	const tables lang.Words = "table tables tabelle tabla tableau"
	words := u.words()
	return pointers.HasAny(words) && (what != item && tables.HasAny(words) || u.below() != nil && (u.below().kind != prose || u.below().isLabel() || u.below().beginsWithTerm()))
}

func tableAt(first *unit) *whole {
	if first.kind != head && first.kind != row {
		return nil
	}
	lastLine := func(u *unit) string { return u.text[strings.LastIndexByte(u.text, '\n')+1:] }
	w := &whole{units: []*unit{first}, noun: rows}
	for u := first; u != nil; u = u.below() {
		// The column names may stand again at the top of a page.
		if u.kind != row && u != first && (u.kind != head || u.piece == u.previous.piece || lastLine(u) != lastLine(first)) {
			break
		}
		w.extend(u)
		if u.kind == row && strings.Trim(u.text, "|-: ") != "" {
			w.entries = append(w.entries, u)
		}
	}
	return w
}

func listAt(first *unit) *whole {
	const longestAside = 8 // of the units between two items
	if first.kind != item {
		return nil
	}
	w := &whole{units: []*unit{first}, entries: []*unit{first}, noun: items}
	_, latest := lang.ItemMarker(strings.TrimSpace(first.text))
	aside, isAttached := 0, true
	for u := first.below(); u != nil && aside < longestAside; u = u.below() {
		_, number := lang.ItemMarker(strings.TrimSpace(u.text))
		isAttached = isAttached && !u.afterBlank && u.isText()
		switch {
		case u.kind == item && !u.continues:
			goesOn := aside == 0 || number > 1 && number == latest+1 || isAttached && !u.previous.introduces() && !u.previous.isLabel()
			if !goesOn && u.indent <= first.indent {
				return w
			}
			w.entries = append(w.entries, u)
			if u.indent <= first.indent {
				latest = number
			}
		case u.indent > 1 && u.indent > first.indent, aside == 0 && (u.continues || !u.isText() && u.previous.introduces()):
		default:
			aside++
			continue
		}
		w.extend(u)
		aside, isAttached = 0, true
	}
	return w
}

// definitionsAt finds a list without markers, whose paragraphs each begin with a term.
func definitionsAt(first *unit) *whole {
	const fewest = 3
	if !first.beginsWithTerm() {
		return nil
	}
	w := &whole{units: []*unit{first}, noun: items}
	for u := first; u != nil && (u.continues || u.indent > first.indent || u.beginsWithTerm() || u.previous.isLabel() && u.previous.beginsWithTerm()); u = u.below() {
		w.extend(u)
		if u.beginsWithTerm() {
			w.entries = append(w.entries, u)
		}
	}
	if len(w.entries) < fewest {
		return nil
	}
	return w
}

// beginsWithTerm is true of "Timeout: how long to wait", and of a term in bold or as code above its description.
func (u *unit) beginsWithTerm() bool {
	const longestTerm = 40
	if u.kind != prose || u.continues || lang.IsReply(u.text) {
		return false
	}
	line, _, _ := strings.Cut(strings.TrimSpace(u.text), "\n")
	for _, separator := range []string{": ", ":** ", " – ", " — "} {
		if term, _, ok := strings.Cut(line, separator); ok && len(term) <= longestTerm {
			return true
		}
	}
	line = strings.TrimSpace(line)
	return len(line) <= 2*longestTerm && strings.Trim(line, "*`") != line && line[0] == line[len(line)-1]
}

// procedureAt finds sections that are steps, and the passage that leads to them.
func procedureAt(first *unit) *whole {
	start := first.piece
	level := slices.IndexFunc(start.titles, lang.IsStep)
	if level < 0 || first != start.units[0] {
		return nil
	}
	w, above := &whole{noun: steps}, start.titles[:level]
	if start.before != nil && slices.Equal(start.before.titles, above) {
		w.units = slices.DeleteFunc(slices.Clone(start.before.units), func(u *unit) bool { return u.kind == title })
	}
	for p := start; p != nil && p.isUnder(above) && slices.IndexFunc(p.titles, lang.IsStep) == level; p = p.after {
		w.units = append(w.units, p.units...)
		if p == start || p.titles[level] != p.before.titles[level] {
			w.entries = append(w.entries, p.units[0])
		}
	}
	return w
}

func (u *unit) isInWhole() bool {
	return slices.ContainsFunc(u.wholes, func(w *whole) bool { return !w.isCut })
}

// isInCutList is true in a list or a table that is too long. A step of a long procedure is a section like any other.
func (u *unit) isInCutList() bool {
	return slices.ContainsFunc(u.wholes, func(w *whole) bool { return w.isCut && w.noun != steps && (u.kind != prose || u.isAmong(w.entries)) })
}

func (u *unit) isAmong(units []*unit) bool { return slices.Contains(units, u) }

// cutLargestWhole gives up on showing all of one whole of a pick, and reports whether there was one.
func cutLargestWhole(pick []*unit) bool {
	var wholes []*whole
	for _, u := range pick {
		wholes = append(wholes, u.wholes...)
	}
	wholes = slices.DeleteFunc(wholes, func(w *whole) bool { return w.isCut })
	if len(wholes) > 0 {
		slices.MaxFunc(wholes, func(a, b *whole) int { return cmp.Compare(a.bytes, b.bytes) }).isCut = true
	}
	return len(wholes) > 0
}

// shortfall says how much of w is shown, and after which unit, unless that is all or nothing.
func (w *whole) shortfall(isShown map[*unit]bool) (note string, after *unit) {
	shown, entry, counted := 0, -1, -1
	for _, u := range w.units {
		if entry+1 < len(w.entries) && u == w.entries[entry+1] {
			entry++
		}
		if !isShown[u] {
			continue
		}
		after = u
		if entry > counted && u.kind != head {
			shown, counted = shown+1, entry
		}
	}
	total := fmt.Sprint(len(w.entries))
	if w.isOpen {
		total += " or more"
	}
	switch {
	case after == nil || shown == len(w.entries) || w.isOpen && shown == 0:
		return "", nil
	case shown == 0:
		return fmt.Sprintf("%s %s follow, not shown", total, w.noun), after
	}
	return fmt.Sprintf("only %d of %s %s shown", shown, total, w.noun), after
}

func (u *unit) words() []string {
	return strings.FieldsFunc(strings.ToLower(u.text), func(r rune) bool { return !unicode.IsLetter(r) })
}
