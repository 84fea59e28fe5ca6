package index

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// An instruction about the form of the answer has one of orderWords, and
// little besides formWords. Anything else may be what is asked about.
const (
	orderWords = " answer answers answering respond reply round rounded rounding format formatted write give return express state" +
		" list enumerate output provide present represent show explain cite quote keep be use" +
		" antworte antworten runde responde redondea reponds repondez arrondis "
	formWords = " please only just all them each using like shall must need final result response source sources term terms unit units" +
		" decimal decimals place places digit digits significant figures nearest whole integer int float number numbers string value" +
		" percent percentage thousand thousands million millions billion billions usd eur dollars euros date yyyy mm dd" +
		" one two three four five ten single few word words sentence sentences line lines paragraph bullet bullets point points table json csv" +
		" markdown yes brief briefly short concise concisely plain simple detail step reasoning work order ascending descending" +
		" alphabetical english german french spanish kurz auf deutsch mit einem satz en una frase une phrase espanol francais "
	questionWords    = " what which who whom whose when where why how is are was were do does did can could should will would has have "
	formWordShare    = 0.75
	mostSubjectWords = 3
)

// withoutInstructions drops what a question says about the form of its answer,
// as in "Round to two decimal places". A question that is nothing else stays.
func withoutInstructions(text string) string {
	var kept strings.Builder
	asked := false
	for sentence := range pieces(text, ".?!:;\n") {
		var clauses []string
		dropped := false
		for clause := range pieces(sentence, ",(") {
			words := plainWords(clause)
			if dropped && isExample(words) {
				break
			}
			// After a mere subject, as in "Python: round to two decimals", an order is the question itself.
			if dropped = isInstruction(words) && (asked || kept.Len()+len(clauses) == 0 || slices.Contains(words, "answer")); !dropped {
				clauses = append(clauses, clause)
				asked = asked || strings.Contains(clause, "?") || len(words) > mostSubjectWords || slices.ContainsFunc(words, beginsQuestion)
			}
		}
		kept.WriteString(strings.Join(clauses, ""))
	}
	if !slices.ContainsFunc(plainWords(kept.String()), func(word string) bool { return !isListed(stopWords, word) }) {
		return text
	}
	return kept.String()
}

func isInstruction(words []string) bool {
	if len(words) < 2 || isListed(questionWords, words[0]) ||
		!hasListed(orderWords, words[:min(len(words), 3)]) {
		return false
	}
	form, telling := 0, 0
	for _, word := range words {
		switch {
		case isListed(orderWords, word) || isListed(formWords, word):
			form, telling = form+1, telling+1
		case !isListed(stopWords, word) && (len(word) > 2 || !isDigit(word[0])):
			telling++
		}
	}
	return float64(form) >= formWordShare*float64(telling)
}

func isExample(words []string) bool {
	for _, opening := range []string{"for example ", "e g ", "eg ", "like ", "such as "} {
		if strings.HasPrefix(strings.Join(words, " ")+" ", opening) {
			return true
		}
	}
	return false
}

// pieces cuts text after each of the marks. A full stop or a colon counts only
// before a space, and not after an initial, so that 3.2, a.pdf and e.g. stay whole.
func pieces(text, marks string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i, r := range text {
			if !strings.ContainsRune(marks, r) {
				continue
			}
			end := i + len(string(r))
			if (r == '.' || r == ':') && (!strings.HasPrefix(text[end:], " ") || i >= 2 && text[i-2] == '.') {
				continue
			}
			if !yield(text[start:end]) {
				return
			}
			start = end
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

// plainWords gives the words of text folded, but with their endings.
func plainWords(text string) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return kindOf(r) == separator }) {
		if word = fold(word); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// isListed takes a list that has a space on both sides of each word.
func isListed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func hasListed(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return isListed(list, word) })
}

func isCapitalized(word string) bool {
	for _, r := range word {
		return unicode.IsUpper(r)
	}
	return false
}
