package compare

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"docagent/internal/lang"
)

const chineseDigits = "一二三四五六七八九十"

const divisions lang.Words = "article section clause chapter part § artikel artículo"

func isBullet(line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	return strings.ContainsRune(lang.DrawnBullets+lang.TypedBullets, first)
}

// markerLength returns the bytes of the bullet or number that a line begins with,
// such as "-", "3.", "(iv)", "2.1", "Article 5" or "第三条".
func markerLength(line string, isHeading bool) int {
	first, size := utf8.DecodeRuneInString(line)
	if first >= utf8.RuneSelf && strings.ContainsRune(lang.DrawnBullets, first) {
		return size
	}
	if length := unspacedMarkerLength(line); length > 0 {
		return length
	}
	word, rest := cutWord(line)
	if rest == "" { // (5) alone is an amount
		return 0
	}
	if len(word) == size && strings.ContainsRune(lang.TypedBullets, first) {
		return size
	}
	if (unicode.IsUpper(first) || first == '§') && len(word) <= len("artículo") && !unicode.IsLower(rune(rest[0])) && divisions.Has(strings.ToLower(word)) {
		number, title := cutWord(rest)
		if isNumbering(strings.TrimRight(number, ".:")) && !startsInLowerCase(title) {
			return len(line) - len(rest) + len(number)
		}
	}
	number := strings.TrimSuffix(strings.TrimSuffix(word, "."), ")")
	if strings.HasSuffix(word, ")") && !strings.Contains(word, ".") { // (0.8) is an amount
		number = strings.TrimPrefix(number, "(")
	}
	isBare := number == word
	if isBare && (!lang.IsDigit(first) || startsInLowerCase(rest) || !isHeading && !strings.Contains(word, ".")) || !isNumbering(number) {
		return 0
	}
	if lang.IsDigit(first) && continuesFigure(rest, isBare) {
		return 0
	}
	return len(word)
}

// continuesFigure reports whether the text after a number makes it a date, as in "1. Januar 2027", or an amount, as in "1.5 Million".
func continuesFigure(text string, isBare bool) bool {
	word, _ := cutWord(text)
	word = strings.TrimRight(word, ".,;")
	if isBare {
		return word == "%" || lang.Currency(word) != "" || lang.Scale(strings.ToLower(word)) > 0
	}
	return lang.Month(word) > 0
}

// unspacedMarkerLength knows the markers that no space need follow: "第三条", "三、" and the "3." of "3.Fees".
func unspacedMarkerLength(line string) int {
	const numerals, longestCount = "0123456789〇零一二三四五六七八九十百", 3
	if line[0] < utf8.RuneSelf && !lang.IsDigit(line[0]) {
		return 0
	}
	count, isOrdinal := strings.CutPrefix(line, "第")
	rest := strings.TrimLeft(count, numerals)
	count = count[:len(count)-len(rest)]
	unit, size := utf8.DecodeRuneInString(rest)
	title, _ := utf8.DecodeRuneInString(rest[size:])
	hasPoint := (unit == '、' || unit == '.') && unicode.IsLetter(title) && !unicode.IsLower(title) && utf8.RuneCountInString(count) <= longestCount
	if count != "" && (hasPoint || isOrdinal && strings.ContainsRune("条章节節條", unit)) {
		return len(line) - len(rest) + size
	}
	return 0
}

func cutWord(line string) (word, rest string) {
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end < 0 {
		return line, ""
	}
	return line[:end], strings.TrimLeftFunc(line[end:], unicode.IsSpace)
}

func startsInLowerCase(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}

// isNumbering reports whether text is a letter, a Roman numeral, or small numbers with points between them.
func isNumbering(text string) bool {
	const longestRoman, longestNumber = 6, 3
	if text == "" {
		return false
	}
	if !lang.IsDigit(text[0]) {
		isRoman := strings.Trim(text, "ivx") == "" || strings.Trim(text, "IVX") == ""
		return len(text) == 1 && isASCIIWord(text[0]) || isRoman && len(text) <= longestRoman
	}
	for part := range strings.SplitSeq(text, ".") {
		if part == "" || len(part) > longestNumber || strings.Trim(part, "0123456789") != "" {
			return false
		}
	}
	return true
}

