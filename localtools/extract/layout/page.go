// Package layout works out what a reader sees on printed pages from the places
// of their words: lines, tables, pictures, headings and running headers. [Arrange] does
// what needs one page, and [Document.Finish] what needs them all.
//
// Distances are in points, or in ems: multiples of the size of the type.
package layout

import (
	"cmp"
	"maps"
	"slices"
)

// A Sheet is what is drawn on one page.
type Sheet struct {
	Bounds Box
	Words  []Word // in the order in which they are drawn, which is taken for reading order
	Rules  []Box  // thin lines, across or down
	Fields []Field
	Shapes []Shape
	// MayBeScan says that the page has no words of its own in ink, apart from a stamp.
	MayBeScan bool
}

// A Word is text with no space in it, on one baseline. Its place is given on
// the page as turned by its Angle.
type Word struct {
	Text                        string
	Left, Right, Baseline, Size float32
	Angle                       Angle
	Before                      Gap
	Bold, Mono, Struck          bool
	// Anew says that the word starts a new run of text in the file, as a cell would.
	Anew bool
}

// A Gap is what the file puts between a word and the one before.
type Gap uint8

// The gaps. Where the file is Unsure, the words' places decide.
const (
	Space Gap = iota
	Joined
	Unsure
	cellGap
)

// Box returns where the word's letters are on the unturned page.
func (w *Word) Box() Box { return w.box().Turned(-w.Angle) }

func (w *Word) box() Box { return Box{w.Left, w.Baseline - 0.7*w.Size, w.Right, w.Baseline} }

// A Page is the lines and tables of a page, in reading order.
type Page struct {
	Blocks []Block
	// Pictures may hold logos and the like until [Document.Finish], which gives each of the others a block.
	Pictures []Picture
	// Angle is that of the page's text. Its boxes are given as turned by that, to be read.
	Angle Angle
	// Top and Bottom are the page's edges.
	Top, Bottom float32
	// NeedsOCR is for the caller to say that the page shows text that Blocks lack.
	NeedsOCR bool
	// Unread is for the caller to say what else they lack.
	Unread string
}

// A Block is a line of text, a table, or the mark of a picture.
type Block struct {
	Role  Role
	Level int    // of a Heading, from 1
	Text  string // see [Runs]
	Table *Table
	// Row is a line with wide gaps as cells, in case it is part of a table on another page.
	Row *Table

	Box  Box
	Size float32 // of its smallest type, apart from exponents; 0 if it has no place
	Bold bool    // all of it
	// StartsBold says that its first word is bold.
	StartsBold bool
	// Aside says that it is at an angle to the page's text.
	Aside bool
}

// A Role is the part that a block plays.
type Role uint8

// The roles.
const (
	Body Role = iota
	Heading
	Caption // of the table that follows
	Tabular
	Furniture   // a running header, a footer or a page number
	Label       // in a picture
	PictureMark // whose Text is the picture's caption
)

// TextBytes returns the size of the page's text.
func (p Page) TextBytes() (size int) {
	for _, block := range p.Blocks {
		size += len(block.Text)
		for text := range block.Table.texts() {
			size += len(*text) + 1
		}
	}
	return size
}

// Arrange finds a page's lines, tables and pictures. It may change sheet's words.
func Arrange(sheet Sheet) Page {
	words, notes := placeFields(sheet.Words, sheet.Fields)
	var page Page
	groups := byAngle(words)
	if len(groups) == 0 {
		page.findPictures(sheet, nil)
	}
	for i, group := range groups {
		angle := group[0].Angle
		rules := newRules(sheet.Rules, angle)
		all := withoutShadows(phrases(mendWords(group, rules), rules))
		findTables(all, rules)
		if i == 0 {
			page.Angle = angle
			page.findPictures(sheet, all)
		}
		page.freeLabels(all, angle)
		for _, block := range blocksOf(all) {
			block.Aside = i > 0
			page.Blocks = append(page.Blocks, block)
		}
	}
	bounds := sheet.Bounds.Turned(page.Angle)
	page.Top, page.Bottom = bounds.Top, bounds.Bottom
	for _, note := range notes {
		page.Blocks = append(page.Blocks, Block{Text: note})
	}
	return page
}

// MainAngle returns the direction that most words run in.
func MainAngle(words []Word) Angle {
	if groups := byAngle(words); len(groups) > 0 {
		return groups[0][0].Angle
	}
	return 0
}

// byAngle groups words by their direction, the commonest first.
func byAngle(words []Word) [][]Word {
	if len(words) > 0 && !slices.ContainsFunc(words, func(w Word) bool { return w.Angle != words[0].Angle }) {
		return [][]Word{words}
	}
	groups := map[Angle][]Word{}
	for _, word := range words {
		groups[word.Angle] = append(groups[word.Angle], word)
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b []Word) int {
		return cmp.Or(len(b)-len(a), int(a[0].Angle-b[0].Angle))
	})
}

func findTables(all []*phrase, rules rules) {
	findRuledTables(all, rules)
	for _, region := range regions(all) {
		findAlignedTables(region, rules)
	}
}

// blocksOf returns the tables that the phrases are in, and lines of the others.
func blocksOf(all []*phrase) (blocks []Block) {
	slices.SortStableFunc(all, func(a, b *phrase) int { return a.order - b.order })

	var previous *phrase // the end of the last block, if that is a line
	for _, p := range all {
		switch {
		case p.table != nil:
			if !p.table.placed {
				blocks = append(blocks, Block{Role: Tabular, Table: p.table, Box: p.table.box, Size: p.size})
				p.table.placed, previous = true, nil
			}
			continue
		case previous != nil && abs(p.baseline-previous.baseline) < 0.5*max(p.size, previous.size) && p.Left > previous.Left:
			line := &blocks[len(blocks)-1]
			if line.Row == nil {
				line.Row = &Table{Rows: [][]string{{line.Text}}, Columns: []Box{line.Box}}
			}
			line.Row.Rows[0], line.Row.Columns = append(line.Row.Rows[0], p.text), append(line.Row.Columns, p.Box)
			line.Text += " " + p.text
			line.Box, line.Size, line.Bold = line.Box.Union(p.Box), min(line.Size, p.smallest), line.Bold && p.bold
		default:
			blocks = append(blocks, Block{Text: p.text, Box: p.Box, Size: p.smallest, Bold: p.bold, StartsBold: p.startsBold})
		}
		previous = p
	}
	return joinStackedLetters(blocks)
}
