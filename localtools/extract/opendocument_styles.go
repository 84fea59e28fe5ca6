package extract

import (
	"cmp"
	"strconv"
	"strings"
)

// openStyles holds what matters here of an OpenDocument file's styles.
type openStyles struct {
	byName map[styleName]openStyle
	fonts  map[string]string // the family of each font's name
}

type styleName struct{ family, name string }

// An openStyle has the values of its attributes. An empty one is inherited.
type openStyle struct {
	parent, lineThrough, position, display, font string
	hidesWhole                                   bool // a sheet or a slide
}

// longestStyleChain ends a search among styles that are based on each other in a circle.
const longestStyleChain = 16

func newOpenStyles() openStyles {
	return openStyles{byName: map[styleName]openStyle{}, fonts: map[string]string{}}
}

func (s openStyles) define(n node) {
	switch n.name {
	case "font-face":
		s.fonts[n.attr("name")] = n.attr("font-family")
	case "style":
		style := openStyle{parent: n.attr("parent-style-name")}
		for p := range n.children() {
			if p.name == "text-properties" {
				style.lineThrough = cmp.Or(p.attr("text-line-through-style"), p.attr("text-line-through-type")) // Calc may write only the second
				style.position, style.display = p.attr("text-position"), p.attr("display")
				style.font = cmp.Or(s.fonts[p.attr("font-name")], p.attr("font-name"), p.attr("font-family"))
			} else if p.attr("display") == "false" || p.attr("visibility") == "hidden" {
				style.hidesWhole = true
			}
		}
		s.byName[styleName{n.attr("family"), n.attr("name")}] = style
	}
}

// apply changes in text whatever the named style sets.
func (s openStyles) apply(family, name string, text *textStyle) {
	var all openStyle
	for i := 0; i < longestStyleChain && name != ""; i++ {
		style := s.byName[styleName{family, name}]
		all.lineThrough, all.position = cmp.Or(all.lineThrough, style.lineThrough), cmp.Or(all.position, style.position)
		all.display, all.font = cmp.Or(all.display, style.display), cmp.Or(all.font, style.font)
		name = style.parent
	}
	if all.lineThrough != "" {
		text.struck = all.lineThrough != "none"
	}
	if all.position != "" {
		text.script = scriptAt(all.position)
	}
	if all.display != "" {
		text.hidden = all.display == "none"
	}
	if all.font != "" {
		text.font = symbolFontNamed(all.font)
	}
}

// scriptAt reads a position such as "super 58%" or "-33% 100%".
func scriptAt(position string) script {
	const leastShift = 15 // less only lines text up with its neighbours
	height, _, _ := strings.Cut(position, " ")
	switch percent, _ := strconv.ParseFloat(strings.TrimSuffix(height, "%"), 64); {
	case height == "super" || percent >= leastShift:
		return superscript
	case height == "sub" || percent <= -leastShift:
		return subscript
	}
	return baseline
}

func (s openStyles) hides(family string, n node) bool {
	return s.byName[styleName{family, n.attr("style-name")}].hidesWhole
}

func (s openStyles) isTitle(name string) bool {
	return name == "Title" || s.byName[styleName{"paragraph", name}].parent == "Title" && name != "Subtitle"
}

// openLists works out the numbers of list items and headings, which are not in the text.
type openLists struct {
	styles   map[string][listLevels]listLevel
	counters wordLists         // by a key of our own
	keys     map[string]string // of each list with an id, and of the latest in each style
	current  string            // the key of the list that is open
	depth    int
}

const outlineKey = "outline"

func newOpenLists() openLists {
	return openLists{styles: map[string][listLevels]listLevel{}, counters: wordLists{}, keys: map[string]string{}}
}

func (l *openLists) define(style node) {
	if style.name != "list-style" && style.name != "outline-style" {
		return
	}
	levels := bulletLevels()
	for n := range style.children() {
		depth := n.number("level") - 1
		if depth < 0 || depth >= listLevels || n.name != "list-level-style-number" && n.name != "outline-level-style" {
			continue
		}
		var numbers []string
		for shown := max(depth+1-max(n.number("display-levels"), 1), 0); shown <= depth; shown++ {
			if shown == depth || levels[shown].format != "none" {
				numbers = append(numbers, "%"+strconv.Itoa(shown+1))
			}
		}
		pattern := n.attr("num-prefix") + strings.Join(numbers, ".") + n.attr("num-suffix")
		if exact := n.attr("num-list-format"); exact != "" { // such as "%1%(%2%)"
			pattern = strings.NewReplacer("1%", "1", "2%", "2", "3%", "3", "4%", "4", "5%", "5", "6%", "6", "7%", "7", "8%", "8", "9%", "9").Replace(exact)
		}
		start, _ := strconv.Atoi(n.attrOr("start-value", "1"))
		levels[depth] = listLevel{pattern: pattern, format: openNumberFormat(n.attr("num-format")), start: start}
	}
	if style.name == "outline-style" {
		l.counters[outlineKey] = wordList{levels: &levels, restarts: map[int]int{}}
	}
	l.styles[style.attr("name")] = levels
}

func bulletLevels() (levels [listLevels]listLevel) {
	for i := range levels {
		levels[i].format = "bullet"
	}
	return levels
}

func openNumberFormat(example string) string {
	switch example {
	case "":
		return "none"
	case "a":
		return "lowerLetter"
	case "A":
		return "upperLetter"
	case "i":
		return "lowerRoman"
	case "I":
		return "upperRoman"
	}
	return "decimal"
}

// enter opens a list, and returns what closes it.
func (l *openLists) enter(list node) (leave func()) {
	outer, style := l.current, list.attr("style-name")
	if l.depth == 0 {
		l.current = l.keys["id "+list.attr("continue-list")]
		if l.current == "" && list.attr("continue-numbering") == "true" {
			l.current = l.keys["style "+style]
		}
	}
	// Some programs give each level a style, rather than one to the whole list.
	if levels, ok := l.styles[style]; l.current == "" || ok && l.depth > 0 && l.keys["style "+style] != l.current {
		if !ok {
			levels = bulletLevels()
		}
		l.current = strconv.Itoa(len(l.counters))
		l.counters[l.current] = wordList{levels: &levels, restarts: map[int]int{}}
	}
	l.keys["style "+style] = l.current
	if id := list.attr("id"); id != "" {
		l.keys["id "+id] = l.current
	}
	l.depth++
	return func() { l.current, l.depth = outer, l.depth-1 }
}

func (l *openLists) itemLabel(item node) string {
	return l.label(l.current, item, min(l.depth, listLevels))
}

func (l *openLists) headingLabel(heading node, level int) string {
	if label := l.label(outlineKey, heading, level); label != "- " {
		return label
	}
	return ""
}

func (l *openLists) label(key string, n node, level int) string {
	if list, ok := l.counters[key]; ok && n.attr("start-value") != "" {
		list.restarts[level-1] = n.number("start-value")
	}
	if label := strings.TrimSpace(l.counters.next(key, level-1)); label != "" {
		return label + " "
	}
	return ""
}
