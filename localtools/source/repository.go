package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
)

// A repository is the git working tree that a folder lies in. The zero value
// stands for none.
type repository struct {
	root    string
	prefix  string // the folder's path from root: empty, or ending in a slash
	exclude string // the path of its info/exclude
	// last keeps the result of rules the same while no file changes, so that the
	// rules that build on it stay compiled.
	last atomic.Pointer[struct{ above, result *ignoreRules }]
}

// findRepository takes an absolute path without links.
func findRepository(folder string) *repository {
	for root, prefix := folder, ""; ; {
		if _, err := os.Stat(filepath.Join(root, gitDir)); err == nil {
			// A worktree or a submodule names its git folder in a file, and a
			// worktree's git folder names the one that all worktrees share.
			own := follow(root, gitDir, "gitdir:", filepath.Join(root, gitDir))
			shared := follow(own, "commondir", "", own)
			return &repository{root: root, prefix: prefix, exclude: filepath.Join(shared, excludeFile)}
		}
		parent := filepath.Dir(root)
		if parent == root {
			return &repository{}
		}
		root, prefix = parent, filepath.Base(root)+"/"+prefix
	}
}

// follow returns the path that the file dir/name holds after label.
func follow(dir, name, label, otherwise string) string {
	text, err := readSmallFile(disk{}, filepath.Join(dir, name))
	target := strings.TrimSpace(strings.TrimPrefix(text, label))
	switch {
	case err != nil || target == "":
		return otherwise
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(dir, target)
}

// rules returns the rules that reach the folder from above it.
func (r *repository) rules(files *ignoreFiles) (*ignoreRules, error) {
	if r.root == "" {
		return nil, nil
	}
	above, err := files.extend(nil, disk{}, r.exclude, "")
	for _, dir := range r.foldersAbove() {
		if err == nil {
			above, err = files.extend(above, disk{}, filepath.Join(r.root, dir, ignoreFile), dir)
		}
	}
	if above == nil || err != nil {
		return nil, err
	}
	if last := r.last.Load(); last != nil && last.above == above {
		return last.result, nil
	}
	result := r.admitFolder(above)
	r.last.Store(&struct{ above, result *ignoreRules }{above, result})
	return result, nil
}

// admitFolder undoes the rules that hide the folder itself: the user named it.
func (r *repository) admitFolder(above *ignoreRules) *ignoreRules {
	if r.prefix == "" || !above.ignore(strings.TrimSuffix(r.prefix, "/"), true) {
		return above
	}
	admitted := above
	for _, dir := range r.foldersAbove() {
		admitted = admitted.with(dir, "!/*/")
	}
	// A rule such as * hides the folder and any name in it alike. Home folders
	// that are kept in git have one.
	const anyName = "\x01"
	if admitted.ignore(r.prefix+anyName, false) {
		return nil
	}
	return admitted
}

// foldersAbove returns "" and "a/" for the prefix "a/b/".
func (r *repository) foldersAbove() (dirs []string) {
	for i := range len(r.prefix) {
		if i == 0 || r.prefix[i-1] == '/' {
			dirs = append(dirs, r.prefix[:i])
		}
	}
	return dirs
}

// disk reaches the rules that lie outside the folder.
type disk struct{}

func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

func (disk) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}
