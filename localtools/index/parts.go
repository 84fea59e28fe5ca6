package index

import (
	"database/sql"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"docagent/internal/lang"
	"docagent/localtools/source"
)

// A Part is the share of a corpus that one index holds.
type Part struct {
	Index *Index
	// Files are sorted by path.
	Files []source.File
	// Subset says that the folder has more files than Files. Whatever the index
	// holds of those is kept for another day, and takes no part in a search.
	Subset bool
	// Prefix comes before the paths of Files in the corpus.
	Prefix string
	// Period, if set, keeps a search to the passages that are dated in it.
	Period lang.Period

	// in is the path among Files that a search keeps to, if any.
	in string
}

// narrowed returns the subset of the part that a search keeps to.
func (p Part) narrowed() Part {
	if p.in != "" {
		p.Files, p.Subset = slices.DeleteFunc(slices.Clone(p.Files), func(file source.File) bool { return !p.covers(file.Path) }), true
	}
	return p
}

func (p Part) has(path string) bool {
	_, found := slices.BinarySearchFunc(p.Files, path, func(file source.File, path string) int { return strings.Compare(file.Path, path) })
	return found
}

func (p Part) covers(path string) bool {
	rest, ok := strings.CutPrefix(path, p.in)
	return p.in == "" || ok && (rest == "" || rest[0] == '/')
}

// narrow keeps v to files, and reports whether it holds them all as they are now.
func (v *view) narrow(files []source.File) (fresh bool, err error) {
	lookUp, err := v.tx.Prepare(`SELECT id, stamp, passages, skipped FROM documents WHERE path = ?`)
	if err != nil {
		return false, err
	}
	fresh, v.passages, v.skipped = true, 0, 0
	ids := make([]int64, 0, len(files))
	for _, file := range files {
		var id int64
		var stamp sql.NullInt64
		var passages int
		var skipped string
		if err := lookUp.QueryRow(file.Path).Scan(&id, &stamp, &passages, &skipped); errors.Is(err, sql.ErrNoRows) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		fresh = fresh && stamp.Valid && stamp.Int64 == file.Stamp
		ids, v.passages = append(ids, id), v.passages+passages
		if skipped != "" {
			v.skipped++
		}
	}
	if len(ids) > 0 {
		v.firstID, v.lastID = passageID(slices.Min(ids), 0), passageID(slices.Max(ids), lastNumber)
	}
	only, err := json.Marshal(ids)
	v.only = string(only)
	return fresh, err
}

// keeps reports whether a document that is not among the part's files stays in the index.
func (p Part) keeps(path string) bool {
	if !p.Subset {
		return false
	}
	if !p.covers(path) {
		return true
	}
	_, err := os.Lstat(filepath.Join(p.Index.config.Folder, path))
	return !errors.Is(err, fs.ErrNotExist)
}
