package index

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"iter"
	"strings"

	"docagent/internal/passage"
	"docagent/internal/words"
	"docagent/localtools/extract/doc"
)

// unreadParts is what has not been read of a document. One with scans is read
// again only by a run whose OCR can get further with it.
type unreadParts struct {
	scope doc.OCRScope // the narrowest that reads more; NoOCR if nothing is left
	pages int
	// marks counts the other parts, and first says what the first one is.
	marks int
	first string
}

func (u *unreadParts) add(scope doc.OCRScope, pages int) {
	u.pages += pages
	if u.scope == doc.NoOCR || scope < u.scope {
		u.scope = scope
	}
}

// noting passes lines on, and notes what they lack.
func (u *unreadParts) noting(lines iter.Seq2[doc.Line, error]) iter.Seq2[doc.Line, error] {
	return func(yield func(doc.Line, error) bool) {
		lines(func(line doc.Line, err error) bool {
			switch what, isMark := passage.UnreadPart(line.Text); {
			case isMark:
				u.marks, u.first = u.marks+1, cmp.Or(u.first, what)
			case line.Kind == doc.UnreadScan:
				u.add(doc.SomeOCR, 1)
			case line.Kind == doc.UnreadPicture:
				u.add(doc.AllOCR, 0)
			case err != nil:
				if awaits, ok := errors.AsType[doc.AwaitsOCR](err); ok {
					u.add(awaits.Scope, awaits.Pages)
				}
			}
			return yield(line, err)
		})
	}
}

// reason is given for a document that can be searched, but not all of it.
func (u unreadParts) reason() string {
	var reasons []string
	if u.pages > 0 {
		reasons = append(reasons, "OCR has yet to read "+words.Count(u.pages, "scanned page"))
	}
	if u.marks > 0 {
		reasons = append(reasons, "it lacks "+u.first)
	}
	if u.marks > 1 {
		reasons = append(reasons, "and "+words.Count(u.marks-1, "other part"))
	}
	if len(reasons) == 0 {
		return ""
	}
	return "partly read: " + strings.Join(reasons, "; ")
}

// WithUnreadScans returns the paths of the documents that have pages which OCR has yet to read.
func (r *Reader) WithUnreadScans() (paths []string, err error) {
	err = r.each(`SELECT path FROM documents WHERE has_unread_pages AND `+inFolder, []any{r.part.in}, func(rows *sql.Rows) error {
		var path string
		err := rows.Scan(&path)
		if err == nil && r.part.has(path) {
			paths = append(paths, r.part.Prefix+path)
		}
		return err
	})
	return paths, err
}

// canReadMore reports whether this run can get further with any document's scans.
func (v view) canReadMore(config Config) (bool, error) {
	var narrowest sql.Null[doc.OCRScope]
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
