package layout

import (
	"slices"
	"strings"
	"unicode"

	"docagent/internal/lang"
	"docagent/internal/mask"
)

// lineBreak follows a hyphen that ended a line, until the whole document can
// say whether it belongs to its word.
const lineBreak = "\n"

func endsInHyphen(line string) bool {
	stem, found := strings.CutSuffix(line, "-")
	if !found {
		stem, found = strings.CutSuffix(line, "‐")
	}
	return found && isWordRune(lastRune(stem))
}

func isWordRune(c rune) bool {
	if c < 0x80 {
		return c|0x20 >= 'a' && c|0x20 <= 'z' || lang.IsDigit(c)
	}
	return unicode.IsLetter(c)
}

// mendHyphens joins the lines that end in a hyphen to the next, and drops the
// hyphen unless it is the word's own.
func (d *Document) mendHyphens() {
	var texts []*string
	for i := range d.Pages {
		d.Pages[i].joinHyphenatedLines()
	}
	for _, block := range d.blocks() {
		texts = slices.AppendSeq(append(texts, &block.Text), block.Table.texts())
	}
	var broken []*string
	used := vocabulary{}
	for _, text := range texts {
		if strings.Contains(*text, lineBreak) {
			*text = withWholeKeys(*text)
			broken = append(broken, text)
			replaceBreaks(*text, used.ask)
		}
	}
	if len(broken) == 0 {
		return
	}
	for _, text := range texts {
		used.read(*text)
	}
	for _, text := range broken {
		*text = replaceBreaks(*text, used.joint)
	}
}

// withWholeKeys keeps the hyphens at which a key was wrapped. Without them it would not be known for a secret.
func withWholeKeys(text string) string {
	const shortestKey = 20
	words := strings.Split(text, " ")
	for i, word := range words {
		whole := strings.ReplaceAll(word, lineBreak, "")
		if whole != word && len(whole) >= shortestKey && (mask.Masker{}).Text(whole) != whole {
			words[i] = whole
		}
	}
	return strings.Join(words, " ")
}

func (p *Page) joinHyphenatedLines() {
	joined := p.Blocks[:0]
	for _, block := range p.Blocks {
		if n := len(joined); n > 0 && block.Role == joined[n-1].Role && (block.Role == Body || block.Role == Caption || block.Role == Label) &&
			endsInHyphen(joined[n-1].Text) && isWordRune(firstRune(block.Text)) && abs(block.Size-joined[n-1].Size) <= 0.15*block.Size &&
			// Two figures are joined only within a paragraph, as 250.00- may be a debit.
			(!lang.IsDigit(firstRune(block.Text)) || !lang.IsDigit(lastRune(strings.TrimRight(joined[n-1].Text, "-‐"))) || block.follows(&joined[n-1]) && !isAmountWithMinus(joined[n-1].Text)) {
			joined[n-1].Text += lineBreak + block.Text
			joined[n-1].Box = block.Box
			continue
		}
		joined = append(joined, block)
	}
	p.Blocks = joined
}

func isAmountWithMinus(line string) bool {
	word := line[strings.LastIndexByte(line, ' ')+1:]
	return isFigure(word) && strings.ContainsAny(word, ".,")
}

// replaceBreaks replaces each hyphen and line break with what joint returns for
// the words on either side, which are in their own case and may have other hyphens.
func replaceBreaks(text string, joint func(head, tail string) string) string {
	inWord := func(c rune) bool { return isWordRune(c) || c == '-' }
	var mended strings.Builder
	for {
		before, after, found := strings.Cut(text, lineBreak)
		if !found {
			return mended.String() + text
		}
		before = strings.TrimRight(before, "-‐")
		head := before[len(strings.TrimRightFunc(before, inWord)):]
		tail := after[:len(after)-len(strings.TrimLeftFunc(after, inWord))]
		mended.WriteString(before + joint(head, strings.TrimRight(tail, "-")))
		text = after
	}
}

// A vocabulary says, of the spellings that were asked about, how often a document uses them.
type vocabulary map[string]*int

func spellings(head, tail string) (first, second, closed, hyphenated string) {
	first = strings.ToLower(head[strings.LastIndexByte(head, '-')+1:])
	second, _, _ = strings.Cut(strings.ToLower(tail), "-")
	return first, second, first + second, first + "-" + second
}

func (v vocabulary) ask(head, tail string) string {
	first, second, closed, hyphenated := spellings(head, tail)
	for _, word := range []string{first, second, closed, hyphenated} {
		v[word] = new(int)
	}
	return ""
}

// read counts the words of text, and its pairs of words with a hyphen between them.
func (v vocabulary) read(text string) {
	text = strings.ToLower(text)
	note := func(word string) {
		if uses := v[word]; uses != nil {
			*uses++
		}
	}
	start, pairStart := 0, -1
	for i, c := range text + " " {
		if isWordRune(c) {
			continue
		}
		isBroken := strings.HasPrefix(text[i:], "-"+lineBreak) || strings.HasSuffix(text[:start], lineBreak)
		if start < i && !isBroken {
			note(text[start:i])
			if pairStart >= 0 {
				note(text[pairStart:i])
			}
		}
		pairStart = -1
		if c == '-' {
			pairStart = start
		}
		start = i + len(string(c))
	}
}

// joint returns what stands between two halves of a word that a line's end parted.
func (v vocabulary) joint(head, tail string) string {
	first, second, closed, hyphenated := spellings(head, tail)
	isWord := func(word string) bool { return len(word) > 2 && (*v[word] > 0 || commonWords.Has(word)) }
	switch {
	case first == "" || second == "" || lang.IsDigit(lastRune(first)) || lang.IsDigit(firstRune(second)):
		return "-"
	case *v[closed] > *v[hyphenated]:
		return ""
	case *v[hyphenated] > 0:
		return "-"
	case conjunctions.Has(tail): // first- and second-class
		return "- "
	case unicode.IsUpper(firstRune(tail)) != unicode.IsUpper(lastRune(head)), len(first) == 1:
		return "-"
	case endings.Has(second) || closedStarts.Has(first) && !strings.Contains(head+tail, "-"):
		return ""
	case hyphenatedStarts.Has(first) && len(second) > 3, hyphenatedEnds.Has(second) && len(first) > 2, isWord(first) && isWord(second),
		strings.Contains(head+tail, "-") && (isWord(first) || isWord(second)):
		return "-"
	}
	return ""
}
