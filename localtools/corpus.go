package localtools

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"docagent/localtools/index"
	"docagent/localtools/source"
)

// temporaryBytes is how much text is indexed in memory as fast as a kept index is opened.
const temporaryBytes = 16 << 10

// A corpus is several sources under one set of paths. Where two have the same
// path or the same file, the earlier one counts.
type corpus []*member

// A member is one source of a corpus, with its index.
type member struct {
	source.Mount
	// kept lasts between runs, and temporary as long as the process.
	kept, temporary *index.Index
	recent          recentWalk
	// within, if set, is the path of the corpus that the member keeps to.
	within string
	scope  *scope // nil for all of every document
	// hasPictures says that some of its files are documents only in this run: see [Docs.admitPictures].
	hasPictures bool
}

func (m *member) admits(path string) bool {
	return m.within == "" || strings.HasPrefix(m.Prefix+path+"/", m.within+"/")
}

// Narrow keeps d, and so the tools, to one subfolder or document. It comes
// before any other use. A path that holds nothing is a [*PathError].
func (d *Docs) Narrow(ctx context.Context, name string) error {
	files, err := d.files(ctx)
	if err == nil {
		name, err = d.subfolder(name, files)
	}
	if err != nil {
		return err
	}
	for _, m := range d.sources {
		m.within = name
	}
	return nil
}

// A listing is the files of a corpus at one moment. Nobody may change them.
type listing struct {
	files []source.File // sorted by their paths in the corpus
	parts []index.Part  // the same files, by member
	// outside are the documents in which the scope's part was not found.
	outside []*PathError
}

func (c corpus) walk(ctx context.Context) (listing, error) {
	var all listing
	var subsetBytes int64
	taken := takenFiles{}
	for _, m := range c {
		files, err := m.files(ctx)
		if err != nil {
			return listing{}, err
		}
		if m.within != "" {
			files = slices.DeleteFunc(slices.Clone(files), func(file source.File) bool { return !m.admits(file.Path) })
		}
		part := index.Part{Index: m.kept, Files: files, Prefix: m.Prefix, Subset: m.Subset || m.within != "" || m.scope != nil}
		if len(c) > 1 {
			part.Files = taken.claim(m, files)
			part.Subset = part.Subset || len(part.Files) < len(files)
		}
		if m.scope != nil {
			inside, outside, err := m.scope.sift(ctx, m, part.Files)
			if err != nil {
				return listing{}, err
			}
			part.Files, part.Period, all.outside = inside, m.scope.Period, append(all.outside, outside...)
		}
		for i := 0; part.Subset && i < len(part.Files); i++ {
			subsetBytes += part.Files[i].Size
		}
		all.parts = append(all.parts, part)
	}
	for i, m := range c {
		if m.Dir() == "" || m.hasPictures || all.parts[i].Subset && subsetBytes <= temporaryBytes || m.scope.cutsPassages(m, all.parts[i].Files) {
			all.parts[i].Index, all.parts[i].Subset = m.temporary, false
		}
	}
	all.files = joinFiles(all.parts)
	return all, nil
}

// takenFiles holds the paths that members have claimed, in the corpus and on disk.
type takenFiles map[takenFile]bool

type takenFile struct {
	path   string
	onDisk bool
}

// claim returns those of a member's files that no earlier member has.
func (taken takenFiles) claim(m *member, files []source.File) []source.File {
	dir := strings.TrimSuffix(filepath.ToSlash(m.Dir()), "/") + "/"
	return slices.DeleteFunc(slices.Clone(files), func(file source.File) bool {
		listed, stored := takenFile{m.Prefix + file.Path, false}, takenFile{dir + file.Path, true}
		if taken[listed] || taken[stored] {
			return true
		}
		taken[listed], taken[stored] = true, true
		return false
	})
}

func joinFiles(parts []index.Part) (files []source.File) {
	if len(parts) == 1 && parts[0].Prefix == "" {
		return parts[0].Files
	}
	for _, part := range parts {
		for _, file := range part.Files {
			file.Path = part.Prefix + file.Path
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b source.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// partsUnder returns the parts that have a file at or below a path of the corpus.
func (l listing) partsUnder(name string) []index.Part {
	return slices.DeleteFunc(slices.Clone(l.parts), func(part index.Part) bool {
		if name == "" || strings.HasPrefix(part.Prefix, name+"/") {
			return len(part.Files) == 0 && len(l.parts) > 1
		}
		inside, ok := strings.CutPrefix(name, part.Prefix)
		return !ok || len(filesAt(part.Files, inside)) == 0
	})
}

func isAddress(name string) bool { return strings.Contains(name, "://") }

// Rel spells name as a listing does. The whole corpus is ".".
func (c corpus) Rel(name string) (string, error) {
	clean := filepath.ToSlash(filepath.Clean(name))
	if isAddress(name) {
		for _, m := range c {
			if address, err := m.Rel(name); err == nil && isAddress(address) {
				return address, nil
			}
		}
	}
	for _, m := range c {
		// The path leads into the source, or is on the way there.
		if m.Prefix != "" && (strings.HasPrefix(clean, m.Prefix) || strings.HasPrefix(m.Prefix, clean+"/")) {
			return clean, nil
		}
	}
	if filepath.IsLocal(clean) {
		return clean, nil
	}
	if path, ok := c.pathOnDisk(name); ok {
		return path, nil
	}
	return "", source.ErrOutside
}

// pathOnDisk spells an absolute path by the member that lies nearest above it.
func (c corpus) pathOnDisk(absolute string) (path string, ok bool) {
	nearest := 0
	for _, m := range c {
		if inside, err := filepath.Rel(m.Dir(), absolute); len(m.Dir()) > nearest && err == nil && filepath.IsLocal(inside) {
			path, nearest = slashed(filepath.Join(m.Prefix, inside)), len(m.Dir())
		}
	}
	return path, nearest > 0
}

// Open opens the document at a path that Rel has spelled.
func (c corpus) Open(name string) (*source.Content, error) {
	refused := fs.ErrNotExist
	for _, m := range c {
		inside, ok := strings.CutPrefix(name, m.Prefix)
		if !ok {
			continue
		}
		if !m.admits(inside) {
			refused = source.ErrFiltered
			continue
		}
		content, err := m.open(inside)
		if _, isOutside := errors.AsType[missingPart](err); err == nil || isOutside {
			return content, err
		}
		if errors.Is(refused, fs.ErrNotExist) {
			refused = err
		}
	}
	return nil, refused
}
