package extract

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"docagent/localtools/folder"
)

// Version changes whenever a file would give other lines than before, and so
// outdates whatever was stored from them.
const Version = 1

const (
	// worthCaching keeps a folder of small web pages from being stored twice.
	worthCaching = 5 * time.Millisecond
	cacheLife    = 30 * 24 * time.Hour
)

// A textCache keeps converted text, one file a document. Any fault in it is a miss.
type textCache struct {
	dir    string
	pruned sync.Once
}

// A cacheEntry is the place of one state of one document.
type cacheEntry struct {
	cache *textCache
	path  string // empty if there is no cache
	stamp int64
}

func (c *textCache) entry(document string, info fs.FileInfo) cacheEntry {
	if c.dir == "" {
		return cacheEntry{}
	}
	key := sha256.Sum256([]byte(document))
	return cacheEntry{c, filepath.Join(c.dir, "text", fmt.Sprintf("%x", key[:16])), folder.Stamp(info)}
}

// header ties text to the document's state. Its checksum exposes a write that
// was cut short or mixed with another, so writers need no lock.
func (e cacheEntry) header(text []byte) []byte {
	return fmt.Appendf(nil, "%d %x %x", Version, e.stamp, crc32.ChecksumIEEE(text))
}

func (e cacheEntry) load() (markedText, bool) {
	if e.path == "" {
		return "", false
	}
	data, err := os.ReadFile(e.path)
	header, text, _ := bytes.Cut(data, []byte("\n"))
	if err != nil || !bytes.Equal(header, e.header(text)) {
		return "", false
	}
	return markedText(text), true
}

func (e cacheEntry) store(text markedText) {
	if e.path == "" || os.MkdirAll(filepath.Dir(e.path), 0o700) != nil {
		return
	}
	e.cache.pruned.Do(func() { prune(filepath.Dir(e.path)) })
	_ = os.WriteFile(e.path, fmt.Appendf(e.header([]byte(text)), "\n%s", text), 0o600) // the next reader converts again
}

// prune removes old entries, so that the text of deleted documents goes too.
func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
