package index

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"docagent/localtools/source"
)

// A slot is the directory in the cache that holds one folder's index.
type slot string

const (
	databaseFile = "index.db"
	lockFile     = "lock"
	// folderFile names the folder that was indexed, for prune.
	folderFile = "folder"
)

var errNoCache = errors.New("there is no cache folder")

func slotOf(config Config) (slot, error) {
	if config.CacheDir == "" {
		return "", errNoCache
	}
	sum := sha256.Sum256([]byte(config.Folder))
	dir, err := filepath.Abs(filepath.Join(config.CacheDir, "index", hex.EncodeToString(sum[:12])))
	return slot(dir), err
}

func (s slot) file(name string) string {
	return filepath.Join(string(s), name)
}

// lockSlot waits until no other process or goroutine is writing to the slot.
func lockSlot(ctx context.Context, config Config) (unlock func(), err error) {
	s, err := slotOf(config)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(s.file(lockFile))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// reset leaves the locked slot with an empty database file.
func (s slot) reset(indexed string) error {
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := os.RemoveAll(s.file(databaseFile + suffix)); err != nil {
			return err
		}
	}
	return errors.Join(
		source.Hide(filepath.Split(string(s))),
		os.WriteFile(s.file(folderFile), []byte(indexed), 0o600),
		// SQLite would make it readable by all. Its other files copy this mode.
		os.WriteFile(s.file(databaseFile), nil, 0o600),
	)
}

// prune removes the neighbouring slots whose folders are gone. A failure costs
// only disk space.
func (s slot) prune() {
	parent := filepath.Dir(string(s))
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		other := slot(filepath.Join(parent, entry.Name()))
		indexed, err := os.ReadFile(other.file(folderFile))
		if err != nil {
			continue
		}
		// Matching the name proves that the slot is ours, and not half written.
		owned, _ := slotOf(Config{Folder: string(indexed), CacheDir: filepath.Dir(parent)})
		if _, err := os.Stat(string(indexed)); owned == other && errors.Is(err, fs.ErrNotExist) {
			_ = os.RemoveAll(string(other))
		}
	}
}
