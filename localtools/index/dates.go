package index

import (
	"database/sql"
	"encoding/json"
	"errors"
	"strings"

	"docagent/internal/lang"
)

// Dates have a table of their own, so that documents without any pay nothing for them.

// HasDates reports whether any passage of the index has a date or a sender.
func (r *Reader) HasDates() bool { return r.hasDates }

// loadDateline fills in what a passage's document or message says of itself.
func (r *Reader) loadDateline(id ID, p *Record) error {
	if !r.hasDates {
		return nil
	}
	err := r.scanRow(`SELECT date, moment, sender FROM dates WHERE id = ?`, id)(&p.Date, &p.Moment, &p.Sender)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// inPeriod is a condition, to follow others, that a passage's id is that of one in the
// part's period. It is [lang.Period.Has] in SQL. The plus keeps FTS5 from seeking each id by itself.
func (r *Reader) inPeriod(id string) string {
	period := r.part.Period
	if !period.IsSet() {
		return ""
	}
	return ` AND +` + id + ` IN (SELECT id FROM dates WHERE date != '' AND date || '~' > ` + literal(period.Since) + ` AND date < ` + literal(period.Until+"~") + `)`
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// During keeps parts to the passages of a period.
func During(parts []Part, period lang.Period) []Part {
	kept := make([]Part, len(parts))
	for i, part := range parts {
		part.Period = part.Period.Within(period)
		kept[i] = part
	}
	return kept
}

// WithTerm returns the passages that have a form of a term, in no order.
func (r *Reader) WithTerm(term string) ([]ID, error) {
	return r.ids(`SELECT rowid`+r.matchingInScope(), r.part.in, familyPhrase(term), r.only)
}

// Newest returns at most so many of some passages that have a date, the newest first.
func (r *Reader) Newest(among []ID, most int) ([]Record, error) {
	encoded, _ := json.Marshal(among) // numbers cannot fail
	ids, err := r.ids(`SELECT id AS rowid FROM dates WHERE date != '' AND id IN (SELECT value FROM json_each(?)) ORDER BY moment DESC, id LIMIT ?`, string(encoded), most)
	if err != nil {
		return nil, err
	}
	return r.LoadAll(ids)
}
