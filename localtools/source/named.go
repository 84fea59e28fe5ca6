package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"
)

var (
	errPrivateKey   = errors.New("a private key, going by its name")
	errControlChars = errors.New("control characters in its name")
)

// Named is files that the user named one by one. Naming a file overrules what
// would hide it in a folder, except that a private key is never read.
type Named struct {
	dir   string
	paths []string // sorted
}

// OpenNamed takes the paths, with slashes, of some files below dir.
func OpenNamed(dir string, paths []string) (*Named, error) {
	resolved, err := Resolve(dir)
	return &Named{resolved, slices.Compact(slices.Sorted(slices.Values(paths)))}, err
}

// Resolve returns the absolute path of name, without links.
func Resolve(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// Dir returns the folder that the paths start from.
func (n *Named) Dir() string { return n.dir }

// Rel cleans name.
func (n *Named) Rel(name string) (string, error) { return path.Clean(name), nil }

// Close has nothing to release.
func (n *Named) Close() error { return nil }

// Walk returns the files, and looks at nothing beside them.
func (n *Named) Walk(ctx context.Context) ([]File, error) {
	files := make([]File, len(n.paths))
	for i, name := range n.paths {
		if _, info, err := n.check(name); err != nil {
			files[i] = File{Path: name, Skipped: err.Error()}
		} else {
			files[i] = File{Path: name, Size: info.Size(), Stamp: Stamp(info), NamedHidden: isHidden(name)}
		}
	}
	return files, ctx.Err()
}

// Open opens one of the files.
func (n *Named) Open(name string) (*Content, error) {
	if _, named := slices.BinarySearch(n.paths, name); !named {
		return nil, fs.ErrNotExist
	}
	target, _, err := n.check(name)
	if err != nil {
		return nil, err
	}
	// Without O_NONBLOCK, a FIFO swapped in since the check would block for ever.
	file, err := os.OpenFile(target, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, cause(err)
	}
	content, err := FileContent(file, name)
	if err == nil {
		content.NamedHidden = isHidden(name)
	}
	return content, err
}

func isHidden(name string) bool { return strings.HasPrefix(path.Base(name), ".") }

// check returns the file that name leads to, if it may be read.
func (n *Named) check(name string) (target string, info fs.FileInfo, err error) {
	target = filepath.Join(n.dir, name)
	info, err = os.Lstat(target)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if target, err = filepath.EvalSymlinks(target); err == nil {
			info, err = os.Stat(target)
		}
	}
	switch {
	case err != nil:
		err = cause(err)
	case isKeyName(name), isKeyName(filepath.Base(target)):
		err = errPrivateKey
	case strings.ContainsFunc(name, unicode.IsControl):
		err = errControlChars
	case !info.Mode().IsRegular():
		err = errNotRegular
	}
	return target, info, err
}
