// Package folder decides which files of a folder count as documents, and opens
// those and nothing else. Every open goes through [os.Root].
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Why a path cannot be opened, besides the reasons in [io/fs].
var (
	ErrOutside    = errors.New("outside the folder")
	ErrExcluded   = errors.New("hidden, ignored or a private key")
	ErrNotRegular = errors.New("not a regular file")
)

// A Folder is a tree of documents. It is safe for concurrent use.
type Folder struct {
	dir  string
	root *os.Root
}

// Open opens dir without looking inside it.
func Open(dir string) (*Folder, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(absolute)
	if err != nil {
		return nil, fmt.Errorf("cannot open the folder %s: %w", dir, cause(err))
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder: name the folder that holds it", dir)
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(resolved)
	if err != nil {
		return nil, fmt.Errorf("cannot open the folder %s: %w", dir, cause(err))
	}
	return &Folder{dir: resolved, root: root}, nil
}

// Dir returns the folder's absolute path, with links resolved.
func (f *Folder) Dir() string { return f.dir }

// Close releases the folder.
func (f *Folder) Close() error { return f.root.Close() }

// Rel spells name as [Folder.Walk] does: cleaned, relative and with slashes.
// The folder itself is ".".
func (f *Folder) Rel(name string) (string, error) {
	if filepath.IsAbs(name) {
		var err error
		if name, err = filepath.Rel(f.dir, name); err != nil {
			return "", ErrOutside
		}
	}
	name = filepath.Clean(name)
	if !filepath.IsLocal(name) {
		return "", ErrOutside
	}
	return filepath.ToSlash(name), nil
}

// Open opens a document. Its errors give the cause without the name.
func (f *Folder) Open(name string) (*os.File, error) {
	name, err := f.Rel(name)
	if err != nil {
		return nil, err
	}
	if err := f.admit(name); err != nil {
		return nil, err
	}
	target, checked, err := f.resolve(name)
	if err != nil {
		return nil, err
	}
	return openRegular(f.root, target, checked)
}

// resolve follows the links in name, whose own spelling is already admitted,
// and holds the place they lead to to the same rules.
func (f *Folder) resolve(name string) (target string, info fs.FileInfo, err error) {
	absolute, err := filepath.EvalSymlinks(filepath.Join(f.dir, name))
	if err != nil {
		return "", nil, cause(err)
	}
	if target, err = f.Rel(absolute); err != nil {
		return "", nil, err
	}
	if target != name {
		if err := f.admit(target); err != nil {
			return "", nil, err
		}
	}
	info, err = os.Lstat(absolute)
	return target, info, cause(err)
}

// admit applies to one file's path the rules that a walk meets on its way there.
func (f *Folder) admit(name string) error {
	var rules ignoreRules
	dir := ""
	for part := range strings.SplitSeq(name, "/") {
		path := dir + part
		isDir := path != name
		if isExcludedName(part, isDir) {
			return ErrExcluded
		}
		var err error
		if rules, err = rules.extend(f.root, dir+ignoreFile, dir); err != nil {
			return err
		}
		if rules.ignore(path, isDir) {
			return ErrExcluded
		}
		dir = path + "/"
		if isDir {
			// Below a link, the rules that count are those of its target.
			if info, err := f.root.Lstat(path); err != nil || !info.IsDir() {
				break
			}
		}
	}
	return nil
}

// openRegular opens name only if it is still the regular file that was checked.
func openRegular(root *os.Root, name string, checked fs.FileInfo) (*os.File, error) {
	if !checked.Mode().IsRegular() {
		return nil, ErrNotRegular
	}
	// Without O_NONBLOCK, a FIFO swapped in since the check would block for ever.
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, cause(err)
	}
	opened, err := file.Stat()
	if err == nil && !os.SameFile(checked, opened) {
		// Editors save by renaming a new file over the old, so look once more.
		if checked, err = root.Lstat(name); err == nil && (!opened.Mode().IsRegular() || !os.SameFile(checked, opened)) {
			err = errors.New("replaced while it was being opened: try again")
		}
	}
	if err != nil {
		file.Close()
		return nil, cause(err)
	}
	return file, nil
}

// cause drops the operation and the path from err: the path may be absolute,
// and the caller knows a better name.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
