package ask

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2/maybe"

	"docagent/internal/config"
	"docagent/internal/llm"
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
	// models are those that may be asked, in order.
	models []string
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
	c.models = llm.ModelNames(settings.Get(config.ModelName).Text)
	// The port is left out, as a local server's may change from run to run.
	if address, err := url.Parse(settings.Get(config.BaseURL).Text); err == nil {
		c.scope = address.Hostname() + "\x00"
	}
	for _, key := range []config.Key{config.ReasoningEffort, config.Temperature, config.System, config.NoMask} {
		c.scope += settings.Get(key).Text + "\x00"
	}
	return c, nil
}

func (c *replyCache) path(models []string, key string) string {
	return filepath.Join(c.dir, fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(models, ",")+"\x00"+c.scope+key))))
}

func (c *replyCache) Get(key string) ([]byte, bool) {
	if c.dir == "" || c.refresh {
		return nil, false
	}
	// What was paid for before a model to fall back on was added is still good.
	for n := len(c.models); n > 0; n-- {
		if value, err := os.ReadFile(c.path(c.models[:n], key)); err == nil {
			return value, true
		}
	}
	return nil, false
}

func (c *replyCache) Put(key string, value []byte) {
	if c.dir == "" || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	c.pruned.Do(c.prune)
	_ = maybe.WriteFile(c.path(c.models, key), value, 0o600)
}

func (c *replyCache) prune() {
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(c.dir, entry.Name()))
		}
	}
}