// A number is what a marker counts, without its brackets and points. A bullet's is empty.
type number string

func numberOf(marker string) number {
	if isBullet(marker) {
		return ""
	}
	return number(strings.Join(strings.Fields(strings.Trim(marker, "().:、[^]")), " "))
}

// isPlain reports whether n only counts the items of a list, as a bullet might.
// Clauses are referred to by numbers such as 2.1 and Article 5.
func (n number) isPlain() bool { return !strings.ContainsAny(string(n), ". 第") }

// countsAs reports whether two numbers differ only in style, as 2 and b do.
func (n number) countsAs(other number) bool {
	if n == "" || other == "" {
		return n.isPlain() && other.isPlain()
	}
	return strings.EqualFold(string(n), string(other)) || n.isAhead(other, 0)
}

// isAhead reports whether n is so many places after another. An i may be a letter or a numeral.
func (n number) isAhead(other number, places int) bool {
	for _, own := range [...]int{n.place(), n.romanPlace()} {
		if own > places && (own-places == other.place() || own-places == other.romanPlace()) {
			return true
		}
	}
	return false
}

// follows reports whether n may come next after previous in a list.
func (n number) follows(previous number) bool {
	isRoman := strings.Trim(string(n+previous), "ivxIVX") == ""
	return n.place() == previous.place()+1 || isRoman || !n.isPlain() && !previous.isPlain()
}

// place is the value of a whole number or a letter, and otherwise 0.
func (n number) place() int {
	if len(n) == 1 && !lang.IsDigit(n[0]) {
		return int(n[0]|0x20-'a') + 1
	}
	if digit := strings.Index(chineseDigits, string(n)); digit >= 0 && len(n) == len("一") {
		return digit/len("一") + 1
	}
	place, _ := strconv.Atoi(string(n))
	return place
}

// romanPlace is the value of a Roman numeral up to xxxix, and otherwise 0.
func (n number) romanPlace() int {
	numeral := strings.ToLower(string(n))
	units := strings.TrimLeft(numeral, "x")
	value := slices.Index([]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}, units)
	if value < 0 {
		return 0
	}
	return 10*(len(numeral)-len(units)) + value
}

// A marker is the words of a block's bullet or number.
type marker struct {
	span
	number
}

// isInList tells an item's bullet or number from the initial of "A. Smith": some block near it has the number before or after.
func (t *text) isInList(m marker) bool {
	const reach = 100
	if m.number == "" {
		return true
	}
	own := t.blockOf(m.start)
	for distance := 1; distance <= reach; distance++ {
		if b := own - distance; b >= 0 && m.isAhead(t.markerOf(&t.blocks[b]).number, 1) {
			return true
		}
		if b := own + distance; b < len(t.blocks) && t.markerOf(&t.blocks[b]).isAhead(m.number, 1) {
			return true
		}
	}
	return false
}

// signOf returns the plus or minus that a bullet before an amount may be, and otherwise "".
func (t *text) signOf(m marker) string {
	if m.len() != 1 || m.end == len(t.words) {
		return ""
	}
	if next := t.word(m.end); !lang.IsDigit(next[0]) && lang.Currency(next) == "" {
		return ""
	}
	switch t.word(m.start) {
	case "+":
		return "+"
	case "-", "–":
		return "-"
	}
	return ""
}

// areOpposites reports whether two bullets are a plus and a minus, or an empty box and a filled one.
func (c *comparison) areOpposites(a, b marker) bool {
	const signs, boxes lang.Words = "+- -+", "□■ ■□ ○● ●○"
	return signs.Has(c.old.signOf(a)+c.new.signOf(b)) || boxes.Has(c.old.word(a.start)+c.new.word(b.start))
}

func (t *text) markerOf(b *block) marker {
	return marker{span{b.start, b.body}, numberOf(t.shown[b.bytes.start:][:b.markerBytes])}
}
