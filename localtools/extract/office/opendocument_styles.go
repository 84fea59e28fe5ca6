package office

import (
	"cmp"
	"strconv"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/numbering"
	"docagent/localtools/extract/internal/xmltree"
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
	isClipped                                    bool
}

func newOpenStyles() openStyles {
	return openStyles{byName: map[styleName]openStyle{}, fonts: map[string]string{}}
}

func (s openStyles) define(n xmltree.Node) {
	switch n.Name {
	case "font-face":
		s.fonts[n.Attr("name")] = n.Attr("font-family")
	case "style":
		style := openStyle{parent: n.Attr("parent-style-name")}
		for p := range n.Children() {
			style.isClipped = style.isClipped || strings.ContainsAny(p.Attr("clip"), "123456789")
			if p.Name == "text-properties" {
				style.lineThrough = cmp.Or(p.Attr("text-line-through-style"), p.Attr("text-line-through-type")) // Calc may write only the second
				style.position, style.display = p.Attr("text-position"), p.Attr("display")
				style.font = cmp.Or(s.fonts[p.Attr("font-name")], p.Attr("font-name"), p.Attr("font-family"))
			} else if p.Attr("display") == "false" || p.Attr("visibility") == "hidden" {
				style.hidesWhole = true
			}
		}
		s.byName[styleName{n.Attr("family"), n.Attr("name")}] = style
	}
}

// apply changes in text whatever the named style sets.
func (s openStyles) apply(family, name string, text *doc.Style) {
	var all openStyle
	for i := 0; i < doc.LongestStyleChain && name != ""; i++ {
		style := s.byName[styleName{family, name}]
		all.lineThrough, all.position = cmp.Or(all.lineThrough, style.lineThrough), cmp.Or(all.position, style.position)
		all.display, all.font = cmp.Or(all.display, style.display), cmp.Or(all.font, style.font)
		name = style.parent
	}
	if all.lineThrough != "" {
		text.Struck = all.lineThrough != "none"
	}
	if all.position != "" {
		text.Script = scriptAt(all.position)
	}
	if all.display != "" {
		text.Hidden = all.display == "none"
	}
	if all.font != "" {
		text.Font = doc.SymbolFontNamed(all.font)
	}
}

// scriptAt reads a position such as "super 58%" or "-33% 100%".
func scriptAt(position string) doc.Script {
	const leastShift = 15 // less only lines text up with its neighbours
	height, _, _ := strings.Cut(position, " ")
	switch percent, _ := strconv.ParseFloat(strings.TrimSuffix(height, "%"), 64); {
	case height == "super" || percent >= leastShift:
		return doc.Superscript
	case height == "sub" || percent <= -leastShift:
		return doc.Subscript
	}
	return doc.Baseline
}

func (s openStyles) hides(family string, n xmltree.Node) bool {
	return s.byName[styleName{family, n.Attr("style-name")}].hidesWhole
}

// clips reports whether a frame shows only a part of its picture.
func (s openStyles) clips(frame xmltree.Node) bool {
	name := frame.Attr("style-name")
	return s.byName[styleName{"graphic", name}].isClipped || s.byName[styleName{"presentation", name}].isClipped
}

func (s openStyles) isTitle(name string) bool {
	return name == "Title" || s.byName[styleName{"paragraph", name}].parent == "Title" && name != "Subtitle"
}

// openLists works out the numbers of list items and headings, which are not in the text.
type openLists struct {
	styles   map[string][numbering.MaxDepth]numbering.Level
	counters numbering.Lists   // by a key of our own
	keys     map[string]string // of each list with an id, and of the latest in each style
	current  string            // the key of the list that is open
	depth    int
}

const outlineKey = "outline"

func newOpenLists() openLists {
	return openLists{styles: map[string][numbering.MaxDepth]numbering.Level{}, counters: numbering.Lists{}, keys: map[string]string{}}
}

func (l *openLists) define(style xmltree.Node) {
	if style.Name != "list-style" && style.Name != "outline-style" {
		return
	}
	levels := bulletLevels()
	for n := range style.Children() {
		depth := n.Number("level") - 1
		if depth < 0 || depth >= numbering.MaxDepth || n.Name != "list-level-style-number" && n.Name != "outline-level-style" {
			continue
		}
		var numbers []string
		for shown := max(depth+1-max(n.Number("display-levels"), 1), 0); shown <= depth; shown++ {
			if shown == depth || levels[shown].Format != "none" {
				numbers = append(numbers, "%"+strconv.Itoa(shown+1))
			}
		}
		pattern := n.Attr("num-prefix") + strings.Join(numbers, ".") + n.Attr("num-suffix")
		if exact := n.Attr("num-list-format"); exact != "" { // such as "%1%(%2%)"
			pattern = strings.NewReplacer("1%", "1", "2%", "2", "3%", "3", "4%", "4", "5%", "5", "6%", "6", "7%", "7", "8%", "8", "9%", "9").Replace(exact)
		}
		start, _ := strconv.Atoi(n.AttrOr("start-value", "1"))
		levels[depth] = numbering.Level{Pattern: pattern, Format: "none", Start: start}
		if example := n.Attr("num-format"); example != "" {
			levels[depth].Format = numbering.FormatLike(example)
		}
	}
	if style.Name == "outline-style" {
		l.counters[outlineKey] = numbering.List{Levels: &levels, Restarts: map[int]int{}}
	}
	l.styles[style.Attr("name")] = levels
}

func bulletLevels() (levels [numbering.MaxDepth]numbering.Level) {
	for i := range levels {
		levels[i].Format = "bullet"
	}
	return levels
}

// enter opens a list, and returns what closes it.
func (l *openLists) enter(list xmltree.Node) (leave func()) {
	outer, style := l.current, list.Attr("style-name")
	if l.depth == 0 {
		l.current = l.keys["id "+list.Attr("continue-list")]
		if l.current == "" && list.Attr("continue-numbering") == "true" {
			l.current = l.keys["style "+style]
		}
	}
	// Some programs give each level a style, rather than one to the whole list.
	if levels, ok := l.styles[style]; l.current == "" || ok && l.depth > 0 && l.keys["style "+style] != l.current {
		if !ok {
			levels = bulletLevels()
		}
		l.current = strconv.Itoa(len(l.counters))
		l.counters[l.current] = numbering.List{Levels: &levels, Restarts: map[int]int{}}
	}
	l.keys["style "+style] = l.current
	if id := list.Attr("id"); id != "" {
		l.keys["id "+id] = l.current
	}
	l.depth++
	return func() { l.current, l.depth = outer, l.depth-1 }
}

func (l *openLists) itemLabel(item xmltree.Node) string {
	return l.label(l.current, item, min(l.depth, numbering.MaxDepth))
}

func (l *openLists) headingLabel(heading xmltree.Node, level int) string {
	if label := l.label(outlineKey, heading, level); label != "- " {
		return label
	}
	return ""
}

func (l *openLists) label(key string, n xmltree.Node, level int) string {
	if list, ok := l.counters[key]; ok && n.Attr("start-value") != "" {
		list.Restarts[level-1] = n.Number("start-value")
	}
	if label := strings.TrimSpace(l.counters.Next(key, level-1)); label != "" {
		return label + " "
	}
	return ""
}
