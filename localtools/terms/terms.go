// Package terms turns documents and questions alike into the terms by which they are matched.
package terms

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

const (
	// maxWordBytes cuts hashes and encoded data down to a size worth indexing.
	maxWordBytes = 64
	// maxRemembered bounds an analyzer's memory on text that never repeats.
	maxRemembered = 50_000
)

// A Token is a term and the bytes of the text that it stands for.
type Token struct {
	Term       string
	Start, End int
	// Part marks a piece of the word before it, as "case" is of "camelCase".
	Part bool
	// Joined marks a part that comes before the words that it is made of, and
	// stands for them together, as "3.2.2" does.
	Joined bool
}

// An Analyzer finds the terms of texts. It remembers the
// words that it has stemmed, so it serves one goroutine.
type Analyzer struct {
	known map[string]string
	// initials, if set, are the first bytes of the only terms that are wanted.
	// Stemming keeps a first letter, so most words need not be stemmed at all.
	initials []byte
}

// NewAnalyzer returns an Analyzer that knows no word yet.
func NewAnalyzer() *Analyzer {
	return &Analyzer{known: make(map[string]string)}
}

// Seek lets a leave out terms that are unlike all those sought.
func (a *Analyzer) Seek(term string) { a.initials = append(a.initials, term[0]) }

// Tokens yields the terms of text in order. A camelCase word is followed by
// its parts, words that punctuation joins follow the term that they make
// together, and a script without spaces gives overlapping pairs.
func (a *Analyzer) Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		emit := func(start, end int, part bool) bool {
			term := a.term(text[start:end])
			if term == "" {
				return true
			}
			if !yield(Token{Term: term, Start: start, End: end, Part: part}) {
				return false
			}
			if !part && mayHavePrefix(term) {
				for _, bare := range bareForms(term) {
					if !yield(Token{Term: bare, Start: start, End: end, Part: true}) {
						return false
					}
				}
			}
			return true
		}
		joinedUntil := 0
		for start := 0; start < len(text); {
			if isPlainSeparator(text[start]) {
				start++
				continue
			}
			if end, ok := plainWord(text, start); ok {
				if term := a.term(text[start:end]); term != "" && !yield(Token{Term: term, Start: start, End: end}) {
					return
				}
				start = end
				continue
			}
			kind, end := nextRun(text, start)
			if kind == spaced && start >= joinedUntil {
				var term string
				term, joinedUntil = joinedTerm(text, start, end)
				if term != "" && !yield(Token{Term: term, Start: start, End: joinedUntil, Part: true, Joined: true}) {
					return
				}
			}
			if kind == spaced && !emitWord(text[:end], start, emit) || kind == unspaced && !emitPairs(text[:end], start, emit) {
				return
			}
			start = end
		}
	}
}

// WholeWords returns the terms of the tokens that are not parts.
func WholeWords(tokens []Token) []string {
	words := make([]string, 0, len(tokens))
	for _, token := range tokens {
		if !token.Part {
			words = append(words, token.Term)
		}
	}
	return words
}

// Field gives the terms of text as SQLite takes them.
func (a *Analyzer) Field(text string) string {
	var field strings.Builder
	field.Grow(len(text) + len(text)/8)
	for token := range a.Tokens(text) {
		field.WriteString(token.Term)
		field.WriteByte(' ')
	}
	return field.String()
}

func (a *Analyzer) term(word string) string {
	if first := word[0]; a.initials != nil && first < utf8.RuneSelf && !slices.Contains(a.initials, byte(unicode.ToLower(rune(first)))) {
		return ""
	}
	term, ok := a.known[word]
	if !ok {
		if len(a.known) >= maxRemembered {
			clear(a.known)
		}
		word = strings.Clone(word) // or the map would hold on to whole passages
		term = Stem(Fold(word))
		a.known[word] = term
	}
	return term
}

// Stem takes the English ending off a folded word.
func Stem(word string) string {
	if len(word) > maxWordBytes {
		return strings.ToValidUTF8(word[:maxWordBytes], "")
	}
	if len(word) < 3 || !isLowerASCII(rune(word[len(word)-1])) {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Fold removes the differences that people do not type: case, accents,
// ligatures and character width.
func Fold(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(word)
	}
	var folded strings.Builder
	for _, r := range strings.ToLower(norm.NFKD.String(word)) {
		if plain := plainLetters(r); plain != "" {
			folded.WriteString(plain)
		} else if kindOf(r) != separator && !isAccent(r) {
			folded.WriteRune(r)
		}
	}
	return norm.NFC.String(folded.String())
}

// Folded gives the words of text folded, but with their endings.
func Folded(text string) (words []string) {
	for word := range strings.FieldsFuncSeq(text, IsSeparator) {
		if folded := Fold(word); folded != "" {
			words = append(words, folded)
		}
	}
	return words
}

// plainLetters spells the letters that Unicode does not decompose.
func plainLetters(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	}
	return ""
}

// isAccent tells the marks that writers may leave out (Latin, Greek and
// Cyrillic accents, Hebrew and Arabic vowels, the soft hyphen) from those that
// spell a word, as in Hindi or Thai.
func isAccent(r rune) bool {
	return r == softHyphen || r < 0x0700 && unicode.IsMark(r) || unicode.Is(unicode.Variation_Selector, r)
}

const softHyphen = '\u00ad'

type runKind int

