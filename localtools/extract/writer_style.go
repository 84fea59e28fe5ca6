package extract

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A textStyle is the formatting that changes what text means. A converter sets
// [writer.style] before each run of text; neighbouring runs of one style are one.
type textStyle struct {
	script script
	struck bool // written as ~~text~~
	hidden bool // left out
	font   symbolFont
}

// A script is the height of text in its line.
type script uint8

const (
	baseline script = iota
	superscript
	subscript
)

const struckMark = "~~"

// closeStyle ends what the next style does not go on with. first is the first
// character in that style.
func (w *writer) closeStyle(next textStyle, first rune) {
	was := w.lineStyle
	if was.script != baseline && (next.script != was.script || next.struck != was.struck) {
		before, _ := utf8.DecodeLastRune(w.line[:w.scriptStart])
		text := string(w.line[w.scriptStart:])
		marked := scriptText(was.script, before, text)
		w.line = append(w.line[:w.scriptStart], marked...)
		if was.script == subscript && isDigits(text) && (before == '/' || before == '⁄') {
			w.line = asFraction(w.line)
		}
		w.lineStyle.script = baseline
		// What follows must not read as more of the script.
		if next.script == baseline && (unicode.IsDigit(first) || unicode.IsLetter(first) && marked != text) {
			w.spaceDue = true
		}
	}
	if was.struck && !next.struck {
		w.line = append(w.line, struckMark...)
		w.lineStyle.struck = false
	}
}

func (w *writer) openStyle() {
	if w.style.struck && !w.lineStyle.struck {
		w.line = append(w.line, struckMark...)
	}
	if w.style.script != w.lineStyle.script {
		w.scriptStart = len(w.line)
	}
	w.lineStyle = w.style
}

// scriptText spells out raised or lowered text that follows the character
// before: 10^6, x^(n+1), V_max. It leaves alone what people type without a mark,
// and so search for without one: 1st, CO2, Acme®, [3].
func scriptText(height script, before rune, text string) string {
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case first == '[', !strings.ContainsFunc(text, isAlphanumeric) && !strings.ContainsAny(text, "+-−∞"):
		return text
	case height == subscript && unicode.IsLetter(before) && isDigits(text):
		return text
	case height == subscript:
		return "_" + subscriptOperand(text)
	case unicode.IsDigit(before) && isOrdinalEnding(text):
		return text
	}
	return "^" + scriptOperand(text)
}

// asFraction rewrites the end of a line such as 3^1/_2, which was typed as a
// raised number over a lowered one, as 3 1/2.
func asFraction(line []byte) []byte {
	const digits = "0123456789"
	slash := bytes.LastIndexAny(line, "/⁄")
	whole, isRaised := bytes.CutSuffix(bytes.TrimRight(line[:slash], digits), []byte("^"))
	if !isRaised {
		return line
	}
	fraction := string(line[len(whole)+len("^"):slash]) + "/" + string(line[bytes.LastIndexByte(line, '_')+1:])
	if last, _ := utf8.DecodeLastRune(whole); isAlphanumeric(last) {
		whole = append(whole, ' ')
	}
	return append(whole, fraction...)
}

// scriptOperand is like operand, but lets a sign stand first: 10^-3.
func scriptOperand(text string) string {
	if unsigned := strings.TrimLeft(text, "+-−–"); operand(unsigned) == unsigned {
		return text
	}
	return "(" + text + ")"
}

// subscriptOperand also lets a word stand alone: V_max.
func subscriptOperand(text string) string {
	if strings.TrimFunc(text, unicode.IsLetter) == "" {
		return text
	}
	return scriptOperand(text)
}

func isOrdinalEnding(text string) bool {
	switch strings.ToLower(text) {
	case "st", "nd", "rd", "th", "er", "re", "ère", "ème", "º", "ª":
		return true
	}
	return false
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// styled writes text in a style of its own.
func (w *writer) styled(style textStyle, text string) {
	outer := w.style
	w.style = style
	w.write(text)
	w.style = outer
}

// writeApart writes text that is no part of the words around it, in no font's code.
func (w *writer) writeApart(text string) {
	w.styled(textStyle{struck: w.style.struck, hidden: w.style.hidden}, " "+text+" ")
}

// tickBox writes a check box or a radio button.
func (w *writer) tickBox(ticked bool) { w.writeApart(tickMark(ticked)) }

func tickMark(ticked bool) string {
	if ticked {
		return "☒"
	}
	return "☐"
}

// symbol writes the character with the given code in the named font.
func (w *writer) symbol(font string, code rune) {
	style := w.style
	style.font = symbolFontNamed(font)
	w.styled(style, string(code))
}
