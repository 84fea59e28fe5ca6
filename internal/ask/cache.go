package ask

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/renameio/v2/maybe"

	"docagent/internal/config"
)

// keptFor is how long a model's notes and rows stay in the cache.
const keptFor = 30 * 24 * time.Hour

// A replyCache keeps what a model has been paid for, one file a key. It is an
// [agent.Cache]. A failure to read or write costs only the saving.
type replyCache struct {
	// dir is empty if nothing is kept.
	dir string
	// scope is the settings under which a reply would differ.
	scope string
	// refresh has everything asked again.
	refresh bool
	pruned  sync.Once
}

func openReplyCache(settings *config.Settings) (*replyCache, error) {
	dir, err := settings.CacheDir()
	if err != nil || dir == "" {
		return &replyCache{}, err
	}
	c := &replyCache{dir: filepath.Join(dir, "replies"), refresh: settings.Get(config.Refresh).Bool()}
	// The address is left out, as a local server's port may change from run to run.
	for _, key := range []config.Key{config.ModelName, config.ReasoningEffort, config.Temperature, config.System, config.NoMask} {
		c.scope += settings.Get(key).Text + "\x00"
	}
	return c, nil
}

func (c *replyCache) path(key string) string {
	return filepath.Join(c.dir, fmt.Sprintf("%.16x", sha256.Sum256([]byte(c.scope+key))))
}

func (c *replyCache) Get(key string) ([]byte, bool) {
	if c.dir == "" || c.refresh {
		return nil, false
	}
	value, err := os.ReadFile(c.path(key))
	return value, err == nil
}

func (c *replyCache) Put(key string, value []byte) {
	if c.dir == "" || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	c.pruned.Do(c.prune)
	_ = maybe.WriteFile(c.path(key), value, 0o600)
}

func (c *replyCache) prune() {
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(c.dir, entry.Name()))
		}
	}
}
