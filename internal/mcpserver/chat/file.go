package chat

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"time"

	"modernc.org/sqlite"
	sqlitecode "modernc.org/sqlite/lib"
)

// FileName is the history's name in the working folder.
const FileName = ".mcp-chat"

// The file format. Every later release must open every earlier version.
const (
	applicationID = 0x64636874 // "dcht"
	formatVersion = 1
	schema        = `
CREATE TABLE room (id TEXT NOT NULL) STRICT;
CREATE TABLE messages (
	number    INTEGER PRIMARY KEY,
	time_ms   INTEGER NOT NULL,
	user      TEXT NOT NULL,
	is_human  INTEGER NOT NULL,
	message   TEXT NOT NULL,
	retry_key TEXT
) STRICT;
CREATE UNIQUE INDEX retries ON messages (retry_key) WHERE retry_key IS NOT NULL;`
)

// lockWait is how long we wait for another process to finish writing.
const lockWait = 10 * time.Second

var errNotOurs = errors.New("it is not a docagent chat history; move it away or start in another folder")

// openFile opens the history at path, and creates it if it is missing or empty.
func openFile(path string) (*sql.DB, error) {
	if err := checkOwner(path); err != nil {
		return nil, err
	}
	// EXTRA syncs every step of a commit; macOS needs fullfsync for that to reach the disk.
	// The journal is SQLite's default one, since a write-ahead log fails on a network folder.
	db, err := sql.Open("sqlite", fmt.Sprintf(
		"file:%s?_txlock=immediate&_pragma=busy_timeout(%d)&_pragma=synchronous(EXTRA)&_pragma=fullfsync(1)",
		url.PathEscape(path), lockWait.Milliseconds()))
	if err != nil {
		return nil, err
	}
	// Readers and the writer exclude each other. On one connection they queue,
	// where on several they would sleep and try again.
	db.SetMaxOpenConns(1)
	if err := prepareFile(db); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// checkOwner reads the header itself, because SQLite may write to a database
// just by opening it.
func checkOwner(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("%w; start in another folder", errors.Unwrap(err)) // the caller names the path
	}
	defer file.Close()

	const idOffset = 68
	var header [idOffset + 4]byte
	size, err := file.ReadAt(header[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	ours := bytes.HasPrefix(header[:], []byte("SQLite format 3\x00")) &&
		binary.BigEndian.Uint32(header[idOffset:]) == applicationID
	if size > 0 && !ours {
		return errNotOurs
	}
	return nil
}

func prepareFile(db *sql.DB) error {
	version, err := readVersion(db)
	switch {
	case err != nil:
		return err
	case version > formatVersion:
		return fmt.Errorf("it has format version %d and this docagent reads up to %d; upgrade docagent", version, formatVersion)
	case version == 0:
		return createTables(db)
	default:
		return nil
	}
}

// dropWriteAheadLog migrates a history of the first release, which kept its
// newest messages in such a log. If another process has the file open, both
// go on using the log, and a later start migrates it.
func dropWriteAheadLog(db *sql.DB) error {
	_, err := db.Exec("PRAGMA journal_mode = DELETE")
	if hasCode(err, sqlitecode.SQLITE_BUSY) {
		return nil
	}
	return err
}

func createTables(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after a commit

	if version, err := readVersion(tx); err != nil || version != 0 {
		return err // nil if another process was first
	}
	identity := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, formatVersion)
	if _, err := tx.Exec(identity + schema); err != nil {
		return err
	}
	if _, err := tx.Exec("INSERT INTO room VALUES (?)", rand.Text()); err != nil {
		return err
	}
	return tx.Commit()
}

func readVersion(db interface{ QueryRow(string, ...any) *sql.Row }) (version int, err error) {
	err = db.QueryRow("PRAGMA user_version").Scan(&version)
	return version, err
}

// hasCode reports whether err is a SQLite error with the given primary code.
func hasCode(err error, code int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == code
}
