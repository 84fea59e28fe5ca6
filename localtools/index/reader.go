package index

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"docagent/internal/passage"
	"docagent/localtools/query"
	"docagent/localtools/terms"
)

// inFolder takes a path, which may be empty. "0" is the character after "/".
const inFolder = `(?1 = '' OR path = ?1 OR path >= ?1 || '/' AND path < ?1 || '0')`

// matching finds the terms ?2 in the documents of [view.only], which is ?3. The
// range of their ids lets FTS5 pass over the rest of a large index.
func (v view) matching() string {
	const all = ` FROM terms WHERE terms MATCH ?2`
	if v.only == "" {
		return all
	}
	return fmt.Sprintf(all+` AND rowid BETWEEN %d AND %d AND rowid`+toDocument+` IN (SELECT value FROM json_each(?3))`, v.firstID, v.lastID)
}

// matchingInScope also keeps to the part's period, and to its folder, which is ?1.
func (r *Reader) matchingInScope() string {
	query := r.matching()
	if r.part.in != "" {
		query += ` AND rowid` + toDocument + ` IN (SELECT id FROM documents WHERE ` + inFolder + `)`
	}
	return query + r.inPeriod("rowid")
}

// A Reader finds passages in one part of a corpus, as it is at one moment. The
// paths that it takes and returns are the corpus's, and so have the part's prefix.
type Reader struct {
	view
	part       Part
	statements map[string]*sql.Stmt
}

// An ID stands for a passage, to the [Reader] that gave it.
type ID int64

// Document is the same for the passages of one document.
func (id ID) Document() int64 { return int64(id) >> passageBits }

// Totals counts all that matches.
type Totals struct {
	// Matches counts passages, or else the places where a literal text occurs.
	Matches, Passages, Documents int
	// AtLeast says that some words were not looked up.
	AtLeast bool
}

// Plus adds the totals of another part.
func (t Totals) Plus(u Totals) Totals {
	return Totals{t.Matches + u.Matches, t.Passages + u.Passages, t.Documents + u.Documents, t.AtLeast || u.AtLeast}
}

// Size counts the part's passages, and its files that could not be read.
func (r *Reader) Size() (passages, skipped int) { return r.passages, r.skipped }

// IsNarrowed reports whether the reader keeps to some of the part's passages.
func (r *Reader) IsNarrowed() bool { return r.part.in != "" || r.part.Period.IsSet() }

// scanRow runs a query for one row. It keeps the statement, as most are run many times.
func (r *Reader) scanRow(query string, arguments ...any) func(into ...any) error {
	statement, ok := r.statements[query]
	if !ok {
		var err error
		statement, err = r.tx.Prepare(query)
		if err != nil {
			return func(...any) error { return err }
		}
		r.statements[query] = statement
	}
	return statement.QueryRow(arguments...).Scan
}

// ids runs a query for passages. One row that lists them all costs less than a row for each.
func (r *Reader) ids(query string, arguments ...any) ([]ID, error) {
	var list sql.NullString
	err := r.scanRow(`SELECT group_concat(rowid) FROM (`+query+`)`, arguments...)(&list)
	return parseList[ID](list), err
}

func parseList[T ~int64](list sql.NullString) (numbers []T) {
	if list.Valid {
		for digits := range strings.SplitSeq(list.String, ",") {
			number, _ := strconv.ParseInt(digits, 10, 64) // SQLite wrote it
			numbers = append(numbers, T(number))
		}
	}
	return numbers
}

// Load reads a passage.
func (r *Reader) Load(id ID) (Record, error) {
	return r.record(r.scanRow(selectPassage, id))
}

// LoadAll reads passages in the order given.
func (r *Reader) LoadAll(ids []ID) ([]Record, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	records := make([]Record, 0, len(ids))
	encoded, _ := json.Marshal(ids) // numbers cannot fail
	err := r.each(selectListedPassages, []any{string(encoded)}, func(rows *sql.Rows) error {
		p, err := r.record(rows.Scan)
		records = append(records, p)
		return err
	})
	if err == nil && len(records) < len(ids) {
		err = sql.ErrNoRows
	}
	if err != nil {
		return nil, err
	}
	return records, nil
}

func (r *Reader) record(scan func(...any) error) (Record, error) {
	p, err := scanPassage(scan)
	p.Path, p.prefixBytes = r.part.Prefix+p.Path, len(r.part.Prefix)
	if err != nil {
		return p, err
	}
	err = r.loadDateline(p.id, &p)
	return p, err
}

// Beside returns the passage so many places after p in its document or its message, if there is one.
func (r *Reader) Beside(p Record, places int) (_ Record, ok bool, _ error) {
	next, err := r.Load(p.id + ID(places))
	if errors.Is(err, sql.ErrNoRows) {
		return next, false, nil
	}
	return next, err == nil && next.Path == p.Path && next.Dateline() == p.Dateline(), err
}

// Count counts the passages that hold a term, and those that hold any of its forms.
func (r *Reader) Count(term string) (count query.Count, err error) {
	err = r.scanRow(`SELECT count(*)`+r.matching(), nil, phrase(term), r.only)(&count.Term)
	count.Family = count.Term
	if family := familyPhrase(term); family != phrase(term) && err == nil {
		err = r.scanRow(`SELECT count(*)`+r.matching(), nil, family, r.only)(&count.Family)
	}
	return count, err
}

// PassagesIn counts the passages of some documents.
func (r *Reader) PassagesIn(documents []string) (int, error) {
	_, passages, err := r.documentsAt(documents...)
	return passages, err
}

