// Package index keeps a folder's passages, and finds those that have some words or lie at some place.
//
// Its SQLite file is only a cache. Every call first brings it up to date with
// the files that it is given, and whatever cannot be used is built again.
package index

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"docagent/localtools/extract/doc"
	"docagent/localtools/source"
)

// Config says what to index, and where.
type Config struct {
	// Folder is the absolute path of the documents.
	Folder string
	// CacheDir holds the index between runs. If it is empty or cannot be
	// written, the index lasts as long as the process and leaves nothing behind.
	CacheDir string
	// Lines reads a document. It is called from several goroutines.
	Lines func(ctx context.Context, file source.File) iter.Seq2[doc.Line, error]
	// Progress, if set, hears how many of the changed files have been indexed.
	Progress func(done, total int)
	// Secrets are texts that Lines masks and that an earlier run may not have
	// known. An index that holds one is built again.
	Secrets []string
	// Masked, if set, is called when documents that had a secret are searched.
	Masked func()
	// OCRScope, if set, says what Lines can still read by OCR in this run.
	OCRScope func() doc.OCRScope
	// UnreadScans, if set, is called when documents with unread pages are searched.
	UnreadScans func()
}

// An Index is safe for concurrent use, by goroutines and by processes.
type Index struct {
	config Config

	mu    sync.RWMutex // held for writing to replace store
	store *store
}

// New returns an index that touches nothing until it is used.
func New(config Config) *Index {
	return &Index{config: config}
}

// Skipped maps each file that could not be read to the reason. The paths lack the part's prefix.
func (p Part) Skipped(ctx context.Context) (reasons map[string]string, err error) {
	err = p.Index.view(ctx, p, func(v view) (err error) {
		reasons, err = v.skippedFiles()
		return err
	})
	return reasons, err
}

// Close releases the database.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.closeStore()
}

func (x *Index) closeStore() error {
	if x.store == nil {
		return nil
	}
	defer func() { x.store = nil }()
	return x.store.db.Close()
}

// view runs read on an index of the part's files.
func (x *Index) view(ctx context.Context, part Part, read func(view) error) error {
	lock := part.locker(x.config)
	// Opening the store keeps other searches waiting, so it is a step of its own.
	var err error
	x.mu.RLock()
	isOpen := x.store != nil
	x.mu.RUnlock()
	if !isOpen {
		err = x.use(ctx, lock, func(s *store, _ locker) error { return s.check(ctx) })
	}
	if err == nil {
		err = x.use(ctx, lock, func(s *store, lock locker) error { return s.view(ctx, x.config, lock, part, read) })
	}
	if !errors.Is(err, errBusy) {
		return err
	}
	own, err := openPrivate(x.config)
	if own != nil {
		defer own.db.Close()
	}
	if err != nil {
		return err
	}
	return own.view(ctx, x.config, noLock, part, read)
}

// use runs job on the store. Whenever that fails, it moves on to a more drastic
// way of getting a store that works.
func (x *Index) use(ctx context.Context, lock locker, job func(*store, locker) error) error {
	var err error
	// settled runs job on the open store, and reports whether to stop there.
	settled := func(lock locker) bool {
		if x.store == nil {
			return false
		}
		if x.store.slot == nil { // its single connection is lock enough
			lock = noLock
		}
		err = job(x.store, lock)
		return err == nil || ctx.Err() != nil || errors.Is(err, errBusy)
	}
	settledBy := func(open func(Config) (*store, error), lock locker) bool {
		_ = x.closeStore() // it has failed already
		x.store, err = open(x.config)
		return err == nil && settled(lock)
	}

	x.mu.RLock()
	failed, done := x.store, settled(lock)
	x.mu.RUnlock()
	if done {
		return err
	}

	x.mu.Lock()
	defer x.mu.Unlock()
	if x.store != failed && settled(lock) || settledBy(openCached, lock) {
		return err
	}
	if unlock, lockErr := lock(ctx); lockErr == nil {
		// The lock's last holder may have built the index, so look once more.
		done = settledBy(openCached, noLock) || settledBy(openEmptied, noLock)
		unlock()
	} else if errors.Is(lockErr, errBusy) {
		return lockErr
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if done || settledBy(openPrivate, noLock) {
		return err
	}
	return fmt.Errorf("cannot index the documents: %w", err)
}

// A locker keeps other writers out of a store.
type locker func(context.Context) (unlock func(), err error)

func noLock(context.Context) (func(), error) {
	return func() {}, nil
}

// errBusy means that a search of a few files has given up waiting for another
// writer, which may be busy with far more, and is to index them by itself.
var errBusy = errors.New("another search is updating the index")

// locker lets a subset wait about as long as it would take to index it.
func (p Part) locker(config Config) locker {
	const leastWait, waitPerByte = 100 * time.Millisecond, 100 * time.Nanosecond
	return func(ctx context.Context) (func(), error) {
		subset := p.narrowed()
		if !subset.Subset {
			return slotOf(config).lock(ctx)
		}
		wait := leastWait
		for _, file := range subset.Files {
			wait += time.Duration(file.Size) * waitPerByte
		}
		limited, cancel := context.WithTimeout(ctx, wait)
		defer cancel()
		unlock, err := slotOf(config).lock(limited)
		if err != nil && limited.Err() != nil && ctx.Err() == nil {
			err = errBusy
		}
		return unlock, err
	}
}
