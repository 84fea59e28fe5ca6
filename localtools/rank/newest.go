package rank

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"docagent/internal/lang"
	"docagent/localtools/index"
	"docagent/localtools/terms"
)

// A later message often overrules the one that matches best, and in fewer of the
// question's words: "We are moving the launch to May", after "The launch date is in March".

const (
	// goodShare is how much a good match has of what the fullest one has of the question.
	goodShare = 0.5
	// answerShare is enough for a message that gives what is asked: either of two words that are about equally rare.
	answerShare = 0.4
	// newestPassages bounds what is read of the newest matches.
	newestPassages = 12
	// mostTopicWords bounds the lookups.
	mostTopicWords = 8
	// recencyWords say which of the matches is wanted, and not what it is about.
	recencyWords lang.Words = "latest newest last recent recently current currently now today final updated" +
		" neueste neuesten letzte letzten aktuell aktuelle ultimo ultima actual dernier derniere actuel"
	// envelopeWords stand above every message, and so tell none from another.
	envelopeWords lang.Words = "date cc bcc"
	// dayWords ask for a date.
	dayWords lang.Words = "when date day deadline wann datum termin cuando fecha quand"
)

// A topic is the rarest keywords that say what a question is about, and the weight of them that the fullest match has.
type topic struct {
	keywords []int
	fullest  float64
}

func (s *search) topic() (t topic) {
	keywords := s.question.Keywords
	for i, k := range keywords {
		if k.Passages > 0 && k.FamilyWeight > 0 && !recencyWords.Has(k.Word) && !envelopeWords.Has(k.Word) {
			t.keywords = append(t.keywords, i)
		}
	}
	slices.SortStableFunc(t.keywords, func(a, b int) int { return cmp.Compare(keywords[b].FamilyWeight, keywords[a].FamilyWeight) })
	t.keywords = t.keywords[:min(len(t.keywords), mostTopicWords)]
	for _, c := range s.candidates {
		t.fullest = max(t.fullest, s.weightIn(c, t.keywords))
	}
	return t
}

func (s *search) weightIn(c *candidate, keywords []int) (weight float64) {
	for _, k := range keywords {
		if s.has(c, k) {
			weight += s.question.Keywords[k].FamilyWeight
		}
	}
	return weight
}

// findNewest looks beyond the shortlist, which older messages may fill.
func findNewest(ctx context.Context, s *search) ([]*candidate, error) {
	if !s.hasDates || s.Limit < 2 {
		return nil, nil
	}
	t := s.topic()
	each, err := index.Gather(ctx, s.corpus, func(r *index.Reader) (found []*candidate, _ error) {
		weights := map[index.ID]float64{}
		for i := 0; i < len(t.keywords) && r.HasDates(); i++ {
			keyword := s.question.Keywords[t.keywords[i]]
			ids, err := r.WithTerm(keyword.Term)
			if err != nil {
				return nil, err
			}
			for _, id := range ids {
				weights[id] += keyword.FamilyWeight
			}
		}
		var good []index.ID
		for id, weight := range weights {
			if weight >= answerShare*t.fullest {
				good = append(good, id)
			}
		}
		records, err := r.Newest(good, newestPassages)
		for _, record := range records {
			found = append(found, s.candidateOf(record))
		}
		return found, err
	})
	return slices.Concat(each...), err
}

// keepNewest puts the newest good match just after the best. A question for the
// latest gets the next newest too, as the last word may be no more than a thank-you.
// For the same reason, a question for a date or a figure gets the newest message that gives one.
func keepNewest(s *search) (moves []move) {
	const forTheLatest = 3
	if !s.hasDates || len(s.candidates) < 2 {
		return nil
	}
	t := s.topic()
	dated := slices.DeleteFunc(slices.Clone(s.candidates), func(c *candidate) bool {
		return c.Date == "" || t.fullest == 0 || s.weightIn(c, t.keywords) < answerShare*t.fullest
	})
	slices.SortStableFunc(dated, func(a, b *candidate) int { return cmp.Compare(b.Moment, a.Moment) })
	most := 1
	if recencyWords.HasAny(terms.Folded(s.question.Text)) {
		most = forTheLatest
	}
	isGood := func(c *candidate) bool { return s.weightIn(c, t.keywords) >= goodShare*t.fullest }
	newest := firstOfEach(dated, most, isGood, func(a, b *candidate) bool { return a.Moment == b.Moment })
	if i := slices.IndexFunc(dated, s.givesWhatIsAsked); i >= 0 && !slices.Contains(newest, dated[i]) {
		newest = slices.Insert(newest, 0, dated[i])
	}
	score := max(s.candidates[1].score, companionShare*s.best().score)
	for _, c := range slices.Backward(newest) {
		score = math.Nextafter(score, math.Inf(1))
		if c != s.best() {
			c.isNewest = true
			moves = append(moves, move{c, max(c.score, score)})
		}
	}
	return moves
}

// givesWhatIsAsked reports whether a candidate is a message with a date or a figure, as the question wants, outside its envelope and what it quotes.
func (s *search) givesWhatIsAsked(c *candidate) bool {
	if c.Sender == "" {
		return false
	}
	wantsDay := dayWords.HasAny(terms.Folded(s.question.Text))
	for line := range strings.Lines(c.Text) {
		switch {
		case strings.HasPrefix(line, ">"), strings.HasPrefix(line, "Date: "), strings.Contains(line, "@"), strings.HasSuffix(strings.TrimSpace(line), ":"):
		case wantsDay && lang.FindDates(line) != nil, !wantsDay && s.question.WantsFigure && strings.ContainsFunc(line, lang.IsDigit):
			return true
		}
	}
	return false
}
