package index

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	_ "modernc.org/sqlite" // the "sqlite" driver

	"docagent/internal/diskcache"
	"docagent/internal/version"
)

// The terms table holds no text, and is given terms that an analyzer has made.
// A passage's id is its document's id, shifted left by passageBits, plus its
// number in the document. FTS5 merges its segments late, or a large first index
// would be rewritten over and over. While the index is empty, it is not worth
// waiting for the disk.
const (
	schema = `
PRAGMA page_size = 16384;
PRAGMA synchronous = OFF;
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE documents (id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp INTEGER, passages INTEGER, skipped TEXT, digests BLOB, masked INTEGER,
	awaits INTEGER, has_unread_pages INTEGER, left_out TEXT);
CREATE INDEX awaiting_documents ON documents(awaits) WHERE awaits > 0;
CREATE INDEX unread_documents ON documents(id) WHERE has_unread_pages;
CREATE INDEX masked_documents ON documents(id) WHERE masked;
CREATE TABLE passages (id INTEGER PRIMARY KEY, start_line INTEGER, end_line INTEGER, start_offset INTEGER,
	page INTEGER, ocr INTEGER, in_code INTEGER, front_bytes INTEGER, heading TEXT, anchor TEXT, names TEXT, headings TEXT, tables TEXT, margin TEXT, text TEXT);
CREATE TABLE dates (id INTEGER PRIMARY KEY, date TEXT, moment INTEGER, sender TEXT);
CREATE VIRTUAL TABLE terms USING fts5(setting, body, content='', tokenize="ascii tokenchars '.&-'");
INSERT INTO terms(terms, rank) VALUES ('hashsize', 8000000), ('automerge', 32), ('crisismerge', 64);
CREATE TABLE state (version TEXT, fingerprint INTEGER, passages INTEGER, skipped INTEGER, free_of TEXT);
INSERT INTO state VALUES (?, 0, 0, 0, '');
COMMIT;
PRAGMA synchronous = NORMAL;`

	passageBits = 26
	lastNumber  = 1<<passageBits - 1
	toDocument  = ` >> 26` // the same shift, in SQL

	ofDocument = `p.id BETWEEN d.id << 26 AND ((d.id + 1) << 26) - 1`

	passageColumns = `SELECT p.id, d.path, start_line, end_line, start_offset, page, ocr, in_code, front_bytes, heading, anchor, names, headings, tables, margin, text`
	withDocument   = ` JOIN documents d ON d.id = p.id` + toDocument + ` `
	selectPassages = passageColumns + ` FROM passages p` + withDocument
	selectPassage  = selectPassages + `WHERE p.id = ?`
	// CROSS JOIN keeps the order of the list.
	selectListedPassages = passageColumns + ` FROM json_each(?) listed CROSS JOIN passages p ON p.id = listed.value CROSS` + withDocument
)

func passageID(document int64, number int) int64 { return document<<passageBits + int64(number) }

var errOutdated = errors.New("another version of docagent built the index")

// A store is an open database. Its statements run without a context, which
// would cost a goroutine each, so loops over them check for cancellation.
type store struct {
	db      *sql.DB
	slot    *slot // nil for a private store
	version string
	pruned  sync.Once
}

// openCached opens the index that an earlier run left.
func openCached(config Config) (*store, error) {
	if config.CacheDir == "" {
		return nil, diskcache.ErrNone
	}
	slot := slotOf(config)
	path := "/" + strings.TrimPrefix(filepath.ToSlash(slot.file(databaseFile)), "/")
	// Few pages are read twice, and to fill fresh memory costs more than to read one again, so the cache is small.
	address := url.URL{Scheme: "file", Path: path,
		RawQuery: "mode=rw&_pragma=busy_timeout(10000)&_pragma=cache_size(16)&_pragma=synchronous(NORMAL)&_pragma=journal_size_limit(4000000)&_txlock=immediate"}
	return openStore(address.String(), slot, runtime.GOMAXPROCS(0)+1)
}

// openEmptied replaces a missing, damaged or outdated index with an empty one.
// The caller holds the slot's lock.
func openEmptied(config Config) (*store, error) {
	s, err := openCached(config)
	if err != nil {
		return nil, err
	}
	if err := s.slot.reset(config.Folder); err != nil {
		return s, err
	}
	return s, s.create()
}

// openPrivate makes an index that only this process can see. SQLite keeps it
// in memory while it is small, and then in a file that has no name.
func openPrivate(Config) (*store, error) {
	s, err := openStore("file:", nil, 1)
	if err != nil {
		return nil, err
	}
	return s, s.create()
}

