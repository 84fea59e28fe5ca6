package extract

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"sync"
	"time"

	"docagent/internal/version"
	"docagent/localtools/source"
)

const (
	// worthCaching keeps a folder of small web pages from being stored twice.
	worthCaching = 5 * time.Millisecond
	textDir      = "text"
	entrySuffix  = ".docagent"
	cacheLife    = 30 * 24 * time.Hour
)

// A textCache keeps converted text, one file a document. Any fault in it is a miss.
type textCache struct {
	dir    string
	pruned sync.Once
}

// A cacheEntry is the place of one state of one document.
type cacheEntry struct {
	cache   *textCache
	path    string // in the cache folder
	stamp   int64
	version string // of whatever made the text
}

func (c *textCache) entry(document string, stamp int64) cacheEntry {
	key := sha256.Sum256([]byte(document))
	return cacheEntry{c, fmt.Sprintf("%s/%x%s", textDir, key[:16], entrySuffix), stamp, version.Build()}
}

// header ties text to the build and the document's state. Its checksum exposes
// a write that was cut short or mixed with another, so writers need no lock.
func (e cacheEntry) header(text []byte) []byte {
	return fmt.Appendf(nil, "%s %x %x", e.version, e.stamp, crc32.ChecksumIEEE(text))
}

func (e cacheEntry) load() (markedText, bool) {
	root, err := os.OpenRoot(e.cache.dir)
	if err != nil {
		return "", false
	}
	defer root.Close()
	data, err := root.ReadFile(e.path)
	header, text, _ := bytes.Cut(data, []byte("\n"))
	if err != nil || !bytes.Equal(header, e.header(text)) {
		return "", false
	}
	return markedText(text), true
}

// touch keeps an entry that is still in use from being pruned.
func (e cacheEntry) touch() {
	if root, err := os.OpenRoot(e.cache.dir); err == nil {
		defer root.Close()
		_ = root.Chtimes(e.path, time.Now(), time.Now()) // at worst it is made again
	}
}

// store ignores errors, which only make the next reader convert again.
func (e cacheEntry) store(text markedText) {
	_ = os.MkdirAll(e.cache.dir, 0o700)
	root, err := os.OpenRoot(e.cache.dir)
	if err != nil {
		return
	}
	defer root.Close()
	if source.Hide(e.cache.dir, textDir) != nil {
		return
	}
	e.cache.pruned.Do(func() { prune(root) })
	_ = root.WriteFile(e.path, fmt.Appendf(e.header([]byte(text)), "\n%s", text), 0o600)
}

// prune removes old entries, so that the text of deleted documents goes too.
func prune(root *os.Root) {
	entries, _ := fs.Glob(root.FS(), textDir+"/*"+entrySuffix)
	for _, entry := range entries {
		if info, err := root.Lstat(entry); err == nil && time.Since(info.ModTime()) > cacheLife {
			_ = root.Remove(entry)
		}
	}
}
