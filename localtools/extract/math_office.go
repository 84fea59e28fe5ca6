package extract

import (
	"strings"
	"unicode/utf8"
)

// officeMath returns the text of an equation of Word or PowerPoint.
func officeMath(math *element) string { return officeTerm(math).text }

func officeTerm(e *element) term {
	part := func(name string) string { return officeMath(e.child(name)) }
	// property returns one of the settings that an element keeps in a child of its own.
	property := func(name, usual string) string {
		if setting := e.child(e.name + "Pr").child(name); setting.name != "" {
			return setting.attr("val")
		}
		return usual
	}
	switch e.name {
	case "", "del", "moveFrom":
		return term{}
	case "r":
		return officeRun(e)
	case "f":
		if property("type", "") == "noBar" {
			return term{text: part("num") + " choose " + part("den")}
		}
		return fraction(part("num"), part("den"))
	case "rad":
		return root(part("deg"), part("e"))
	case "sSup", "sSub", "sSubSup":
		return scripts(part("e"), part("sub"), part("sup"))
	case "sPre":
		return joinTerms([]term{scripts("", part("sub"), part("sup")), officeTerm(e.child("e"))})
	case "limLow":
		return scripts(part("e"), part("lim"), "")
	case "limUpp":
		return scripts(part("e"), "", part("lim"))
	case "nary":
		return term{text: scripts(property("chr", "∫"), part("sub"), part("sup")).text + " " + part("e")}
	case "func":
		name, argument := part("fName"), part("e")
		if !isBracketed(argument) {
			argument = "(" + argument + ")"
		}
		return term{text: name + argument}
	case "d":
		return term{text: property("begChr", "(") + officeList(e, "e", oneCharacter(property("sepChr", "|"))) + property("endChr", ")")}
	case "acc":
		return accented(part("e"), property("chr", "^"))
	case "bar":
		return accented(part("e"), "¯")
	case "m":
		return term{text: officeList(e, "mr", "; ")}
	case "mr":
		return term{text: officeList(e, "e", ", ")}
	case "eqArr":
		return term{text: strings.ReplaceAll(officeList(e, "e", "; "), "&", "")} // & aligns the rows
	case "phant":
		if show := property("show", "1"); show != "" && !isTrue(show) {
			return term{}
		}
	}
	var terms []term
	for _, child := range e.inner {
		terms = append(terms, officeTerm(child))
	}
	return joinTerms(terms)
}

// oneCharacter bounds a separator, which is written many times.
func oneCharacter(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size]
}

func officeRun(run *element) term {
	text, struck := "", false
	for _, child := range run.inner {
		switch child.name {
		case "t":
			text += child.allText()
		case "rPr":
			strike := child.child("strike")
			struck = struck || strike.name != "" && settingOf(strike.node) == settingOn
		case "del":
			return term{}
		case "ins":
			text += officeRun(child).text
		}
	}
	if struck && text != "" {
		text = struckMark + text + struckMark
	}
	return term{text, isFunctionName(text)}
}

func officeList(e *element, name, separator string) string {
	var texts []string
	for _, item := range e.all(name) {
		texts = append(texts, officeMath(item))
	}
	return strings.Join(texts, separator)
}
