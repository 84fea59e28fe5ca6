package users

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	maxFileBytes = 256 << 20

	// settleTime is how old a file's time stamp must be before another edit is
	// sure to change it. FAT counts in steps of two seconds.
	settleTime = 2 * time.Second
)

// A Store is a users file, which people and other processes may change at any time.
type Store struct {
	path string

	mu      sync.Mutex
	current *directory
	// settled, if not nil, is how the file looks for as long as it holds current.
	settled fs.FileInfo
}

// Open checks that path can hold a users file. It need not exist yet.
func Open(path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	return &Store{path: path}, nil
}

// Check reports whether the file can be read.
func (s *Store) Check() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refresh()
}

// All returns every user, as a JSON array.
func (s *Store) All() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.refresh(); err != nil {
		return "", err
	}
	return compact(s.current.text)
}

// Find returns a user as a JSON object, or "" if none has the id.
func (s *Store) Find(id string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.refresh(); err != nil {
		return "", err
	}
	user, err := s.current.find(id)
	if user == nil {
		return "", s.faulty(err)
	}
	return compact(user)
}

// Create adds a user, who is on disk by the time it returns.
func (s *Store) Create(ctx context.Context, details Details) (User, error) {
	details = details.trimmed()
	if err := details.check(); err != nil {
		return User{}, err
	}
	path, err := s.target()
	if err != nil {
		return User{}, err
	}
	// Other processes may hold the lock for a while; readers need not wait for them.
	lock, err := lockFile(ctx, path+".lock")
	if err != nil {
		return User{}, err
	}
	defer lock.Close()
	s.mu.Lock()
	defer s.mu.Unlock()

	s.settled = nil // a write takes no chances on a time stamp
	if err := s.refresh(); err != nil {
		return User{}, err
	}
	s.settled = nil
	user, err := s.current.add(details)
	if err != nil {
		return User{}, s.faulty(err)
	}
	if err := replaceFile(path, s.current.saved); err != nil {
		return User{}, fmt.Errorf("cannot save the user: %w", err)
	}
	return user, nil
}

// target returns the file to replace. Replacing a link instead would cut it
// off from the file that others use.
func (s *Store) target() (string, error) {
	if path, err := filepath.EvalSymlinks(s.path); err == nil {
		return path, nil
	}
	if missing, err := os.Readlink(s.path); err == nil {
		return "", fmt.Errorf("%s links to %s, which does not exist; create that file, even empty", s.path, missing)
	}
	return s.path, nil
}

// refresh brings current up to date, parsing only content that it has not seen.
func (s *Store) refresh() error {
	now := time.Now()
	info, err := os.Stat(s.path)
	var saved []byte
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case s.settled != nil && os.SameFile(info, s.settled) && info.Size() == s.settled.Size() && info.ModTime().Equal(s.settled.ModTime()):
		return nil
	case info.Size() > maxFileBytes:
		return fmt.Errorf("%s is larger than %d MiB; split it, and serve each part by itself", s.path, maxFileBytes>>20)
	default:
		if saved, err = os.ReadFile(s.path); err != nil {
			return err
		}
	}
	s.settled = nil
	if s.current == nil || !bytes.Equal(saved, s.current.saved) {
		if s.current, err = parseDirectory(saved); err != nil {
			return s.faulty(err)
		}
	}
	if info != nil && now.Sub(info.ModTime()) > settleTime {
		s.settled = info
	}
	return nil
}

// faulty words a fault in the file's content, if there is one.
func (s *Store) faulty(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w; the file is left as it is, so correct it and try again", s.path, err)
}

func compact(text []byte) (string, error) {
	var out bytes.Buffer
	err := json.Compact(&out, text)
	return out.String(), err
}
