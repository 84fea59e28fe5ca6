package extract

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Equations are written on one line, as people type them: (a+b)/2, x^2, √49.

// equation writes a formula within the line, apart from the figures around it.
func (w *writer) equation(text string) {
	if len(w.line) > 0 && endsInDigit(string(w.line[len(w.line)-1:])) {
		text = " " + text
	}
	w.styled(textStyle{struck: w.style.struck, hidden: w.style.hidden}, text)
}

// operand puts text in brackets, unless it is one number, one character or in brackets already.
func operand(text string) string {
	text = strings.TrimSpace(text)
	isNumber := strings.Trim(text, "0123456789.,") == ""
	if isNumber || utf8.RuneCountInString(text) == 1 || isBracketed(text) {
		return text
	}
	return "(" + text + ")"
}

func isBracketed(text string) bool {
	depth := 0
	for i, r := range text {
		switch r {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth <= 0 {
			return i > 0 && i == len(text)-1
		}
	}
	return false
}

func endsInDigit(text string) bool { return text != "" && isDigits(text[len(text)-1:]) }

// A term is a part of a formula. One that is loose, such as a fraction or a
// power, would take a neighbouring letter or digit for its own.
type term struct {
	text  string
	loose bool
}

// joinTerms keeps 2 and 3/4 from reading 23/4, and x^2 and y from reading x^2y.
func joinTerms(terms []term) term {
	var joined strings.Builder
	var last term
	for _, next := range terms {
		if next.text == "" {
			continue
		}
		end, _ := utf8.DecodeLastRuneInString(last.text)
		start, _ := utf8.DecodeRuneInString(next.text)
		startsFactor := isAlphanumeric(start) || strings.ContainsRune("(√∛∑∏∫∂", start)
		if last.loose && startsFactor || next.loose && isAlphanumeric(end) && (unicode.IsDigit(start) || strings.Contains(next.text, "/")) {
			joined.WriteByte(' ')
		}
		joined.WriteString(next.text)
		last = next
	}
	return term{joined.String(), last.loose || len(terms) > 1 && joined.Len() > len(last.text) && terms[0].loose}
}

func fraction(above, below string) term {
	return term{operand(above) + "/" + operand(below), true}
}

func root(degree, radicand string) term {
	switch degree = strings.TrimSpace(degree); degree {
	case "", "2":
		return term{"√" + operand(radicand), true}
	case "3":
		return term{"∛" + operand(radicand), true}
	}
	return term{operand(radicand) + "^(1/" + operand(degree) + ")", true}
}

func scripts(base, lower, upper string) term {
	text := strings.TrimSpace(base)
	if strings.ContainsAny(text, "/+-−^√") {
		text = operand(text)
	}
	if lower = strings.TrimSpace(lower); lower != "" {
		text += "_" + subscriptOperand(lower)
	}
	if upper = strings.TrimSpace(upper); strings.Trim(upper, "′″'°") != "" {
		upper = "^" + scriptOperand(upper)
	}
	return term{text + upper, true}
}

// accented puts a bar, a hat or the like on base.
func accented(base, accent string) term {
	const spacing, combining = "¯‾―_^ˆ~˜˙¨→", "\u0304\u0304\u0304\u0304\u0302\u0302\u0303\u0303\u0307\u0308\u20d7"
	for i, r := range []rune(spacing) {
		if accent == string(r) {
			accent = string([]rune(combining)[i])
		}
	}
	if utf8.RuneCountInString(base) > 1 && !isBracketed(base) {
		base = "(" + base + ")"
	}
	return term{text: base + accent}
}

// mathML returns the text of a <math> element.
func mathML(math *element) string { return mathMLTerm(math).text }

func mathMLTerm(e *element) term {
	switch e.name {
	case "mi", "mn", "mo", "mtext", "ms", "ci", "cn":
		return mathMLToken(e)
	case "annotation", "annotation-xml", "mphantom":
		return term{}
	case "mspace":
		return term{text: " "}
	}
	var terms []term
	var texts []string
	for _, child := range e.inner {
		if child.name == "" {
			continue
		}
		next := mathMLTerm(child)
		next.loose = next.loose || child.name == "mn" && len(texts) > 0 && endsInDigit(texts[len(texts)-1])
		terms, texts = append(terms, next), append(texts, next.text)
	}
	part := slices.Concat(texts, []string{"", "", ""}) // a part may be missing
	switch e.name {
	case "mfrac":
		if thickness := e.attr("linethickness"); thickness != "" && strings.Trim(thickness, "0.ptxem") == "" {
			return term{text: part[0] + " choose " + part[1]}
		}
		return fraction(part[0], part[1])
	case "msqrt":
		return root("", joinTerms(terms).text)
	case "mroot":
		return root(part[1], part[0])
	case "msub", "munder", "msubsup", "munderover":
		return scripts(part[0], part[1], part[2])
	case "mover":
		if utf8.RuneCountInString(part[1]) == 1 && !strings.ContainsFunc(part[1], isAlphanumeric) && part[1] != "∞" {
			return accented(part[0], part[1])
		}
		fallthrough
	case "msup":
		return scripts(part[0], "", part[1])
	case "mmultiscripts":
		return mathMLScripts(e, part)
	case "mfenced":
		separator := cmp.Or(strings.TrimSpace(e.attr("separators")), ",")
		return term{text: e.attrOr("open", "(") + strings.Join(texts, oneCharacter(separator)) + e.attrOr("close", ")")}
	case "mtable":
		return term{text: strings.Join(texts, "; ")}
	case "mtr", "mlabeledtr":
		return term{text: strings.Join(texts, ", ")}
	}
	return joinTerms(terms)
}

func mathMLToken(e *element) term {
	const functionApplication, invisiblePlus = '\u2061', '\u2064'
	text := e.allText()
	if e.name != "mtext" {
		text = strings.TrimSpace(text)
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case r == functionApplication || r == invisiblePlus:
			return ' '
		case r > functionApplication && r < invisiblePlus:
			return -1
		}
		return r
	}, text)
	return term{text, isFunctionName(text)}
}

// isFunctionName knows the names that would run into their arguments: sin x.
func isFunctionName(text string) bool {
	return slices.Contains([]string{"sin", "cos", "tan", "log", "ln", "exp", "max", "min", "lim", "det", "mod"}, text)
}

// mathMLScripts writes a base with pairs of scripts after it and, past <mprescripts>, before it.
func mathMLScripts(e *element, part []string) term {
	before, count := 0, 0
	for _, child := range e.inner {
		if child.name == "mprescripts" {
			before = count + 1
		}
		if child.name != "" {
			count++
		}
	}
	text := term{text: part[0]}
	if before != 2 {
		text = scripts(part[0], part[1], part[2])
	}
	if before > 0 {
		return joinTerms([]term{scripts("", part[before], part[before+1]), text})
	}
	return text
}
