package source

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"docagent/internal/version"
)

const (
	listsDir   = "archives"
	listSuffix = ".docagent"
	listLife   = 30 * 24 * time.Hour
)

// A listCache is the place for the list of one archive's members. Any fault in
// it is a miss.
type listCache struct {
	dir, archive string
	stamp        int64
}

type cachedList struct {
	Version string
	Stamp   int64
	Files   []File
}

func (c listCache) path() string {
	key := sha256.Sum256([]byte(c.archive))
	return filepath.Join(c.dir, listsDir, fmt.Sprintf("%x%s", key[:16], listSuffix))
}

func (c listCache) load() ([]File, bool) {
	if c.dir == "" || c.archive == "" {
		return nil, false
	}
	data, err := os.ReadFile(c.path())
	var list cachedList
	ok := err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&list) == nil
	return list.Files, ok && list.Version == version.Build() && list.Stamp == c.stamp
}

// store ignores errors, which only make the next reader go through the archive again.
func (c listCache) store(files []File) {
	if c.dir == "" || c.archive == "" || os.MkdirAll(c.dir, 0o700) != nil || Hide(c.dir, listsDir) != nil {
		return
	}
	dir := filepath.Dir(c.path())
	c.prune(dir)
	draft, err := os.CreateTemp(dir, "*"+listSuffix)
	if err != nil {
		return
	}
	defer os.Remove(draft.Name())
	err = gob.NewEncoder(draft).Encode(cachedList{version.Build(), c.stamp, files})
	if draft.Close() == nil && err == nil {
		_ = os.Rename(draft.Name(), c.path())
	}
}

// prune removes old lists, so that those of deleted archives go too.
func (listCache) prune(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == listSuffix && time.Since(info.ModTime()) > listLife {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
