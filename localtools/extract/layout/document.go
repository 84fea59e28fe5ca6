package layout

import (
	"iter"
	"math"
)

// A Document is arranged pages, and their outline if they have one.
type Document struct {
	Pages     []Page
	Bookmarks []Bookmark
}

// Finish gives blocks the roles that only the whole document shows, and joins
// the words that were broken at the end of a line.
func (d *Document) Finish() {
	body := d.bodySize()
	d.markFurniture(body)
	d.dropRepeatedPictures()
	for i := range d.Pages {
		d.Pages[i].markLabels(body)
	}
	d.continueTables()
	for i := range d.Pages {
		d.Pages[i].markTableTitles()
	}
	d.markHeadings(body)
	for i := range d.Pages {
		d.Pages[i].markTableIntroductions()
		d.Pages[i].markPictures()
	}
	d.mendHyphens()
}

// blocks yields every block, with the index of its page.
func (d *Document) blocks() iter.Seq2[int, *Block] {
	return func(yield func(int, *Block) bool) {
		for page := range d.Pages {
			for i := range d.Pages[page].Blocks {
				if !yield(page, &d.Pages[page].Blocks[i]) {
					return
				}
			}
		}
	}
}

// bodySize returns the size of type that most of the text is in.
func (d *Document) bodySize() (body float32) {
	bytes := map[float32]int{}
	for _, block := range d.blocks() {
		size := roundSize(block.Size)
		if size == 0 {
			continue
		}
		bytes[size] += len(block.Text)
		for text := range block.Table.texts() {
			bytes[size] += len(*text) / 4 // tables are often set smaller
		}
		if bytes[size] > bytes[body] {
			body = size
		}
	}
	return body
}

func roundSize(size float32) float32 { return float32(math.Round(2*float64(size)) / 2) }

// isLine reports whether b is a line of the page's main text that has no other role yet.
func (b *Block) isLine() bool { return b.Role == Body && b.Size > 0 && !b.Aside }

// follows reports whether b is the next line of the paragraph that above is in.
func (b *Block) follows(above *Block) bool {
	distance := b.Box.Bottom - above.Box.Bottom
	return distance > 0 && distance < 1.45*max(b.Size, above.Size) && b.Box.gapTo(above.Box) < 0
}
