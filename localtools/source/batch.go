package source

import (
	"os"
	"path"
	"syscall"
)

// A Batch opens the files of a walk, in order, at a third of the cost of
// [Folder.Open]. It is for one goroutine.
type Batch struct {
	folder *Folder
	dir    string
	parent *os.Root // of the last file, and most likely of the next
}

// Batch returns a Batch, which the caller must close.
func (f *Folder) Batch() *Batch { return &Batch{folder: f} }

// Open skips the rules when the stamp shows that the file is the very one that
// the walk held to them. A link goes the slow way, so that its Key is its target's.
func (b *Batch) Open(listed File) (*Content, error) {
	dir, base := path.Split(listed.Path)
	if b.parent == nil || dir != b.dir {
		b.Close()
		b.dir, b.parent = dir, b.folder.root
		if dir != "" {
			b.parent, _ = b.folder.root.OpenRoot(path.Clean(dir)) // the slow way reports any fault
		}
	}
	if b.parent != nil && !listed.IsLink {
		if file, err := b.parent.OpenFile(base, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
			if content, err := FileContent(file, listed.Path); err == nil && content.Stamp == listed.Stamp {
				return content, nil
			}
			file.Close()
		}
	}
	return b.folder.Open(listed.Path)
}

// Close releases what the Batch holds open.
func (b *Batch) Close() {
	if b.parent != nil && b.parent != b.folder.root {
		b.parent.Close()
	}
	b.parent = nil
}
