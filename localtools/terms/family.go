package terms

import "docagent/internal/lang"

// FamilyLetters is how much of a word is likely to survive a change of its
// ending, in the languages that the English stemmer knows nothing of.
const FamilyLetters = 5

// Family gives what the forms of a word have in common: its first letters.
// A short word, a number or a code is a family of its own.
func Family(term string) string {
	family, _ := CutFamily(term)
	return family
}

// CutFamily is [Family], and also reports whether longer terms can be of that family.
func CutFamily(term string) (family string, open bool) {
	if len(term) < FamilyLetters || hasDigit(term) {
		return term, false
	}
	letters := 0
	for i := range term {
		letters++
		if letters > FamilyLetters {
			return term[:i], true
		}
	}
	return term, letters == FamilyLetters
}

func hasDigit(term string) bool {
	return skip(term, 0, func(c byte) bool { return !lang.IsDigit(c) }) < len(term)
}

// Weights says how rare each family of a question's keywords is.
type Weights map[string]float64

// Finder returns a function that lists the keys of w that a text has, in order
// and with repeats. It is not safe for concurrent use.
func (w Weights) Finder() func(text string) []string {
	analyzer := NewAnalyzer()
	for family := range w {
		analyzer.Seek(family)
	}
	return func(text string) (found []string) {
		for token := range analyzer.Tokens(text) {
			if family := Family(token.Term); w[family] > 0 {
				found = append(found, family)
			}
		}
		return found
	}
}
