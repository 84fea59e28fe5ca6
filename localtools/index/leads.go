package index

import (
	"cmp"
	"database/sql"
	"slices"
	"strings"
)

const (
	// These bound the work: the names that are looked up, and the passages that are read.
	maxLeads, maxLedTo = 8, 24
	// leadHolders is the most passages that may have a name, if it is to lead anywhere.
	leadHolders = 12
	// leastFit is how much of what the best hit lacks a second step must have.
	// Having the name in its title counts for as much.
	leastFit = 0.3
)

// A lead is a name in the best hit that the question does not have, as the
// director's is for "where was the director of Alien born?".
type lead struct {
	words []string
	// nearness is the weight of the keywords in its sentence.
	nearness float64
}

// leadsIn returns the runs of capitalized words and the codes in c, those nearest the question's words first.
func (q *question) leadsIn(c *candidate) (leads []lead) {
	for sentence := range pieces(c.Text, ".?!\n") {
		var runs [][]string
		var nearness float64
		seen, end := make(map[int]bool), -1
		for token := range q.analyzer.tokens(sentence) {
			for _, k := range q.families[familyOf(token.term)] {
				if !seen[k] {
					seen[k], nearness = true, nearness+q.keywords[k].familyWeight
				}
			}
			word := sentence[token.start:token.end]
			goesOn := end >= 0 && token.start-end == 1 && (sentence[end] == ' ' || sentence[end] == '-')
			switch {
			case token.part:
			case goesOn && (isCapitalized(word) || sentence[end] == '-' && isDigit(word[0])):
				runs[len(runs)-1], end = append(runs[len(runs)-1], token.term), token.end
			case isCapitalized(word) && !isListed(stopWords, fold(word)):
				runs, end = append(runs, []string{token.term}), token.end
			}
		}
		for _, run := range runs {
			isNew := slices.ContainsFunc(run, func(term string) bool { return q.families[familyOf(term)] == nil })
			if isNew && nearness > 0 && !slices.ContainsFunc(leads, func(l lead) bool { return slices.Equal(l.words, run) }) {
				leads = append(leads, lead{run, nearness})
			}
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.nearness, a.nearness) })
	return leads[:min(len(leads), maxLeads)]
}

// findLeads returns the passages that have one of the names, unless it is common.
func (v view) findLeads(query Query, leads []lead) (found []*candidate, err error) {
	holders, err := v.tx.Prepare(`SELECT rowid FROM terms WHERE terms MATCH ?2 AND ` + counted + `
		AND (?1 = '' OR rowid` + toDocument + ` IN (SELECT id FROM documents WHERE ` + inFolder + `)) LIMIT ?4`)
	if err != nil {
		return nil, err
	}
	load, err := v.tx.Prepare(selectPassage)
	if err != nil {
		return nil, err
	}
	for _, lead := range leads {
		if len(found) >= maxLedTo {
			break
		}
		var ids []int64
		name := phrase(strings.Join(lead.words, " "))
		rows, err := holders.Query(query.In, name, v.only, leadHolders+1)
		if err == nil {
			err = eachRow(rows, func(rows *sql.Rows) error {
				ids = append(ids, 0)
				return rows.Scan(&ids[len(ids)-1])
			})
		}
		if err != nil {
			return nil, err
		}
		if len(ids) > leadHolders {
			continue
		}
		for _, id := range ids {
			_, p, err := scanPassage(load.QueryRow(id).Scan)
			if err != nil {
				return nil, err
			}
			found = append(found, &candidate{record: p, id: id, isLedTo: true})
		}
	}
	return found, nil
}

// liftSecondStep raises the passage that best joins a name in the best hit to
// what that hit lacks.
func (s *search) liftSecondStep(leads []lead, lacking []int) {
	best, open := s.candidates[0], s.shareOf(lacking)
	own := wholeWords(best.around)
	var step *candidate
	var most float64
	for _, c := range s.candidates[1:] {
		if !c.isLedTo || c.group == best.group {
			continue
		}
		fit, setting := 1-s.shareOf(s.lackedBy(c, lacking))/open, wholeWords(c.around)
		if slices.ContainsFunc(leads, func(l lead) bool { return containsRun(setting, l.words) && !containsRun(own, l.words) }) {
			fit += leastFit
		}
		if fit > most {
			step, most = c, fit
		}
	}
	if most >= leastFit {
		step.Score = max(step.Score, companionShare*best.Score)
	}
}
