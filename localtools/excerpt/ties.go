package excerpt

import (
	"slices"
	"strings"
	"unicode"
)

// exceptionWords mark a sentence that limits what was said before it.
const exceptionWords = " however except exception exceptions excluding excluded exempt unless notwithstanding nevertheless" +
	" jedoch außer ausnahme ausgenommen sofern allerdings" + // German
	" excepto salvo excepción embargo obstante exceto porém tranne tuttavia eccetto" + // Spanish, Portuguese, Italian
	" sauf toutefois cependant néanmoins behalve tenzij echter кроме однако " // French, Dutch, Russian

// dependentStarts begin a sentence that goes on from the one before it.
const dependentStarts = " but only otherwise note important warning caution instead this that these those such if for" +
	" aber nur dies diese pero solo esto esta mais seul cela "

// A tie says how a unit bears on what stands before it.
type tie int

const (
	loose tie = iota
	// dependent units belong with the one just before them.
	dependent
	// An exception may limit anything before it in its hit.
	exception
)

func tieOf(text string) tie {
	text = strings.ToLower(text)
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	phrases := []string{"not apply", "n't apply", "gilt nicht", "no se aplica", "但", "除非", "除外", "ただし"}
	switch {
	case slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) }),
		slices.ContainsFunc(words, func(word string) bool {
			return len(word) > 3 && strings.Contains(exceptionWords, " "+word+" ")
		}):
		return exception
	case len(words) > 0 && strings.Contains(dependentStarts, " "+words[0]+" "):
		return dependent
	}
	return loose
}

// leadOf returns the place of the unit that introduces the i-th, or -1: the
// start of its item, the line above its list, or the label above its rows.
func (h *hit) leadOf(i int) int {
	u := h.units[i]
	for j := i - 1; j >= 0; j-- {
		above := h.units[j]
		switch {
		case u.continues && u.kind == item:
			if !above.continues {
				return j
			}
		case u.kind == row:
			if above.kind != row || h.introduces(j) {
				return j
			}
		case u.kind == item || u.indent > 0:
			if above.kind == item && above.indent < u.indent && !above.continues {
				return j
			}
			if above.kind != item && above.indent == 0 {
				if h.introduces(j) {
					return j
				}
				return -1
			}
		case h.introduces(j) || u.kind == code:
			return j
		default:
			return -1
		}
	}
	return -1
}

// introduces reports whether a unit is incomplete without what follows it.
func (h *hit) introduces(i int) bool {
	text := strings.TrimSpace(h.units[i].text)
	isLabel := h.units[i].kind == prose && strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**")
	return isLabel || strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// companions returns the places of the units without which the i-th could mislead.
func (h *hit) companions(i int) (places []int) {
	u := h.units[i]
	if u.lead >= 0 && h.units[u.lead].kind != head { // column names come with any row
		places = append(places, u.lead)
	}
	if i > 0 && u.tie != loose && u.continues {
		places = append(places, i-1)
	}
	for j := i + 1; j < len(h.units); j++ {
		later := h.units[j]
		isRemark := later.kind == prose && later.indent > u.indent && u.kind == item
		if later.tie == exception && later.kind != row || j == i+1 && (later.tie == dependent && later.kind != row || isRemark) {
			places = append(places, j)
		}
	}
	return places
}

// needed returns the i-th unit's place, and those of all that must be shown with it.
func (h *hit) needed(i int) []int {
	places := []int{i}
	if h.introduces(i) { // it is chosen for what it introduces
		for j := i + 1; j < len(h.units); j++ {
			if h.units[j].lead == i {
				places = append(places, j)
			}
		}
	}
	for next := 0; next < len(places); next++ {
		for _, j := range h.companions(places[next]) {
			if !slices.Contains(places, j) {
				places = append(places, j)
			}
		}
	}
	return places
}
