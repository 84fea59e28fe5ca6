package localtools

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"

	"docagent/localtools/folder"
)

// Piped presents text as a folder whose one document is called name. It leaves
// nothing on disk, even if the process is killed.
func Piped(name, text string) *Docs {
	return newDocs(pipedText{name, text}, Options{})
}

type pipedText struct{ name, text string }

func (p pipedText) Dir() string  { return "" }
func (p pipedText) Close() error { return nil }

func (p pipedText) Rel(name string) (string, error) { return path.Clean(name), nil }

func (p pipedText) Walk(context.Context) ([]folder.File, error) {
	return []folder.File{{Path: p.name, Size: int64(len(p.text))}}, nil
}

// Open copies the text to a file that has no name, as extraction reads files.
func (p pipedText) Open(name string) (*os.File, error) {
	if name != p.name {
		return nil, fs.ErrNotExist
	}
	// Through a Root, Windows too can remove a file that is open.
	temp, err := os.OpenRoot(os.TempDir())
	if err != nil {
		return nil, err
	}
	defer temp.Close()
	name = "docagent-" + rand.Text()
	file, err := temp.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err = temp.Remove(name); err == nil {
		_, err = file.WriteString(p.text)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