// WithAnyOf returns the passages that have a form of any of the terms, in the order of
// FTS5's BM25. Up to so many passages of the preferred documents go before the rest.
func (r *Reader) WithAnyOf(sought, preferred []string, most int) (_ []ID, all Totals, err error) {
	if len(sought) == 0 {
		return nil, all, nil
	}
	phrases := make([]string, len(sought))
	for i, term := range sought {
		phrases[i] = familyPhrase(term)
	}
	// With a large LIMIT, SQLite would sort in a B-tree, which is slower.
	ids, err := r.ids(`SELECT rowid`+r.matchingInScope()+` ORDER BY bm25(terms, 2, 1)`, r.part.in, strings.Join(phrases, " OR "), r.only)
	if err != nil {
		return nil, all, err
	}
	preferredIDs, _, err := r.documentsAt(preferred...)
	slices.Sort(preferredIDs)
	first, rest, documents := []ID(nil), ids[:0], make(map[int64]bool)
	for _, id := range ids {
		documents[id.Document()] = true
		if _, ok := slices.BinarySearch(preferredIDs, id.Document()); ok && len(first) < most {
			first = append(first, id)
		} else {
			rest = append(rest, id)
		}
	}
	return append(first, rest...), Totals{Matches: len(ids), Passages: len(ids), Documents: len(documents)}, err
}

// WithRarePhrase returns the passages that have the terms in a row, unless there are more than most.
func (r *Reader) WithRarePhrase(words []string, most int) (records []Record, err error) {
	ids, err := r.ids(`SELECT rowid`+r.matchingInScope()+` LIMIT ?4`, r.part.in, phrase(strings.Join(words, " ")), r.only, most+1)
	if len(ids) > most || err != nil {
		return nil, err
	}
	return r.LoadAll(ids)
}

// From returns at most so many passages of a document, from the one of that number on.
func (r *Reader) From(path string, number, most int) ([]Record, error) {
	return r.inDocument(path, `SELECT id AS rowid FROM passages WHERE id BETWEEN ?1 + ?3 AND ?2 ORDER BY id LIMIT ?4`, []any{number, most}, most, nil)
}

// OnPage returns at most so many passages from the top of a page.
func (r *Reader) OnPage(path string, page, most int) ([]Record, error) {
	return r.inDocument(path, `SELECT id AS rowid FROM passages WHERE id BETWEEN ?1 AND ?2 AND page = ?3 ORDER BY id LIMIT ?4`, []any{page, most}, most, nil)
}

// WithLabel returns at most so many passages of a document that keep accepts, out of those
// which have a label and its number, as "table 2", or have the number in a heading.
func (r *Reader) WithLabel(path, label, number string, most int, keep func(*Record) bool) ([]Record, error) {
	const mostRead = 200
	analyzer := terms.NewAnalyzer()
	number = strings.TrimSpace(analyzer.Field(number))
	sought := phrase(analyzer.Field(label)+number) + " OR " + phrase("fig "+number) + " OR setting:" + phrase(number)
	return r.inDocument(path, `SELECT rowid FROM terms WHERE terms MATCH ?3 AND rowid BETWEEN ?1 AND ?2 ORDER BY rowid LIMIT ?4`, []any{sought, mostRead}, most, keep)
}

// inDocument loads the passages that a query lists. Its first two arguments are the document's least and greatest id.
func (r *Reader) inDocument(path, query string, arguments []any, most int, keep func(*Record) bool) (records []Record, err error) {
	document, _, err := r.documentsAt(path)
	if len(document) == 0 {
		return nil, err
	}
	ids, err := r.ids(query, append([]any{passageID(document[0], 0), passageID(document[0], lastNumber)}, arguments...)...)
	for i := 0; i < len(ids) && len(records) < most; i++ {
		p, err := r.Load(ids[i])
		if err != nil {
			return nil, err
		}
		if (!r.part.Period.IsSet() || r.part.Period.Has(p.Date)) && (keep == nil || keep(&p)) {
			records = append(records, p)
		}
	}
	return records, err
}

// SizeOf says where a document's last passage ends. It is zero for a document of another part.
// One with unread scans gives no count of pages, as more may follow.
func (r *Reader) SizeOf(path string) (size passage.Size, err error) {
	own, ok := strings.CutPrefix(path, r.part.Prefix)
	if ok && r.part.has(own) {
		err = r.scanRow(`SELECT end_line, page * NOT (SELECT has_unread_pages FROM documents WHERE path = ?2) FROM passages
			WHERE id < (SELECT (id + 1) << ?1 FROM documents WHERE path = ?2 AND passages > 0) ORDER BY id DESC LIMIT 1`, passageBits, own)(&size.Lines, &size.Pages)
	}
	if errors.Is(err, sql.ErrNoRows) {
		return size, nil
	}
	return size, err
}

// documentsAt returns the ids of those of the documents that are in the part, and how many passages they have.
func (r *Reader) documentsAt(paths ...string) (ids []int64, passages int, err error) {
	var own []string
	for _, path := range paths {
		if path, ok := strings.CutPrefix(path, r.part.Prefix); ok {
			own = append(own, path)
		}
	}
	if len(own) == 0 {
		return nil, 0, nil
	}
	encoded, _ := json.Marshal(own) // strings cannot fail
	var list sql.NullString
	err = r.scanRow(`SELECT group_concat(id), coalesce(sum(passages), 0) FROM documents WHERE path IN (SELECT value FROM json_each(?1))
		AND (?2 = '' OR id IN (SELECT value FROM json_each(?2)))`, string(encoded), r.only)(&list, &passages)
	return parseList[int64](list), passages, err
}

// phrase finds term in FTS5. A term holds no quote to escape.
func phrase(term string) string { return `"` + term + `"` }

// familyPhrase finds the whole family of term in FTS5.
func familyPhrase(term string) string {
	if family, open := terms.CutFamily(term); open {
		return phrase(family) + "*"
	}
	return phrase(term)
}
