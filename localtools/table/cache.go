package table

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"docagent/internal/version"
	"docagent/localtools/extract"
	"docagent/localtools/source"
)

const (
	cacheFolder = "tables"
	cacheLife   = 30 * 24 * time.Hour
)

// A Store keeps a SQLite database for each file that has been queried. A database
// is named after its file's state and never changes, so readers need no lock.
// It is safe for concurrent use.
type Store struct {
	cacheDir  string
	extractor *extract.Extractor

	mu sync.Mutex
	// held are the databases in memory, for pipes and for want of a cache.
	held map[string]*database
}

// NewStore returns a Store that keeps its databases under cacheDir, or in memory
// if that is empty. It opens nothing yet.
func NewStore(cacheDir string, extractor *extract.Extractor) *Store {
	return &Store{cacheDir: cacheDir, extractor: extractor, held: map[string]*database{}}
}

// Close frees the databases in memory.
func (s *Store) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, db := range s.held {
		err = errors.Join(err, db.keeper.close())
	}
	clear(s.held)
	return err
}

// A database holds the tables of one state of one file.
type database struct {
	contents
	uri  string
	file string // empty in memory
	// keeper keeps a database in memory alive, and stamp is its file's.
	keeper connection
	stamp  int64
}

type connection struct {
	*sql.Conn
	pool *sql.DB
}

func connect(ctx context.Context, uri string) (connection, error) {
	pool, err := sql.Open("sqlite", uri)
	if err != nil {
		return connection{}, err
	}
	return connectTo(ctx, pool)
}

func connectTo(ctx context.Context, pool *sql.DB) (connection, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		pool.Close()
	}
	return connection{conn, pool}, err
}

func (c connection) close() error {
	_ = c.Close() // a cancelled statement may have closed it already
	return c.pool.Close()
}

func fileURI(path, query string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}).String()
}

// open returns the database of a file as it is now.
func (s *Store) open(ctx context.Context, content *source.Content) (db *database, err error) {
	if dir, ok := s.folder(); ok && content.Key != "" {
		db, err = s.openCached(ctx, dir, content)
	} else {
		db, err = s.openHeld(ctx, content)
	}
	if err == nil && db.Masked && s.extractor.Masked != nil {
		s.extractor.Masked()
	}
	return db, err
}

func (s *Store) folder() (dir string, ok bool) {
	dir, err := filepath.Abs(filepath.Join(s.cacheDir, cacheFolder))
	return dir, s.cacheDir != "" && err == nil && os.MkdirAll(s.cacheDir, 0o700) == nil && source.Hide(s.cacheDir, cacheFolder) == nil
}

func (s *Store) openCached(ctx context.Context, dir string, content *source.Content) (*database, error) {
	masker := s.extractor.Mask
	identity := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %q %t %q", content.Key, filepath.Base(content.Name), masker.KeysOnly, masker.Literals())))
	state := sha256.Sum256(fmt.Appendf(nil, "%s %d %d", version.Build(), content.Stamp, content.Size()))
	file := filepath.Join(dir, fmt.Sprintf("%s-%.8x.db", identity, state))
	db := &database{file: file, uri: fileURI(file, "mode=ro&immutable=1")}
	if db.readContents(ctx) == nil {
		return db, nil
	}

	// The lock only saves two processes from doing the same work.
	lock := flock.New(filepath.Join(dir, identity+".lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return s.openHeld(ctx, content) // the cache is read-only, or ctx has ended
	}
	defer lock.Close()
	if db.readContents(ctx) == nil {
		return db, nil
	}
	grids, err := s.extractor.Grids(ctx, content)
	prune(dir, identity)
	if err != nil {
		return nil, err
	}
	draft, err := os.CreateTemp(dir, identity+"-*.draft")
	if err != nil {
		return s.openHeld(ctx, content)
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	conn, err := connect(ctx, fileURI(draft.Name(), ""))
	if err != nil {
		return nil, err
	}
	db.contents, err = fill(ctx, conn.Conn, grids)
	if err := errors.Join(err, conn.close(), draft.Sync(), draft.Close()); err != nil {
		return nil, err
	}
	return db, os.Rename(draft.Name(), file)
}

func (db *database) readContents(ctx context.Context) error {
	conn, err := connect(ctx, db.uri)
	if err != nil {
		return err
	}
	defer conn.close()
	var encoded []byte
	if err := conn.QueryRowContext(ctx, `SELECT json FROM `+quoted(contentsName)).Scan(&encoded); err != nil {
		return err
	}
	return json.Unmarshal(encoded, &db.contents)
}

// prune removes a file's earlier states, and all that is old, so that the rows
// of deleted files go too. A failure costs only disk space.
func prune(dir, identity string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		info, err := entry.Info()
		isOld := err == nil && time.Since(info.ModTime()) > cacheLife && entry.Name()[0] != '.' && entry.Name() != identity+".lock"
		if isOld || strings.HasPrefix(entry.Name(), identity+"-") {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func (s *Store) openHeld(ctx context.Context, content *source.Content) (*database, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := content.Key + "\x00" + content.Name
	earlier := s.held[key]
	if earlier != nil && earlier.stamp == content.Stamp {
		return earlier, nil
	}
	grids, err := s.extractor.Grids(ctx, content)
	if err != nil {
		return nil, err
	}
	db := &database{uri: "file:/" + rand.Text() + "?vfs=memdb", stamp: content.Stamp}
	if db.keeper, err = connect(ctx, db.uri); err != nil {
		return nil, err
	}
	if db.contents, err = fill(ctx, db.keeper.Conn, grids); err != nil {
		_ = db.keeper.close()
		return nil, err
	}
	if s.held[key] = db; earlier != nil {
		_ = earlier.keeper.close() // statements that are reading it keep it alive
	}
	return db, nil
}
