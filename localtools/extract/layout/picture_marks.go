package layout

import "slices"

// dropRepeatedPictures leaves out logos and backgrounds: what is small and on several pages, or on a third of them.
func (d *Document) dropRepeatedPictures() {
	const several, small = 3, 0.25 // of the page's height
	pages := map[Signature][]int{}
	for i, page := range d.Pages {
		for _, picture := range page.Pictures {
			pages[picture.Signature] = slices.Compact(append(pages[picture.Signature], i))
		}
	}
	for i := range d.Pages {
		page := &d.Pages[i]
		for j := range page.Pictures {
			picture := &page.Pictures[j]
			copies := len(pages[picture.Signature])
			isSmall := picture.Box.Height() < small*(page.Bottom-page.Top)
			if picture.Signature != (Signature{}) && copies >= max(2, min(several, len(d.Pages))) && (isSmall || 3*copies >= len(d.Pages)) {
				picture.Doubtful = true
			}
		}
	}
}

// markLabels keeps the lines in and around a picture from becoming headings. A title may be set over a photograph.
func (p *Page) markLabels(body float32) {
	for i := range p.Blocks {
		line := &p.Blocks[i]
		isLabel := func(picture Picture) bool {
			return picture.isLabelledBy(line) && (line.Size <= body || line.Size < 1.5*body && picture.Box.Holds(line.Box.Centre()))
		}
		if line.isLine() && slices.ContainsFunc(p.Pictures, isLabel) {
			line.Role = Label
		}
	}
}

func (p Picture) isLabelledBy(line *Block) bool {
	around := p.Box
	if p.Plot.Area() > 0 {
		around = p.Box.Grown(labelGap)
		around.Top = p.Box.Top - line.Size // further up stands its title, or the heading of its section
	}
	return !p.Doubtful && around.Holds(line.Box.Centre())
}

// markPictures gives each picture a block, into which its caption moves.
func (p *Page) markPictures() {
	p.Pictures = slices.DeleteFunc(p.Pictures, func(picture Picture) bool { return picture.Doubtful && p.captionOf(picture) < 0 })
	// The panels of a figure share its caption.
	var figures []Picture
	var captions []int
	for _, picture := range p.Pictures {
		caption := p.captionOf(picture)
		if at := slices.Index(captions, caption); caption >= 0 && at >= 0 {
			figures[at].Box = figures[at].Box.Union(picture.Box)
		} else {
			figures, captions = append(figures, picture), append(captions, caption)
		}
	}
	p.Pictures = figures
	marks := make([]Block, len(figures))
	isCaption := map[int]bool{}
	for i, start := range captions {
		marks[i] = Block{Role: PictureMark, Box: figures[i].Box}
		for line := start; start >= 0 && (line == start || p.continuesCaption(line, start)); line++ {
			marks[i].Text, isCaption[line] = joinLines(marks[i].Text, p.Blocks[line].Text), true
		}
	}
	before := map[int][]Block{}
	for i, mark := range marks {
		at := p.placeOf(figures[i], captions[i])
		before[at] = append(before[at], mark)
	}
	if len(marks) == 0 {
		return
	}
	var blocks []Block
	for i, block := range p.Blocks {
		blocks = append(blocks, before[i]...)
		if !isCaption[i] {
			blocks = append(blocks, block)
		}
	}
	p.Blocks = slices.Concat(blocks, before[len(p.Blocks)])
}

// captionOf returns the index of the nearest line such as "Figure 3: Sales" that is above, below or in a picture, or -1.
func (p *Page) captionOf(picture Picture) int {
	const farthest = 5 // ems
	nearest := -1
	for i := range p.Blocks {
		line := &p.Blocks[i]
		distance := line.Box.distanceTo(picture.Box)
		if !line.mayBeCaption() || line.Box.gapTo(picture.Box) > line.Size && line.Box.Top < picture.Box.Bottom && line.Box.Bottom > picture.Box.Top ||
			distance > farthest*line.Size || !isPictureTitle(line.Text) {
			continue
		}
		// A sentence may wrap just before "Figure 3."
		wraps := i > 0 && p.Blocks[i-1].isLine() && line.follows(&p.Blocks[i-1]) && p.Blocks[i-1].Box.Width() > 15*line.Size
		if !wraps && (nearest < 0 || distance < p.Blocks[nearest].Box.distanceTo(picture.Box)) {
			nearest = i
		}
	}
	return nearest
}

func (b *Block) mayBeCaption() bool { return b.isLine() || b.Role == Label }

func (p *Page) continuesCaption(i, start int) bool {
	if i == len(p.Blocks) || i-start == longestCaption {
		return false
	}
	line, above := &p.Blocks[i], &p.Blocks[i-1]
	return line.mayBeCaption() && line.follows(above) && abs(line.Size-above.Size) < 0.3 && !isPictureTitle(line.Text)
}

// placeOf returns the index of the block before which a picture stands: its first
// label or its caption, or else beside the nearest text above or below it.
func (p *Page) placeOf(picture Picture, caption int) int {
	nearest := -1
	// Text in the same column is nearer than any beside it.
	distance := func(i int) float32 {
		return p.Blocks[i].Box.distanceTo(picture.Box) + (p.Bottom-p.Top)*float32(count(p.Blocks[i].Box.gapTo(picture.Box) > 0))
	}
	for i := range p.Blocks {
		block := &p.Blocks[i]
		if i == caption || block.Role == Label && picture.isLabelledBy(block) {
			return i
		}
		if block.Role != Furniture && block.Size > 0 && !block.Aside && (nearest < 0 || distance(i) < distance(nearest)) {
			nearest = i
		}
	}
	if nearest < 0 {
		return 0
	}
	at := nearest + count(p.Blocks[nearest].Box.Centre().Y < picture.Box.Centre().Y)
	// It parts no paragraph, and no table from its caption.
	for at > 0 && at < len(p.Blocks) && (p.Blocks[at-1].Role == Caption || endsInHyphen(p.Blocks[at-1].Text) || p.Blocks[at].isLine() && p.Blocks[at].follows(&p.Blocks[at-1])) {
		at--
	}
	return at
}
