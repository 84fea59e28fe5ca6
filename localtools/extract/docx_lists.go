package extract

import (
	"strconv"
	"strings"
)

// wordLists works out the numbers that Word puts before paragraphs. They are not
// in the text, and yet "clause 4.2" is how people ask about a contract.
type wordLists map[string]wordList

type wordList struct {
	levels *[listLevels]listLevel // shared by the lists that continue one another
	// restarts holds the number with which each level starts again at this
	// list's first paragraph.
	restarts map[int]int
}

const listLevels = 9

type listLevel struct {
	pattern string // such as "%1.%2."
	format  string
	start   int
	ahead   int // how far its latest number is from start
	begun   bool
	legal   bool // the outer levels are written in figures, whatever their own formats
}

func (lists wordLists) define(definition node) {
	if definition.name != "abstractNum" && definition.name != "num" {
		return
	}
	list := wordList{levels: new([listLevels]listLevel), restarts: map[int]int{}}
	depth := 0
	for n := range definition.descendants() {
		switch n.name {
		case "abstractNumId":
			list.levels = lists["abstract "+n.attr("val")].levels
			if list.levels == nil {
				return
			}
		case "lvl", "lvlOverride":
			depth = min(max(n.number("ilvl"), 0), listLevels-1)
		case "start":
			list.levels[depth].start = n.number("val")
		case "startOverride":
			list.restarts[depth] = n.number("val")
		case "numFmt":
			list.levels[depth].format = n.attr("val")
		case "isLgl":
			list.levels[depth].legal = settingOf(n) == settingOn
		case "lvlText":
			list.levels[depth].pattern = n.attr("val")
		}
	}
	if definition.name == "num" {
		lists[definition.attr("numId")] = list
	} else {
		lists["abstract "+definition.attr("abstractNumId")] = list
	}
}

// next returns the label of a list's next paragraph.
func (lists wordLists) next(id string, depth int) string {
	const longestPattern = 100
	list, ok := lists[id]
	if !ok || depth < 0 || depth >= listLevels {
		return ""
	}
	level := &list.levels[depth]
	if level.begun {
		level.ahead++
	}
	level.begun = true
	if start, ok := list.restarts[depth]; ok {
		level.ahead = start - level.start
		delete(list.restarts, depth)
	}
	for deeper := depth + 1; deeper < listLevels; deeper++ {
		list.levels[deeper].ahead, list.levels[deeper].begun = 0, false
	}
	if level.format == "bullet" || len(level.pattern) > longestPattern {
		return "-"
	}
	label := level.pattern
	for i, outer := range list.levels[:depth+1] {
		if level.legal && outer.format != "decimalZero" {
			outer.format = ""
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), outer.numeral())
	}
	return label
}

func (l listLevel) numeral() string {
	n := l.start + l.ahead
	numeral := strconv.Itoa(n)
	switch {
	case l.format == "none":
		return ""
	case l.format == "decimalZero" && len(numeral) == 1:
		return "0" + numeral
	case n < 1 || n > 399:
	case strings.HasSuffix(l.format, "Letter"):
		numeral = strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case strings.HasSuffix(l.format, "Roman"):
		numeral = strings.Repeat("c", n/100) +
			[...]string{"", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"}[n/10%10] +
			[...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}[n%10]
	}
	if strings.HasPrefix(l.format, "upper") {
		return strings.ToUpper(numeral)
	}
	return numeral
}
