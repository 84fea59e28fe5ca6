package index

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"slices"

	"docagent/localtools/extract"
	"docagent/localtools/source"
)

// Each batch is one transaction, so an interrupted update keeps most of its work.
const (
	batchFiles = 4000
	batchBytes = 16 << 20
)

// fingerprint changes when any file does. It is never 0.
func fingerprint(files []source.File) int64 {
	hash := fnv.New64a()
	var record []byte
	for _, file := range files {
		record = binary.LittleEndian.AppendUint64(append(record[:0], file.Path...), uint64(file.Stamp))
		hash.Write(record)
	}
	return int64(hash.Sum64() | 1)
}

// A change is the work that one transaction does.
type change struct {
	remove []int64 // documents that are gone or outdated
	add    []source.File
	bytes  int64
}

// update makes the store match files. The caller holds its lock.
func (s *store) update(ctx context.Context, conn *sql.Conn, config Config, part Part) error {
	files := part.Files
	var changes []change
	err := s.transact(conn, readOnly, func(v view) (err error) {
		if v.fingerprint != fingerprint(files) { // or the lock's last holder did the work
			changes, err = v.plan(part)
		}
		return err
	})
	if err != nil {
		return err
	}
	if s.slot != "" {
		s.pruned.Do(s.slot.prune)
	}
	done, total := 0, 0
	for _, change := range changes {
		total += len(change.add)
	}
	advance := func(files int) {
		if done += files; config.Progress != nil && total > 0 {
			config.Progress(done, total)
		}
	}
	advance(0)
	for i, change := range changes {
		err := s.transact(conn, readWrite, func(v view) error {
			if err := v.apply(ctx, config, change, advance); err != nil {
				return err
			}
			if i < len(changes)-1 || part.Subset {
				_, err := v.tx.Exec(`UPDATE state SET fingerprint = 0`)
				return err
			}
			// A document without a stamp is to be tried again, so the index stays stale.
			_, err := v.tx.Exec(`UPDATE state SET (fingerprint, passages, skipped) = (
				SELECT iif(total(stamp IS NULL), 0, ?), coalesce(sum(passages), 0), count(nullif(skipped, '')) FROM documents)`,
				fingerprint(files))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// plan compares the index with files. It returns at least one change.
func (v view) plan(part Part) ([]change, error) {
	files := part.Files
	type document struct {
		id    int64
		stamp sql.NullInt64
	}
	indexed := make(map[string]document, len(files))
	err := v.each(`SELECT path, id, stamp FROM documents`, nil, func(rows *sql.Rows) error {
		var path string
		var d document
		err := rows.Scan(&path, &d.id, &d.stamp)
		indexed[path] = d
		return err
	})
	changes := make([]change, 1)
	for _, file := range files {
		old, known := indexed[file.Path]
		delete(indexed, file.Path)
		if old.stamp.Valid && old.stamp.Int64 == file.Stamp {
			continue
		}
		if last := changes[len(changes)-1]; len(last.add) == batchFiles || last.bytes >= batchBytes {
			changes = append(changes, change{})
		}
		last := &changes[len(changes)-1]
		if known {
			last.remove = append(last.remove, old.id)
		}
		last.add = append(last.add, file)
		if file.Skipped == "" {
			last.bytes += file.Size
		}
	}
	for path, gone := range indexed {
		if !part.keeps(path) {
			changes[0].remove = append(changes[0].remove, gone.id)
		}
	}
	return changes, err
}

// apply works in the order of ids, as FTS5 writes its buffer out whenever they go down.
func (v view) apply(ctx context.Context, config Config, change change, advance func(files int)) error {
	w, err := newWriter(v)
	if err != nil {
		return err
	}
	slices.Sort(change.remove)
	for _, id := range change.remove {
		if err := w.remove(ctx, id); err != nil {
			return err
		}
	}
	for document := range readAhead(ctx, config, change.add) {
		if err := w.add(ctx, document); err != nil {
			return err
		}
		advance(1)
	}
	return ctx.Err()
}

// A writer changes the index within one transaction, whose end closes its statements.
type writer struct {
	view
	analyzer *analyzer
	lastID   int64

	insertDocument, insertPassage, insertTerms, deleteTerms *sql.Stmt
}

func newWriter(v view) (*writer, error) {
	w := &writer{view: v, analyzer: newAnalyzer()}
	err := v.tx.QueryRow(`SELECT coalesce(max(id), 0) FROM documents`).Scan(&w.lastID)
	prepare := func(query string) (statement *sql.Stmt) {
		if err == nil {
			statement, err = v.tx.Prepare(query)
		}
		return statement
	}
	// No OR REPLACE: it needs a savepoint, at which FTS5 writes its buffer out.
	w.insertDocument = prepare(`INSERT INTO documents VALUES (?, ?, ?, ?, ?)`)
	w.insertPassage = prepare(`INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)`)
	w.insertTerms = prepare(`INSERT INTO terms(rowid, setting, body) VALUES (?, ?, ?)`)
	w.deleteTerms = prepare(`INSERT INTO terms(terms, rowid, setting, body) VALUES ('delete', ?, ?, ?)`)
	return w, err
}

func (w *writer) add(ctx context.Context, d *incoming) error {
	w.lastID++
	id, count := w.lastID, int64(0)
	for p := range d.passages {
		row := id<<passageBits + count
		count++
		if _, err := w.insertPassage.Exec(row, p.StartLine, p.EndLine, p.Offset, p.Page, p.Heading, p.trail, p.Text); err != nil {
			return err
		}
		if _, err := w.insertTerms.Exec(row, p.settingTerms, p.bodyTerms); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	stamp := sql.NullInt64{Int64: d.file.Stamp, Valid: true}
	if d.err == nil {
		_, err := w.insertDocument.Exec(id, d.file.Path, stamp, count, "")
		return err
	}

	if count > 0 { // take back the part that could be read
		if _, err := w.insertDocument.Exec(id, d.file.Path, stamp, count, ""); err != nil {
			return err
		}
		if err := w.remove(ctx, id); err != nil {
			return err
		}
	}
	reason := d.err.Error()
	if unreadable, ok := errors.AsType[extract.Unreadable](d.err); ok {
		reason = unreadable.Reason
	} else {
		stamp.Valid = false // the fault may pass, so the next update tries again
	}
	_, err := w.insertDocument.Exec(id, d.file.Path, stamp, 0, reason)
	return err
}

// remove hands FTS5 the terms to delete. Its contentless_delete option would
// spare us that, but leaves the totals that bm25 uses as they were.
func (w *writer) remove(ctx context.Context, id int64) error {
	span := []any{id << passageBits, (id+1)<<passageBits - 1}
	err := w.each(selectPassages+`WHERE p.id BETWEEN ? AND ?`, span, func(rows *sql.Rows) error {
		row, p, err := scanPassage(rows.Scan)
		if err == nil {
			_, err = w.deleteTerms.Exec(row, w.analyzer.field(p.setting()), w.analyzer.field(p.Text))
		}
		return errors.Join(err, ctx.Err())
	})
	if err != nil {
		return err
	}
	if _, err := w.tx.Exec(`DELETE FROM passages WHERE id BETWEEN ? AND ?`, span...); err != nil {
		return err
	}
	_, err = w.tx.Exec(`DELETE FROM documents WHERE id = ?`, id)
	return err
}
