package layout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// markFurniture finds the lines at the top and bottom of pages that repeat, but
// for a number that counts the pages. A line with any other number that changes,
// such as a balance carried forward, is content.
func (d *Document) markFurniture(body float32) {
	type sighting struct {
		page  int
		block *Block
	}
	sightings := map[furnitureKey][]sighting{}
	for page := range d.Pages {
		for _, block := range d.Pages[page].edgeLines(body) {
			for _, key := range furnitureKeys(block, &d.Pages[page], page) {
				if seen := sightings[key]; len(seen) == 0 || seen[len(seen)-1].page != page {
					sightings[key] = append(seen, sighting{page, block})
				}
			}
		}
	}
	for key, seen := range sightings {
		const nearby = 2 // left and right pages may differ
		for i, s := range seen {
			repeats := i > 0 && s.page-seen[i-1].page <= nearby || i+1 < len(seen) && seen[i+1].page-s.page <= nearby
			isPageNumber := key.counts && countLetters(key.text) <= len("page of")
			if repeats && len(seen) >= min(3, len(d.Pages)) || isPageNumber && (repeats || key.offset == 1 && d.Pages[s.page].inMargin(s.block)) {
				s.block.Role = Furniture
			}
		}
	}
}

// A furnitureKey is what the copies of a running header or footer have in common.
type furnitureKey struct {
	text   string
	atTop  bool
	counts bool // text lacks a number, which is the page's index plus offset
	offset int
}

func furnitureKeys(block *Block, page *Page, index int) (keys []furnitureKey) {
	text, atTop := block.Text, block.Box.Top < (page.Top+page.Bottom)/2
	if page.inMargin(block) {
		keys = append(keys, furnitureKey{text: text, atTop: atTop})
		if number := romanNumber(text); number > 0 {
			keys = append(keys, furnitureKey{counts: true, offset: number - index})
		}
	} else if countLetters(text) > len("page of") { // a page number may follow a short page's text
		return nil
	}
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isDigit(rune(text[end])) {
			end++
		}
		if number, err := strconv.Atoi(text[start:end]); err == nil && end-start <= 4 {
			rest := text[:start] + text[end:]
			if page.inMargin(block) || isPageLabel(rest) {
				keys = append(keys, furnitureKey{text: rest, counts: true, offset: number - index})
			}
		}
		start = end
	}
	return keys
}

// isPageLabel knows what is left of "- 3 -" or "Page 3 of 9" without the 3.
func isPageLabel(rest string) bool {
	return strings.Trim(rest, "-–— ") == "" || strings.HasPrefix(strings.ToLower(rest), "page ")
}

func romanNumber(text string) int {
	return 1 + slices.Index([]string{"i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv", "xvi"}, text)
}

func (p *Page) inMargin(b *Block) bool {
	margin := 0.125 * (p.Bottom - p.Top)
	return b.Box.Bottom < p.Top+margin || b.Box.Top > p.Bottom-margin
}

// edgeLines returns the few lines at the top and bottom that a gap sets off from the rest.
func (p *Page) edgeLines(body float32) (edges []*Block) {
	const most = 4
	var blocks []*Block
	for i := range p.Blocks {
		if block := &p.Blocks[i]; block.Size > 0 && !block.Aside {
			blocks = append(blocks, block)
		}
	}
	if len(blocks) < 2 { // a page's only line is its text
		return slices.DeleteFunc(blocks, func(b *Block) bool { return b.Table != nil || countLetters(b.Text) > 0 })
	}
	slices.SortStableFunc(blocks, func(a, b *Block) int { return cmp.Compare(a.Box.Centre().Y, b.Box.Centre().Y) })
	for range 2 {
		taken := 0
		for i, block := range blocks[:min(most, len(blocks)-1)] {
			if block.Table != nil || block.Size > 1.3*body {
				break
			}
			next := blocks[i+1]
			if max(next.Box.Top-block.Box.Bottom, block.Box.Top-next.Box.Bottom) > 0.9*min(block.Size, next.Size) {
				edges, taken = append(edges, blocks[taken:i+1]...), i+1
			}
		}
		slices.Reverse(blocks)
	}
	return edges
}
