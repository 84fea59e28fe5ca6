package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// Why a path cannot be opened, besides the reasons in [io/fs].
var (
	ErrOutside    = errors.New("outside the folder")
	ErrExcluded   = errors.New("hidden, ignored or a private key")
	errNotRegular = errors.New("not a regular file")
	errIsFolder   = errors.New("a folder, not a document")
	errLink       = errors.New("a link")
)

// A Folder is a tree of documents. Every open goes through [os.Root], so no path
// leads out of it.
type Folder struct {
	// Keep narrows the folder further. It is set before the folder is used.
	Keep Filter

	dir         string
	root        *os.Root
	repository  *repository
	ignoreFiles ignoreFiles
}

// OpenFolder opens dir without looking inside it.
func OpenFolder(dir string) (*Folder, error) {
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
	return &Folder{dir: resolved, root: root, repository: findRepository(resolved)}, nil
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
func (f *Folder) Open(name string) (content *Content, err error) {
	err = f.reach(name, func(parent *os.Root, base string, info fs.FileInfo) error {
		file, err := openRegular(parent, base, info)
		if err == nil {
			content, err = FileContent(file, name)
		}
		return err
	})
	return content, err
}

// An arrival gets the file that a path leads to, and the folder that holds it.
type arrival func(parent *os.Root, base string, info fs.FileInfo) error

// reach finds name. If links lie on the way, both the name as given and the
// real one must pass the rules.
func (f *Folder) reach(name string, arrive arrival) error {
	name, err := f.Rel(name)
	if err != nil {
		return err
	}
	direct := arrive
	if runtime.GOOS == "windows" {
		// There any name may be an alias, as ENV~1 is for .env.
		direct = func(*os.Root, string, fs.FileInfo) error { return errLink }
	}
	if err := f.descend(name, direct); !errors.Is(err, errLink) {
		return err
	}
	target, err := filepath.EvalSymlinks(filepath.Join(f.dir, name))
	if err != nil {
		return cause(err)
	}
	if name, err = f.Rel(target); err != nil {
		return err
	}
	return f.descend(name, arrive)
}

// descend goes down to name as a walk would, and stops at the first link.
func (f *Folder) descend(name string, arrive arrival) error {
	if name == "." {
		return errIsFolder
	}
	var rules *ignoreRules
	parent, dir := f.root, ""
	for {
		base, _, isDir := strings.Cut(name[len(dir):], "/")
		var err error
		if rules, err = f.rulesIn(rules, parent, dir); err != nil {
			return err
		}
		if f.excludes(rules, dir, base, isDir) || !isDir && isKeyName(base) {
			return ErrExcluded
		}
		if f.Keep.rejects(dir+base, isDir) {
			return ErrFiltered
		}
		info, err := parent.Lstat(base)
		switch {
		case err != nil:
			return cause(err)
		case info.Mode()&fs.ModeSymlink != 0:
			return errLink
		case isDir && !info.IsDir():
			return fs.ErrNotExist
		case !isDir && info.IsDir():
			return errIsFolder
		case !isDir:
			return arrive(parent, base, info)
		}
		if parent, err = parent.OpenRoot(base); err != nil {
			return cause(err)
		}
		defer parent.Close()
		dir += base + "/"
	}
}

// openRegular opens name only if it is still the regular file that was checked.
func openRegular(root *os.Root, name string, checked fs.FileInfo) (*os.File, error) {
	if !checked.Mode().IsRegular() {
		return nil, errNotRegular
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
