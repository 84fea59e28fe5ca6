package layout

import (
	"strings"
	"unicode"

	"docagent/internal/lang"
)

const longestCaption = 6 // lines

// isNumbered reports whether text starts with one of the words and a number: Table 3, TABLE IV.
func isNumbered(text string, words lang.Words) bool {
	word, rest, _ := strings.Cut(text, " ")
	number, _, _ := strings.Cut(rest, " ")
	return len(word) < 10 && words.Has(strings.ToLower(word)) && number != "" &&
		(strings.ContainsFunc(number, lang.IsDigit) || strings.Trim(number, "IVXL.:") == "")
}

func isTableTitle(text string) bool {
	return isTitle(text, "table tab. tabelle tableau tabla tabella tabela tabel exhibit")
}

func isPictureTitle(text string) bool {
	return isTitle(text, "figure fig. fig chart graph diagram map photo plate abbildung abb. grafik figura gráfico grafico graphique figuur рис.")
}

func isTitle(text string, labels lang.Words) bool {
	if !isNumbered(text, labels) {
		return false
	}
	words := strings.Fields(text)
	return len(words) < 3 || !startsLower(words[2]) || unicode.IsPunct(lastRune(words[1])) // not "Table 3 shows"
}

// markTableTitles finds each table's numbered title, and moves one from below it to above.
func (p *Page) markTableTitles() {
	blocks := p.Blocks
	for start := 0; start < len(blocks); start++ {
		if !blocks[start].isLine() || !isTableTitle(blocks[start].Text) {
			continue
		}
		end := start + 1
		for end < len(blocks) && end-start < longestCaption && blocks[end].isLine() && (blocks[end].follows(&blocks[end-1]) || isUnits(blocks[end].Text)) {
			end++
		}
		const far = 1000
		toNext, toPrevious := float32(far), float32(far)
		if end < len(blocks) && blocks[end].Role == Tabular {
			toNext = abs(blocks[end].Box.Top - blocks[end-1].Box.Bottom)
		}
		if start > 0 && blocks[start-1].Role == Tabular && (start < 2 || blocks[start-2].Role != Caption) {
			toPrevious = abs(blocks[start].Box.Top - blocks[start-1].Box.Bottom)
		}
		if min(toNext, toPrevious) > 5*blocks[start].Size {
			continue
		}
		for i := start; i < end; i++ {
			blocks[i].Role = Caption
		}
		if toPrevious < toNext {
			table := blocks[start-1]
			copy(blocks[start-1:], blocks[start:end])
			blocks[end-1] = table
		}
		start = end - 1
	}
}

// isUnits knows a line such as "(in millions, except per share)".
func isUnits(text string) bool {
	text = strings.ToLower(baselineText(text))
	return len(text) < 120 && (strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") ||
		strings.Contains(text, "in millions") || strings.Contains(text, "in thousands"))
}

// markTableIntroductions makes a caption of the units above a table, and of the
// short paragraph that leads into it.
func (p *Page) markTableIntroductions() {
	const longest = 3
	blocks := p.Blocks
	for table := range blocks {
		if blocks[table].Role != Tabular {
			continue
		}
		isClose := func(i int) bool {
			return i >= 0 && blocks[i].isLine() && abs(blocks[i+1].Box.Top-blocks[i].Box.Bottom) < 4*blocks[i].Size
		}
		end := table
		for isClose(end-1) && isUnits(blocks[end-1].Text) && (!isClose(end-2) || strings.HasPrefix(blocks[end-1].Text, "(")) {
			end--
			blocks[end].Role = Caption
		}
		if !isClose(end - 1) {
			continue
		}
		start := end - 1
		for start > 0 && blocks[start-1].isLine() && blocks[start].follows(&blocks[start-1]) && end-start <= longest {
			start--
		}
		last := baselineText(blocks[end-1].Text)
		standsAlone := end-start == 1 && !strings.HasSuffix(last, ".")
		if standsAlone || strings.HasSuffix(last, ":") || isUnits(last) {
			for i := max(start, end-longest); i < end; i++ {
				blocks[i].Role = Caption
			}
		}
	}
}