const (
	separator runKind = iota
	spaced            // a word of a script that puts spaces between words
	unspaced          // Chinese, Japanese, Korean, Thai and their like
)

// IsSeparator reports whether r is no part of any word.
func IsSeparator(r rune) bool { return kindOf(r) == separator }

func kindOf(r rune) runKind {
	switch {
	case isLowerASCII(r), 'A' <= r && r <= 'Z', '0' <= r && r <= '9', r == softHyphen:
		return spaced
	case r < utf8.RuneSelf:
		return separator
	case 0x4e00 <= r && r <= 0x9fff: // most of Han, without the tables
		return unspaced
	case !unicode.In(r, unicode.L, unicode.N, unicode.M):
		return separator
	case r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar), strings.ContainsRune("ーｰﾞﾟ\u3099\u309a", r):
		return unspaced
	}
	return spaced
}

func isLowerASCII(r rune) bool { return 'a' <= r && r <= 'z' }

// isPlainSeparator reports whether c is in ASCII, and begins neither a word nor markup.
func isPlainSeparator(c byte) bool {
	return c < '0' || c > '9' && c < utf8.RuneSelf && !IsLetter(c) && c != ']' && c != '<'
}

// plainWord finds the end of a word that is a single term, where that is quick to tell,
// as it is for most: ASCII letters that are small after the first, and joined to nothing.
func plainWord(text string, start int) (end int, ok bool) {
	if !IsLetter(text[start]) || start > 0 && text[start-1] == '\\' {
		return start, false
	}
	end = start + 1
	for end < len(text) && isLowerASCII(rune(text[end])) {
		end++
	}
	if end == len(text) || text[end] == ' ' {
		return end, true
	}
	if goesOn(text, end) || text[end] >= utf8.RuneSelf {
		return end, false
	}
	joined, _ := joinedTerm(text, start, end)
	return end, joined == ""
}

// nextRun finds the kind and the end of the run that begins at start.
func nextRun(text string, start int) (runKind, int) {
	r, size := utf8.DecodeRuneInString(text[start:])
	if r == ']' || r == '<' {
		return separator, start + max(1, MarkupSize(text[start:]))
	}
	kind, end := kindOf(r), start+size
	for kind != separator && end < len(text) {
		if kind == spaced && isLowerASCII(rune(text[end])) {
			end++
			continue
		}
		r, size = utf8.DecodeRuneInString(text[end:])
		if kindOf(r) != kind {
			break
		}
		end += size
	}
	return kind, end
}

// MarkupSize measures the Markdown link target or HTML anchor that text begins
// with, if any. No reader sees their words.
func MarkupSize(text string) int {
	switch {
	case strings.HasPrefix(text, "]("):
		end := strings.IndexAny(text[2:], "() \n") + 2
		if text[end] == ')' && strings.ContainsAny(text[:end], "/.#") {
			return end + 1
		}
	case strings.HasPrefix(text, "<a name="), strings.HasPrefix(text, "<a id="):
		if end := strings.IndexAny(text[1:], "<>\n") + 1; text[end] == '>' {
			return end + 1
		}
	case strings.HasPrefix(text, "</a>"):
		return len("</a>")
	}
	return 0
}

// emitWord emits the word text[start:], and then its parts if it has several.
func emitWord(text string, start int, emit func(start, end int, part bool) bool) bool {
	if !emit(start, len(text), false) {
		return false
	}
	// In a quoted string, "\nlockers" is a line break and a word; in "C:\notes" it is not.
	if start > 0 && text[start-1] == '\\' && len(text)-start > 1 && strings.IndexByte("nrt", text[start]) >= 0 {
		start++
		if !emit(start, len(text), true) {
			return false
		}
	}
	part, previous := start, rune(0)
	for i, r := range text[start:] {
		plain := isLowerASCII(previous) && isLowerASCII(r) // nearly always, and quick to tell
		if i > 0 && !plain && beginsPart(previous, r, text[start+i:]) {
			if !emit(part, start+i, true) {
				return false
			}
			part = start + i
		}
		previous = r
	}
	return part == start || emit(part, len(text), true)
}

// beginsPart finds the joints of camelCase, HTTPServer and FY2024, but none in
// URLs. r is the first character of rest.
func beginsPart(previous, r rune, rest string) bool {
	if unicode.IsDigit(previous) != unicode.IsDigit(r) {
		return true
	}
	if !unicode.IsUpper(r) {
		return false
	}
	rest = rest[utf8.RuneLen(r):]
	next, size := utf8.DecodeRuneInString(rest)
	return unicode.IsLower(previous) || unicode.IsLower(next) && len(rest) > size
}

// emitPairs emits each pair of neighbouring characters of text[start:], and
// each character that can be a word by itself.
func emitPairs(text string, start int, emit func(start, end int, part bool) bool) bool {
	previous := -1
	for start < len(text) {
		// A character may be stored in several code points, as macOS does.
		end := start + norm.NFKC.NextBoundaryInString(text[start:], true)
		r, _ := utf8.DecodeRuneInString(text[start:])
		if previous >= 0 && !emit(previous, end, false) {
			return false
		}
		alone := previous < 0 && end == len(text)
		if (alone || unicode.In(r, unicode.Han, unicode.Hangul)) && !emit(start, end, !alone) {
			return false
		}
		previous, start = start, end
	}
	return true
}
