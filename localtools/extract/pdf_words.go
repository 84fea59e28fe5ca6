package extract

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"docagent/localtools/extract/layout"
)

// A pdfWordReader finds where a page's words are. It asks about a word's first
// and last characters only, unless they show that the word is not all of a piece.
type pdfWordReader struct {
	*pdfiumModule
	objectOf, originOf, boxOf, sizeOf, matrixOf, fontOf, modeOf, colourOf pdfiumFunc

	// The rest is about the current page.
	textPage uint64
	text     []rune // by PDFium's index
	fonts    map[uint64]*pdfFont
	style    pdfStyle // the latest that was asked for
	strikes  pdfStrikes
	words    []pdfWord
	encoded  []byte
}

// A pdfWord is a word, or a piece of one, that may yet turn out to be hidden.
type pdfWord struct {
	layout.Word
	style  pdfStyle
	strike *pdfStrike
}

func newPDFWordReader(m *pdfiumModule) pdfWordReader {
	return pdfWordReader{
		pdfiumModule: m,
		objectOf:     m.function("FPDFText_GetTextObject"),
		originOf:     m.function("FPDFText_GetCharOrigin"),
		boxOf:        m.function("FPDFText_GetLooseCharBox"),
		sizeOf:       m.function("FPDFText_GetFontSize"),
		matrixOf:     m.function("FPDFText_GetMatrix"),
		fontOf:       m.function("FPDFTextObj_GetFont"),
		modeOf:       m.function("FPDFTextObj_GetTextRenderMode"),
		colourOf:     m.function("FPDFPageObj_GetFillColor"),
	}
}

// pdfLineHyphen stands in PDFium's text for a hyphen and the end of its line.
const pdfLineHyphen = '\ufffe'

// read returns the words that a page shows, in the order in which it draws them.
// garbled says that much of its text is in fonts that cannot be decoded.
func (r *pdfWordReader) read(page uint64, drawing *pdfDrawing) (words []layout.Word, garbled bool) {
	r.textPage = r.call("FPDFText_LoadPage", page)
	defer r.call("FPDFText_ClosePage", r.textPage)
	r.fonts, r.style, r.words = map[uint64]*pdfFont{}, pdfStyle{}, r.words[:0]
	r.strikes = pdfStrikes{drawing: drawing}
	r.readText()

	start, before := 0, layout.NewLine
	for i, c := range r.text {
		switch {
		case c > ' ' && c < 0x7f:
		case c == pdfLineHyphen:
			r.text[i] = '-'
			r.addWord(start, i+1, before)
			start, before = i+1, layout.NewLine
		case c == ' ', c == '\r', c == '\n', c == '\t', unicode.Is(unicode.Zs, c):
			if start < i {
				r.addWord(start, i, before)
				before = layout.Space
			}
			if start = i + 1; c == '\n' && i > 0 && r.text[i-1] == '\r' && (i < 2 || r.text[i-2] != ' ') {
				before = layout.NewLine
			}
		}
	}
	if start < len(r.text) {
		r.addWord(start, len(r.text), before)
	}
	return drawing.visibleWords(r.words)
}

// readText fetches a page's characters in one call if it can. That call leaves
// some out, such as emoji, and then the others would not keep their indexes.
func (r *pdfWordReader) readText() {
	count := r.count("FPDFText_CountChars", r.textPage)
	r.text = r.text[:0]
	buffer := r.allocate(2*count + 2)
	defer r.free(buffer)
	if r.count("FPDFText_GetText", r.textPage, 0, count, buffer) == count+1 {
		for unit := range slices.Chunk(r.bytes(buffer, 2*count), 2) {
			r.text = append(r.text, rune(binary.LittleEndian.Uint16(unit)))
		}
		return
	}
	characterAt := r.function("FPDFText_GetUnicode")
	for i := range count {
		c := rune(characterAt.call(r.textPage, i))
		if c == 2 && r.int("FPDFText_IsHyphen", r.textPage, i) == 1 {
			c = pdfLineHyphen
		} else if c == pdfLineHyphen {
			c = 0
		}
		r.text = append(r.text, c)
	}
}

// origin returns where a character starts, on a page turned to make angle level.
func (r *pdfWordReader) origin(index int, angle layout.Angle) layout.Point {
	r.originOf.call(r.textPage, uint64(index), r.out, r.out+8)
	return layout.Point{X: r.outDouble(0), Y: -r.outDouble(1)}.Turned(angle)
}

func (r *pdfWordReader) box(index int, angle layout.Angle) layout.Box {
	r.boxOf.call(r.textPage, uint64(index), r.out)
	return r.outBox().Turned(angle)
}

func (r *pdfWordReader) object(index int) uint64 { return r.objectOf.call(r.textPage, uint64(index)) }

// startWord places a word that begins with the given character and ends before another.
func (r *pdfWordReader) startWord(from, to int, before layout.Gap) pdfWord {
	style := r.styleAt(from, r.object(from))
	start, last := r.origin(from, style.angle), r.box(to-1, style.angle)
	size := style.size
	// A font that is drawn by the file itself has a scale of its own.
	if !(size > last.Height()/20 && size >= 2) || size > 20*last.Height() && last.Height() > 2 {
		size = max(last.Height(), 1)
	}
	return pdfWord{style: style, Word: layout.Word{
		Left: start.X, Right: last.Right, Baseline: start.Y, Size: size, Angle: style.angle,
		Before: before, Bold: style.bold, Mono: style.font.mono,
	}}
}

