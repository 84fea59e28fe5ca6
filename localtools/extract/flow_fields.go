package extract

import (
	"strconv"
	"strings"
)

// A formField is the state of a tick box or a drop-down list in a Word form.
type formField struct {
	choice, defaultChoice int
	entries               []string
}

func (f formField) chosen() int {
	const unchanged = 25
	if f.choice == unchanged {
		return f.defaultChoice
	}
	return f.choice
}

// fieldText returns what a Word field shows that has no stored result, such as
// SYMBOL 109 \f "Symbol". form is nil if the file does not hold the field's state.
func fieldText(instruction string, form *formField) string {
	name, arguments := cutWord(strings.TrimSpace(instruction))
	switch strings.ToUpper(name) {
	case "FORMCHECKBOX":
		if form == nil {
			return " [tick box] "
		}
		return " " + tickBoxText(form.chosen() != 0) + " "
	case "FORMDROPDOWN":
		if form != nil && form.chosen() >= 0 && form.chosen() < len(form.entries) {
			return form.entries[form.chosen()]
		}
	case "SYMBOL":
		number, options := cutWord(arguments)
		code, _ := strconv.ParseUint(number, 0, 16)
		_, font, _ := strings.Cut(options, `\f`)
		font, _, _ = strings.Cut(font, `\`)
		return fromSymbolFont(symbolFontNamed(font), string(rune(code)))
	case "EQ":
		return " [equation: " + arguments + "] "
	}
	return ""
}

func tickBoxText(ticked bool) string {
	if ticked {
		return "☒"
	}
	return "☐"
}
