// Package excerpt chooses what a model is shown of a search's hits. It reads each
// document as units, such as sentences and rows, that make up wholes, such as lists,
// tables and procedures. A whole is taken or left; one that cannot fit says what it lacks.
// Each excerpt is a true run of its document's text, so it can be cited as it is.
package excerpt

import (
	"cmp"
	"slices"
	"strings"

	"docagent/internal/display"
	"docagent/localtools/query"
	"docagent/localtools/rank"
	"docagent/localtools/terms"
)

// worthShare is the share of the best unit's worth below which none is shown, given
// usualBytes of room. More room lowers it in step.
const worthShare, usualBytes = 0.2, 2400

// Room is how many bytes excerpts may take up.
type Room struct {
	// Usual is filled when many hits are about as good, and is not when one clearly wins.
	Usual int
	// Most is never passed. Only the best hit, its versions and its close rivals may go beyond Usual.
	Most int
}

// A chooser fills its room with picks, each a unit and all that must go with it.
type chooser struct {
	room  Room
	size  func(string) int
	picks [][]*unit
	used  int
}

// Choose returns excerpts of hits, which come best first, and how many hits they
// are from. Those of one document stand together, in its order. size measures rendered text.
func Choose(found []rank.Hit, question string, weights terms.Weights, room Room, size func(string) int) (excerpts []display.Excerpt, hitsShown int) {
	wantsLinks, wantsPicture := asksForLinks(question), query.AsksAboutPicture(question)
	documents := documentsOf(found, wantsLinks)
	candidates := weigh(documents, weights, wantsLinks, wantsPicture)
	slices.SortStableFunc(candidates, func(a, b *unit) int { return cmp.Compare(b.worth, a.worth) })

	c := chooser{room: Room{min(room.Usual, room.Most), room.Most}, size: size}
	share := worthShare * usualBytes / float64(max(room.Usual, usualBytes))
	if end := slices.IndexFunc(candidates, func(u *unit) bool { return u.worth < share*candidates[0].worth }); end >= 0 {
		candidates = candidates[:end]
	}
	for i, u := range candidates {
		if i == 0 || u.piece.isBest && u.hasKeyword {
			c.consider(u)
		}
	}
	c.takeRivals(candidates)
	for _, u := range candidates {
		c.consider(u)
	}
	// The costs were estimates.
	for _, pick := range slices.Backward(c.picks) {
		excerpts, hitsShown = assemble(documents, wantsPicture)
		if size(display.RenderAll(excerpts, 10)) <= room.Most {
			return excerpts, hitsShown
		}
		setChosen(pick, false)
	}
	return nil, 0
}

// consider takes u in the largest setting for which there is room.
func (c *chooser) consider(u *unit) {
	if u.isChosen || !u.isWorthShowing() {
		return
	}
	p, limit := u.piece, c.room.Usual
	if p.isBest && !p.isShown() {
		for _, setting := range [][]*unit{p.section(), p.units} {
			if !slices.ContainsFunc(setting, (*unit).isInCutList) && c.take(withNeeds(untitled(setting)...), limit) {
				return
			}
		}
	}
	// An answer from one version of a document, when another says otherwise, would look right.
	if len(c.picks) == 0 || p.original != nil && p.original == c.picks[0][0].piece || p.isBest && (!p.isShown() || u.hasKeyword && u.isInWhole()) {
		limit = c.room.Most
	}
	if limit < c.room.Most {
		c.take(withNeeds(u.withContext()...), limit)
	} else {
		c.takeOrCut(u, limit)
	}
}

// takeOrCut gives up on the wholes around u, the largest first, until it fits.
func (c *chooser) takeOrCut(u *unit, limit int) {
	for {
		pick := withNeeds(u.withContext()...)
		if c.take(pick, limit) || !cutLargestWhole(pick) {
			return
		}
	}
}

// takeRivals takes the best unit of each hit that scores nearly as well as the best, however
// much room that one has used. Any of them may be the one with the answer.
func (c *chooser) takeRivals(candidates []*unit) {
	const rivalShare, mostRivals = 0.85, 3
	limit := min(max(c.room.Usual, c.used+c.room.Usual/2), c.room.Most)
	var rivals []*piece
	for _, u := range candidates {
		p := u.piece
		if len(rivals) == mostRivals {
			return
		}
		isRival := !p.isBest && p.original == nil && p.scoreShare >= rivalShare && !p.isShown() && !slices.Contains(rivals, p)
		if !isRival || !u.hasKeyword {
			continue
		}
		rivals = append(rivals, p)
		if u.kind == row {
			c.takeOrCut(u, limit)
		} else if !u.isInCutList() { // a row can stand by itself, but seldom an item
			c.take(withNeeds(u.withContext()...), limit)
		}
	}
}

// take chooses the units, if that keeps all that is chosen within limit.
func (c *chooser) take(pick []*unit, limit int) bool {
	bytes := c.cost(pick)
	if len(pick) == 0 || c.used+bytes > limit {
		return false
	}
	setChosen(pick, true)
	c.picks, c.used = append(c.picks, pick), c.used+bytes
	return true
}

func setChosen(pick []*unit, isChosen bool) {
	for _, u := range pick {
		u.isChosen = isChosen
	}
}

// cost estimates how many bytes a pick adds.
func (c *chooser) cost(pick []*unit) (bytes int) {
	const numberBytes, labelBytes = len(`123\t\n`), len(`[12] :123-456 of 789 | \n…\n\n`)
	isPicked := make(map[*unit]bool, len(pick))
	for _, u := range pick {
		isPicked[u] = true
	}
	var labelled []*piece
	for _, u := range pick {
		p := u.piece
		bytes += c.size(u.text) + numberBytes*(1+strings.Count(u.text, "\n"))
		switch {
		case isPicked[u.previous] || u.previous.isShown() || u.next.isShown():
		case p.isShown() || slices.Contains(labelled, p):
			bytes += labelBytes
		default:
			labelled = append(labelled, p)
			bytes += labelBytes + len(p.Path) + len(p.Titles()) + len(p.DiffersFrom)
			for _, line := range p.Slice(u.start, u.end).Header {
				bytes += numberBytes + len(line.Text)
			}
		}
	}
	return bytes
}
