package index

import (
	"database/sql"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxBearers is the most documents that one word of their paths can name.
	maxBearers = 500
	// leastNamedPassages leaves short documents to the ranking, for which the path is a large part of them.
	leastNamedPassages = 40
	// largeBytes is the least size of a file that is likely to have so many.
	largeBytes = 16 << 10
)

// nameConcentration is the share of a word's passages that must lie in the
// documents with the word in their paths. It tells a name from a subject:
// "nike" is seldom found outside nike.pdf, but "report" is outside report.pdf.
const nameConcentration = 0.5

// A naming is what a question says about which documents to look in.
type naming struct {
	// inPath lists the keywords that each document has in its path, if it has any.
	inPath map[string][]int
	// bearers lists the documents that have each keyword in their paths.
	bearers map[int][]string
	// borneBytes is the size of each keyword's bearers, together.
	borneBytes map[int]int64
	// spelled are the documents whose file names the question gives in full.
	spelled []string
	// standsFor maps a keyword that was added as a path spells it, such as
	// "bestbuy", to those of the question.
	standsFor map[int][]int
	// named are the documents that are meant, with the keywords that say so.
	named map[string][]int
}

// findNames looks for the question's words in the paths of the documents.
func (q *question) findNames(parts []Part) {
	q.inPath, q.bearers, q.standsFor = make(map[string][]int), make(map[int][]string), make(map[int][]int)
	q.borneBytes = make(map[int]int64)
	// Most paths have none of the clues, and so need not be analyzed.
	clues := make([]string, len(q.keywords))
	for i, k := range q.keywords {
		clues[i] = clueOf(k.term)
	}
	compounds := make(map[string][]int)
	for pair := range q.pairs {
		compounds[stem(q.keywords[pair[0]].word+q.keywords[pair[1]].word)] = pair[:]
	}
	text := strings.ToLower(q.text)
	mayBeSpelled := strings.ContainsAny(text, "._")
	for _, part := range parts {
		for _, file := range part.Files {
			if !part.covers(file.Path) {
				continue
			}
			lower, isLarge := strings.ToLower(file.Path), file.Size >= largeBytes
			if mayBeSpelled && isSpelledIn(text, path.Base(lower)) {
				q.spelled = append(q.spelled, part.Prefix+file.Path)
			} else if !isLarge && isASCII(lower) && !slices.ContainsFunc(clues, func(clue string) bool { return clue != "" && strings.Contains(lower, clue) }) {
				continue
			}
			name := part.Prefix + file.Path
			for token := range q.analyzer.tokens(strings.TrimSuffix(file.Path, path.Ext(file.Path))) {
				if isLarge && q.families[familyOf(token.term)] == nil || compounds[token.term] != nil {
					q.addSpelling(token.term, fold(file.Path[token.start:token.end]), compounds[token.term])
				}
				for _, k := range q.families[familyOf(token.term)] {
					if q.keywords[k].term != token.term || slices.Contains(q.inPath[name], k) {
						continue
					}
					q.inPath[name], q.bearers[k] = append(q.inPath[name], k), append(q.bearers[k], name)
					if q.borneBytes[k] += file.Size; len(q.bearers[k]) > maxBearers && k < len(clues) {
						clues[k] = ""
					}
				}
			}
		}
	}
}

// addSpelling adds a word of a path if it is two keywords in one, or one that is mistyped.
func (q *question) addSpelling(term, word string, meant []int) {
	if meant == nil {
		if k := slices.IndexFunc(q.keywords, func(k keyword) bool { return isSlipFor(k.word, word) }); k >= 0 {
			meant = []int{k}
		}
	}
	if known := len(q.keywords); meant != nil && q.keyword(term) == known {
		q.keywords[known].share, q.keywords[known].age = q.keywords[meant[0]].share, q.keywords[meant[0]].age
		q.standsFor[known] = meant
	}
}

// isSlipFor reports whether typed is word with one inner letter left out,
// or two swapped. Other slips too often make another name.
func isSlipFor(typed, word string) bool {
	if len(typed) < familyLetters || len(typed) > len(word) || len(typed) < len(word)-1 || typed == word || strings.ContainsAny(word, digits) {
		return false
	}
	same := 0
	for same < len(typed) && typed[same] == word[same] {
		same++
	}
	typed, word = typed[same:], word[same:]
	if same == 0 || typed == "" {
		return false
	}
	return typed == word[1:] || len(word) > 1 && typed == word[1:2]+word[:1]+word[2:]
}

