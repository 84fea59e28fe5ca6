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

// recentWalk shares one walk of the folder among searches that come close together.
type recentWalk struct {
	mu      sync.Mutex
	files   []source.File
	expires time.Time
}

// files returns the folder's files, which the caller must not change.
func (d *Docs) files(ctx context.Context) ([]source.File, error) {
	asked := time.Now()
	d.recent.mu.Lock()
	defer d.recent.mu.Unlock()
	if asked.Before(d.recent.expires) {
		return d.recent.files, nil
	}
	start := time.Now()
	files, err := d.folder.Walk(ctx)
	if err != nil {
		return nil, err
	}
	d.recent.files, d.recent.expires = files, start.Add(min(walkReuse*time.Since(start), maxWalkAge))
	return files, nil
}