// addWord adds the characters from one index up to another, which have no space
// between them. They may still hold an exponent, or two cells of a table.
func (r *pdfWordReader) addWord(from, to int, before layout.Gap) {
	word := r.startWord(from, to, before)
	const widestLetters = 0.72 // on average, in ems
	width, count := word.Right-word.Left, float32(to-from)
	if to-from == 1 || r.object(to-1) == word.style.object && width > 0 && width < widestLetters*word.Size*count &&
		!r.strikes.touch(word.Word) && !slices.ContainsFunc(r.text[from:to], needsPlacing) {
		word.strike = r.strikes.at(word.Word, (word.Left+word.Right)/2)
		r.finishWord(word, from, to)
		return
	}

	lastRight := word.Right
	at := layout.Point{X: word.Left, Y: word.Baseline}
	word.strike = r.strikes.at(word.Word, at.X+word.Size/8)
	for i := from + 1; i < to; i++ {
		previous := at
		at = r.origin(i, word.Angle)
		step, rise := (at.X-previous.X)/word.Size, (word.Baseline-at.Y)/word.Size
		gap := layout.Joined
		switch {
		case step < 0.3 && step > -0.6 && (r.placeAccent(i) || isSpacingAccent(r.text[i])):
			word.Baseline = max(word.Baseline, at.Y)
			continue
		case rise < -0.7 && step == 0 && isWide(r.text[i]): // written downwards
			continue
		case rise > 0.1 || rise < -0.1 || r.strikes.at(word.Word, at.X+word.Size/8) != word.strike:
		case step < 0 && slices.ContainsFunc(r.text[from:to], layout.IsRightToLeft):
			word.Left, lastRight = min(word.Left, at.X), max(lastRight, r.box(i-1, word.Angle).Right)
			continue
		case step < -1, step > 0.9 && at.X-r.box(i-1, word.Angle).Right > 0.5*word.Size:
			gap = layout.Space
		default:
			continue
		}
		word.Right = r.box(i-1, word.Angle).Right
		r.finishWord(word, from, i)
		from, word = i, r.startWord(i, to, gap)
		at, lastRight = layout.Point{X: word.Left, Y: word.Baseline}, word.Right
		word.strike = r.strikes.at(word.Word, at.X+word.Size/8)
	}
	word.Right = lastRight
	r.finishWord(word, from, to)
}

func needsPlacing(c rune) bool { return c >= '`' && (isSpacingAccent(c) || layout.IsRightToLeft(c)) }

func isWide(c rune) bool { return c >= 0x2e80 && c < 0xd7b0 || c >= 0xff00 && c < 0xff61 }

// TeX draws ü as ¨ and then u in the same place.
const spacingAccents, combiningAccents = "¨´`ˆ˜ˇ˚˘˙˝¯¸", "\u0308\u0301\u0300\u0302\u0303\u030c\u030a\u0306\u0307\u030b\u0304\u0327"

func isSpacingAccent(c rune) bool {
	return c == '`' || c >= '¨' && c <= '˝' && strings.ContainsRune(spacingAccents, c)
}

// placeAccent puts an accent on the letter at index, if one was drawn just before it.
func (r *pdfWordReader) placeAccent(index int) bool {
	letter, accent := r.text[index], r.text[index-1]
	if !isSpacingAccent(accent) || !unicode.IsLetter(letter) {
		return false
	}
	if letter == 'ı' {
		letter = 'i'
	}
	combining := []rune(combiningAccents)[slices.Index([]rune(spacingAccents), accent)]
	r.text[index-1], r.text[index] = letter, combining
	return true
}

func (r *pdfWordReader) finishWord(word pdfWord, from, to int) {
	font, text, isPlain := word.style.font, r.encoded[:0], true
	font.characters += to - from
	for i := from; i < to; i++ {
		c := r.text[i]
		if c <= ' ' || c >= 0x7f || font.symbols != ordinaryFont {
			c, isPlain = r.unusualCharacter(font, i, to), false
		}
		switch {
		case c >= 'ﬀ' && c <= 'ﬆ':
			text = norm.NFKC.AppendString(text, string(c))
		case c != 0:
			text = utf8.AppendRune(text, c)
		}
	}
	if r.encoded = text; !isPlain {
		text = norm.NFC.Bytes(text)
	}
	word.Text, word.Right = string(text), max(word.Right, word.Left)
	if word.strike != nil {
		word.strike.extend(word.Word)
	}
	r.words = append(r.words, word)
}

// unusualCharacter returns what to write for a character, or 0 for nothing.
func (r *pdfWordReader) unusualCharacter(font *pdfFont, index, end int) rune {
	const softHyphen = '\u00ad'
	c := r.text[index]
	switch {
	case utf16.IsSurrogate(c) && index+1 < end && utf16.DecodeRune(c, r.text[index+1]) != unicode.ReplacementChar:
		return utf16.DecodeRune(c, r.text[index+1])
	case c == softHyphen: // in a PDF it is drawn, and may be a minus
		return '-'
	case unicode.IsControl(c):
		font.controls++
		return 0
	case utf16.IsSurrogate(c), isInvisible(c):
		return 0
	case c >= 0xf000 || font.symbols != ordinaryFont:
		// The font may change within a word, as it does in 50µg.
		return r.font(r.fontOf.call(r.object(index))).character(c)
	}
	return c
}