// clueOf gives letters that every word with that term has. Stemming may change the last one.
func clueOf(term string) string {
	if len(term) > 3 && isLetter(term[len(term)-1]) {
		return term[:len(term)-1]
	}
	return term
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// isSpelledIn reports whether text has the whole file name. A name with an
// underscore is no ordinary word, so it may lack its extension.
func isSpelledIn(text, name string) bool {
	bare := strings.TrimSuffix(name, path.Ext(name))
	if strings.Contains(bare, "_") && strings.ContainsAny(bare, digits) {
		name = bare
	} else if bare == name {
		return false
	}
	before, after, found := strings.Cut(text, name)
	joins := func(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }
	return found && (before == "" || !joins(before[len(before)-1])) && (after == "" || !joins(after[0]))
}

// mayName spares the index the keywords whose documents are plainly too many or too short.
func (n *naming) mayName(keyword int) bool {
	bearers := len(n.bearers[keyword])
	return bearers <= maxBearers && n.borneBytes[keyword] >= int64(bearers)*largeBytes
}

// documentsAt returns the ids of those of paths that are in the part, and how many passages they have.
func (v view) documentsAt(part Part, paths []string) (ids map[int64]bool, passages int, err error) {
	var own []string
	for _, name := range paths {
		if name, ok := strings.CutPrefix(name, part.Prefix); ok {
			own = append(own, name)
		}
	}
	if len(own) == 0 {
		return nil, 0, nil
	}
	list, _ := json.Marshal(own) // strings cannot fail
	ids = make(map[int64]bool)
	err = v.each(`SELECT id, passages FROM documents WHERE path IN (SELECT value FROM json_each(?1))
		AND (?2 = '' OR id IN (SELECT value FROM json_each(?2)))`, []any{string(list), v.only}, func(rows *sql.Rows) error {
		var id int64
		var count int
		err := rows.Scan(&id, &count)
		ids[id], passages = true, passages+count
		return err
	})
	return ids, passages, err
}

// settleNames decides which documents are meant, now that the words are counted.
func (q *question) settleNames(c census) {
	var names, years []int
	for k, keyword := range q.keywords {
		switch {
		case c.borne[k] < leastNamedPassages*max(1, len(q.bearers[k])):
		case len(q.standsFor[k]) == 1 && c.terms[q.standsFor[k][0]] > 0: // no slip, but a word in use
		case isYear(keyword.term):
			years = append(years, k)
		case float64(c.borne[k]) < nameConcentration*float64(c.terms[k]) || strings.Trim(keyword.term, digits) == "" && len(keyword.term) < 3:
		default:
			names = append(names, k)
		}
	}
	// "What about Adobe?" is no longer about Nike.
	latest := maxEarlier
	for _, k := range names {
		latest = min(latest, q.keywords[k].age)
	}
	names = slices.DeleteFunc(names, func(k int) bool {
		replaced := q.keywords[k].age > latest || q.keywords[k].age > 0 && len(q.spelled) > 0
		if replaced {
			q.ignore(append(q.standsFor[k], k)...)
		}
		return replaced
	})
	if len(names) == 0 && len(q.spelled) == 0 {
		names = years
	}
	for _, name := range q.spelled {
		extension := q.analyzer.field(path.Ext(name))
		if k := slices.IndexFunc(q.keywords, func(k keyword) bool { return k.term+" " == extension }); k >= 0 {
			q.ignore(k)
		}
	}
	for k := range q.standsFor {
		if !slices.Contains(names, k) {
			q.ignore(k)
		}
	}
	q.named = make(map[string][]int)
	q.nameBest(q.spelled)
	for _, k := range names {
		if !slices.ContainsFunc(q.spelled, func(name string) bool { return slices.Contains(q.inPath[name], k) }) {
			q.nameBest(q.bearers[k])
		}
	}
	// Words that only narrow the choice, as a year does, still say what to look for inside.
	for name, keywords := range q.named {
		if !slices.Contains(q.spelled, name) {
			keywords = slices.DeleteFunc(slices.Clone(keywords), func(k int) bool { return !slices.Contains(names, k) })
		}
		for _, k := range keywords {
			keywords = append(keywords, q.standsFor[k]...)
		}
		q.named[name] = keywords
	}
}

func (q *question) ignore(keywords ...int) {
	for _, k := range keywords {
		q.keywords[k].weight, q.keywords[k].familyWeight = 0, 0
	}
}

// asksForWholeFile is true of "summarise a.pdf", which says nothing to look for in it.
func (q *question) asksForWholeFile() bool {
	const wholeWords = " summarise summarize summary overview describe explain read show tell give say says contain contains file document please "
	names := " " + strings.Join(plainWords(strings.Join(q.spelled, " ")), " ") + " "
	return len(q.spelled) > 0 && !slices.ContainsFunc(plainWords(q.text), func(word string) bool {
		return !isListed(names, word) && !isListed(stopWords, word) && !isListed(wholeWords, word)
	})
}

// nameBest names those of the documents that no other outdoes in the numbers
// that it shares with the question, such as its year or version. Among files
// that are spelled out, every word of the path counts.
func (q *question) nameBest(documents []string) {
	marks := func(name string) []int {
		own := slices.DeleteFunc(slices.Clone(q.inPath[name]), func(k int) bool {
			return !strings.ContainsAny(q.keywords[k].term, digits) && !slices.Contains(q.spelled, name)
		})
		slices.Sort(own)
		return own
	}
	var sets [][]int
	for _, name := range documents {
		if own := marks(name); !slices.ContainsFunc(sets, func(set []int) bool { return slices.Equal(set, own) }) {
			sets = append(sets, own)
		}
	}
	for _, name := range documents {
		own := marks(name)
		outdone := slices.ContainsFunc(sets, func(set []int) bool {
			return len(set) > len(own) && !slices.ContainsFunc(own, func(k int) bool { return !slices.Contains(set, k) })
		})
		if !outdone {
			q.named[name] = q.inPath[name]
		}
	}
}

func isYear(term string) bool {
	return len(term) == 4 && (term[:2] == "19" || term[:2] == "20") && strings.Trim(term, digits) == ""
}
