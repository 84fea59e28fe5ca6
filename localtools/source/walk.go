package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"docagent/internal/format"
)

// namesPerTask is small enough to share one flat folder among the cores, and
// large enough that starting a goroutine does not show.
const namesPerTask = 256

// Walk returns every file that counts, sorted by path. Links to folders are not
// followed: what they hold is listed under its real name or lies outside.
func (f *Folder) Walk(ctx context.Context) ([]File, error) {
	w := walker{folder: f, ctx: ctx, slots: make(chan struct{}, 4*runtime.GOMAXPROCS(0))}
	runs, err := w.walk(f.root, "", nil)
	if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", f.dir, err)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// The runs are nearly in order: only "a/b" before "a.md" is left to mend.
	files := slices.Concat(runs...)
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

type walker struct {
	folder *Folder
	ctx    context.Context
	slots  chan struct{}
}

// runs are consecutive stretches of a listing, kept apart so that a file is
// copied once and not once for each folder above it.
type runs = [][]File

// walk lists the tree at root, whose place in the folder is dir.
func (w *walker) walk(root *os.Root, dir string, rules *ignoreRules) (runs, error) {
	names, err := readNames(root)
	if err != nil {
		return nil, err
	}
	bringsRules := func(name string) bool { return name[0] == '.' && (fold(name) == ignoreFile || name == gitDir) }
	if dir == "" || slices.ContainsFunc(names, bringsRules) {
		if rules, err = w.folder.rulesIn(rules, root, dir); err != nil {
			return nil, err
		}
	}
	tasks := slices.Collect(slices.Chunk(names, namesPerTask))
	return w.gather(len(tasks), func(i int) runs { return w.visit(root, dir, rules, tasks[i]) }), nil
}

func readNames(root *os.Root) ([]string, error) {
	dir, err := root.Open(".")
	if err != nil {
		return nil, cause(err)
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	slices.Sort(names)
	return names, cause(err)
}

// visit lists some of a folder's names, and the trees below them.
func (w *walker) visit(root *os.Root, dir string, rules *ignoreRules, names []string) runs {
	type subfolder struct {
		name        string
		filesBefore int
	}
	var subfolders []subfolder
	files := make([]File, 0, len(names))
	for _, name := range names {
		info, err := root.Lstat(name)
		path, isDir := dir+name, err == nil && info.IsDir()
		switch {
		case errors.Is(err, fs.ErrNotExist), w.folder.Keep.rejects(path, isDir), w.folder.excludes(rules, dir, name, isDir):
		case err != nil:
			files = append(files, File{Path: path, Skipped: cause(err).Error(), Missed: true})
		case isDir:
			subfolders = append(subfolders, subfolder{name, len(files)})
		case info.Mode().IsRegular() && format.IsReport(info.Size(), func() (*os.File, error) { return openRegular(root, name, info) }):
			// What a model wrote in our own report is no evidence.
		default:
			if file, ok := w.describe(path, info); ok {
				files = append(files, file)
			}
		}
	}
	if len(subfolders) == 0 {
		return runs{files}
	}
	found := w.gather(len(subfolders), func(i int) runs {
		start := 0
		if i > 0 {
			start = subfolders[i-1].filesBefore
		}
		return append(runs{files[start:subfolders[i].filesBefore]}, w.descend(root, dir, rules, subfolders[i].name)...)
	})
	return append(found, files[subfolders[len(subfolders)-1].filesBefore:])
}

// descend lists a subfolder. One that cannot be read becomes a skipped entry.
func (w *walker) descend(parent *os.Root, dir string, rules *ignoreRules, name string) runs {
	var found runs
	root, err := parent.OpenRoot(name)
	if err == nil {
		defer root.Close()
		found, err = w.walk(root, dir+name+"/", rules)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return runs{{{Path: dir + name, Skipped: "unreadable folder: " + cause(err).Error(), Missed: true}}}
	}
	return found
}

func (w *walker) describe(path string, info fs.FileInfo) (file File, ok bool) {
	if strings.ContainsFunc(path, unicode.IsControl) {
		// Such a name could pass for further lines of a listing.
		return File{Path: path, Skipped: errControlChars.Error()}, true
	}
	if isKeyName(path) {
		return File{Path: path, Skipped: errPrivateKey.Error()}, true
	}
	isLink := info.Mode()&fs.ModeSymlink != 0
	if isLink {
		err := w.folder.reach(path, func(_ *os.Root, _ string, target fs.FileInfo) error {
			info = target
			return nil
		})
		switch {
		case errors.Is(err, errIsFolder):
			return File{}, false
		case errors.Is(err, ErrOutside), errors.Is(err, ErrExcluded), errors.Is(err, ErrFiltered):
			return File{Path: path, Skipped: "link to something " + err.Error()}, true
		case err != nil:
			return File{Path: path, Skipped: "broken link"}, true
		}
	}
	if !info.Mode().IsRegular() {
		return File{Path: path, Skipped: errNotRegular.Error()}, true
	}
	return File{Path: path, Size: info.Size(), Stamp: Stamp(info), IsLink: isLink}, true
}

// gather runs count tasks, on other goroutines while there are slots, and joins
// their results in order.
func (w *walker) gather(count int, task func(i int) runs) runs {
	results := make([]runs, count)
	var group sync.WaitGroup
	for i := 0; i < count && w.ctx.Err() == nil; i++ {
		if i < count-1 && w.takeSlot() {
			group.Go(func() {
				results[i] = task(i)
				<-w.slots
			})
		} else {
			results[i] = task(i)
		}
	}
	group.Wait()
	return slices.Concat(results...)
}

func (w *walker) takeSlot() bool {
	select {
	case w.slots <- struct{}{}:
		return true
	default:
		return false
	}
}
