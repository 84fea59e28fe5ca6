package index

import (
	"context"
	"database/sql"
	"errors"
	"iter"

	"docagent/internal/words"
	"docagent/localtools/extract"
)

// unreadScans is what OCR has still to read of a document. Such a document is
// read again only by a run that can get further with it.
type unreadScans struct {
	scope extract.OCRScope // the narrowest that reads more; NoOCR if nothing is left
	pages int
}

func (u *unreadScans) add(scope extract.OCRScope, pages int) {
	if u.pages += pages; u.scope == extract.NoOCR || scope < u.scope {
		u.scope = scope
	}
}

// noting passes lines on, and notes what they lack.
func (u *unreadScans) noting(lines iter.Seq2[extract.Line, error]) iter.Seq2[extract.Line, error] {
	return func(yield func(extract.Line, error) bool) {
		lines(func(line extract.Line, err error) bool {
			switch {
			case line.Kind == extract.UnreadScan:
				u.add(extract.SomeOCR, 1)
			case line.Kind == extract.UnreadPicture:
				u.add(extract.AllOCR, 0)
			case err != nil:
				if awaits, ok := errors.AsType[extract.AwaitsOCR](err); ok {
					u.add(awaits.Scope, awaits.Pages)
				}
			}
			return yield(line, err)
		})
	}
}

// reason is given for a document that can be searched, but not all of it.
func (u unreadScans) reason() string {
	if u.pages == 0 {
		return ""
	}
	return "partly read: OCR has yet to read " + words.Count(u.pages, "scanned page")
}

// canReadMore reports whether this run can get further with any document's scans.
func (v view) canReadMore(config Config) (bool, error) {
	var narrowest sql.Null[extract.OCRScope]
	err := v.tx.QueryRow(`SELECT min(awaits) FROM documents WHERE awaits > 0`).Scan(&narrowest)
	return narrowest.Valid && config.OCRScope != nil && narrowest.V <= config.OCRScope(), err
}

// reopenScans marks those documents as changed. The caller holds the store's lock.
func (s *store) reopenScans(conn *sql.Conn, config Config) error {
	var more bool
	err := s.transact(conn, func(v view) (err error) {
		more, err = v.canReadMore(config)
		return err
	})
	if err == nil && more {
		_, err = conn.ExecContext(context.Background(),
			`UPDATE state SET fingerprint = 0; UPDATE documents SET stamp = NULL, awaits = 0 WHERE awaits > 0 AND awaits <= ?`, config.OCRScope())
	}
	return err
}
