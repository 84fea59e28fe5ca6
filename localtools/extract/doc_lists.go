package extract

import (
	"strconv"
	"strings"
)

func (d *docFile) readLists() {
	const listSize, useSize, maxUses = 28, 16, 2047
	d.lists = wordLists{}
	if len(d.part(docListTable)) == 0 {
		return
	}
	// The levels follow the table, beyond its stated length.
	table := d.table.from(d.main.u32(0x9a + 8*docListTable))
	rest := table.from(2 + listSize*table.u16(0))
	byID := map[int]*[listLevels]listLevel{}
	for i := range table.u16(0) {
		list, levels, count := table.from(2+listSize*i), new([listLevels]listLevel), listLevels
		if hasOneLevel := list.u8(26)&1 != 0; hasOneLevel {
			count = 1
		}
		for depth := range count {
			levels[depth], rest = readListLevel(rest)
		}
		byID[list.u32(0)] = levels
	}

	const restarts, reformats = 0x10, 0x20
	uses := d.part(docListUses)
	rest = uses.from(4 + useSize*uses.u32(0))
	for i := range min(uses.u32(0), maxUses) {
		use := uses.from(4 + useSize*i)
		list := wordList{levels: byID[use.u32(0)], restarts: map[int]int{}}
		rest = rest.from(4)
		for range min(use.u8(12), listLevels) {
			level, flags := listLevel{start: rest.u32(0)}, rest.u8(4)
			depth := min(flags&15, listLevels-1)
			if rest = rest.from(8); flags&reformats != 0 {
				if level, rest = readListLevel(rest); list.levels != nil {
					own := *list.levels
					own[depth], list.levels = level, &own
				}
			}
			if flags&restarts != 0 {
				list.restarts[depth] = level.start
			}
		}
		if list.levels != nil {
			d.lists[strconv.Itoa(i+1)] = list
		}
	}
}

func readListLevel(stored record) (level listLevel, rest record) {
	const fixedSize, bullet, none = 28, 23, 255
	level = listLevel{start: stored.u32(0), format: "decimal"}
	switch format := stored.u8(4); format {
	case 1, 2, 3, 4:
		level.format = [...]string{"upperRoman", "lowerRoman", "upperLetter", "lowerLetter"}[format-1]
	case bullet:
		level.format = "bullet"
	case none:
		level.format = "none"
	}
	units, rest := stored.from(fixedSize + stored.u8(24) + stored.u8(25)).counted()
	var pattern strings.Builder
	for at := 0; at < len(units); at += 2 {
		if unit := units.u16(at); unit < listLevels { // the number of that level goes here
			pattern.WriteString("%" + strconv.Itoa(unit+1))
		} else {
			pattern.WriteRune(rune(unit))
		}
	}
	level.pattern = pattern.String()
	return level, rest
}
