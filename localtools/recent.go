package localtools

import (
	"context"
	"sync"
	"time"

	"docagent/localtools/source"
)

const (
	// A walk is reused for walkReuse times as long as it took, so that a busy
	// server spends little of its time walking, but never beyond maxWalkAge.
	walkReuse  = 20
	maxWalkAge = 750 * time.Millisecond
)

// recentWalk shares one walk of a source among searches that come close together.
type recentWalk struct {
	mu      sync.Mutex
	files   []source.File
	expires time.Time
}

// files returns every file, sorted by path. The caller must not change them.
func (d *Docs) files(ctx context.Context) ([]source.File, error) {
	all, err := d.sources.walk(ctx)
	return all.files, err
}

func (m *member) files(ctx context.Context) ([]source.File, error) {
	asked := time.Now()
	m.recent.mu.Lock()
	defer m.recent.mu.Unlock()
	if asked.Before(m.recent.expires) {
		return m.recent.files, nil
	}
	start := time.Now()
	files, err := m.Walk(ctx)
	if err != nil {
		return nil, err
	}
	m.recent.files, m.recent.expires = files, start.Add(min(walkReuse*time.Since(start), maxWalkAge))
	return files, nil
}

// latestFiles returns the last walk, however old, or nil if there has been none.
func (m *member) latestFiles() []source.File {
	m.recent.mu.Lock()
	defer m.recent.mu.Unlock()
	return m.recent.files
}
