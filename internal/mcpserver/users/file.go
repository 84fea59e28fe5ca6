package users

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockTimeout = 30 * time.Second

// lockFile waits for a lock that holds among processes and within this one.
func lockFile(ctx context.Context, path string) (io.Closer, error) {
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(0o644)) // other accounts may share the file
	switch _, err := lock.TryLockContext(ctx, 2*time.Millisecond); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("another writer has held %s for %v; nothing was stored, so try again", path, lockTimeout)
	case err != nil:
		return nil, fmt.Errorf("cannot lock the users' file: %w", err)
	}
	return lock, nil
}

// replaceFile swaps in new content, so that readers and crashes see all of it
// or none. The caller holds the lock. renameio cannot do this on Windows.
func replaceFile(path string, content []byte) error {
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o222 == 0 { // a rename would not be stopped by this
		return fmt.Errorf("%s is read-only", path)
	}
	// The draft always has one name, so each write clears away what a killed one left.
	name := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".draft")
	if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := cmp.Or(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // makes the rename outlast a power cut, where the system allows
		folder.Close()
	}
	return nil
}