func openStore(address string, slot *slot, connections int) (*store, error) {
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &store{db: db, slot: slot, version: version.Build()}, nil
}

func (s *store) create() error {
	_, err := s.db.Exec(schema, s.version)
	return err
}

// A view is the index at one moment.
type view struct {
	tx *sql.Tx
	// fingerprint sums up the files that were indexed; it is 0 during an update.
	fingerprint       int64
	passages, skipped int
	hasDates          bool
	// freeOf lists the hashes of secrets that the index is known not to hold.
	freeOf string
	// only is a JSON array of the ids of the documents that count, or empty for all.
	only string
	// firstID and lastID bound the ids of their passages.
	firstID, lastID int64
}

// view brings the store up to date with the part's files, and runs read on it.
func (s *store) view(ctx context.Context, config Config, lock locker, part Part, read func(view) error) error {
	want := fingerprint(part.Files)
	// Only the files that the search keeps to need to be up to date.
	part, read = part.narrowed(), reporting(`masked`, config.Masked, reporting(`has_unread_pages`, config.UnreadScans, read))
	err := s.withConn(ctx, func(conn *sql.Conn) error {
		return s.transact(conn, func(v view) (err error) {
			fresh := v.fingerprint == want
			if part.Subset && !fresh {
				if fresh, err = v.narrow(part.Files); err != nil {
					return err
				}
			}
			if more, err := v.canReadMore(config); err != nil || more || !fresh || len(v.unchecked(config.Secrets)) > 0 {
				return cmp.Or(err, errStale)
			}
			return read(v)
		})
	})
	if !errors.Is(err, errStale) {
		return err
	}
	// No connection is held meanwhile, as other searches may need no lock.
	unlock, err := lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return s.withConn(ctx, func(conn *sql.Conn) error {
		if err := s.update(ctx, conn, config, part); err != nil {
			return err
		}
		return s.transact(conn, func(v view) error {
			if part.Subset {
				if _, err := v.narrow(part.Files); err != nil {
					return err
				}
			}
			return read(v)
		})
	})
}

var errStale = errors.New("the index is stale")

// check fails unless the store is an index that this version can use.
func (s *store) check(ctx context.Context) error {
	return s.withConn(ctx, func(conn *sql.Conn) error {
		return s.transact(conn, func(view) error { return nil })
	})
}

func (s *store) withConn(ctx context.Context, do func(*sql.Conn) error) error {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return do(conn)
}

// transact runs do on the index as it is now, for reading.
func (s *store) transact(conn *sql.Conn, do func(view) error) error {
	tx, err := conn.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	v, builtBy := view{tx: tx}, ""
	err = tx.QueryRow(`SELECT version, fingerprint, passages, skipped, free_of, EXISTS (SELECT 1 FROM dates) FROM state`).
		Scan(&builtBy, &v.fingerprint, &v.passages, &v.skipped, &v.freeOf, &v.hasDates)
	if err != nil {
		return err
	}
	if builtBy != s.version {
		return errOutdated
	}
	if err := do(v); err != nil {
		return err
	}
	return tx.Commit()
}

// each runs a query and calls row for each of its rows, until that returns an
// error. errEnough ends it early without one.
func (v view) each(query string, arguments []any, row func(*sql.Rows) error) error {
	rows, err := v.tx.Query(query, arguments...)
	if err != nil {
		return err
	}
	return eachRow(rows, row)
}

func eachRow(rows *sql.Rows, row func(*sql.Rows) error) error {
	defer rows.Close()
	for rows.Next() {
		if err := row(rows); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return rows.Err()
}

var errEnough = errors.New("enough rows")

// scanPassage reads a row of selectPassages.
func scanPassage(scan func(...any) error) (p Record, err error) {
	err = scan((*int64)(&p.id), &p.Path, &p.StartLine, &p.EndLine, &p.Offset, &p.Page, &p.OCR, &p.InCode, &p.FrontBytes, &p.Heading, &p.Anchor, &p.names, &p.headings, &p.tables, &p.margin, &p.Text)
	p.Number = int(p.id & lastNumber)
	p.unpack()
	return p, err
}

func (v view) skippedFiles() (map[string]string, error) {
	reasons := make(map[string]string)
	return reasons, v.each(`SELECT path, skipped FROM documents WHERE skipped != ''`, nil, func(rows *sql.Rows) error {
		var path, reason string
		err := rows.Scan(&path, &reason)
		reasons[path] = reason
		return err
	})
}
