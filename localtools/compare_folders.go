package localtools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"docagent/localtools/compare"
)

// CompareFolders pairs the files of two folders or archives by their paths, and
// compares each pair. The paths in the result lead from the working folder.
func CompareFolders(ctx context.Context, before, after *Docs) (compare.Result, error) {
	oldFiles, err := before.filesByName(ctx)
	if err != nil {
		return compare.Result{}, err
	}
	newFiles, err := after.filesByName(ctx)
	if err != nil {
		return compare.Result{}, err
	}
	oldFiles, newFiles = withoutWrappers(oldFiles, newFiles)
	names := slices.AppendSeq(slices.Collect(maps.Keys(oldFiles)), maps.Keys(newFiles))
	slices.Sort(names)
	names = slices.Compact(names)

	results := make([]compare.Result, len(names))
	comparing, ctx := errgroup.WithContext(ctx)
	comparing.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		comparing.Go(func() (err error) {
			results[i], err = compareFiles(ctx, oldFiles[name], newFiles[name])
			return err
		})
	}
	var all compare.Result
	err = comparing.Wait()
	for _, result := range results {
		all.Changes, all.Unread = append(all.Changes, result.Changes...), append(all.Unread, result.Unread...)
		all.OtherMargins = append(all.OtherMargins, result.OtherMargins...)
		all.HasPictures = all.HasPictures || result.HasPictures
		all.Tracked, all.Coarse = append(all.Tracked, result.Tracked...), all.Coarse || result.Coarse
	}
	return all, err
}

// A folderFile is a file of one of two folders.
type folderFile struct {
	Version
	// missed says why a file or a folder that should be read cannot be.
	missed string
}

func (d *Docs) filesByName(ctx context.Context) (map[string]*folderFile, error) {
	files, err := d.files(ctx)
	byName := make(map[string]*folderFile, len(files))
	for _, file := range files {
		named := &folderFile{Version: Version{Docs: d, Path: file.Path, Label: file.Path}}
		if d.root != "" {
			named.Label = path.Join(slashed(d.root), file.Path)
		}
		if file.Missed {
			named.missed = file.Skipped
		}
		byName[asSeen(strings.TrimPrefix(file.Path, d.sources[0].Prefix))] = named
	}
	return byName, err
}

// withoutWrappers looks inside a folder that holds all of one side, such as the
// project-1.2/ of an archive, if more files then have a counterpart.
func withoutWrappers(before, after map[string]*folderFile) (bestBefore, bestAfter map[string]*folderFile) {
	most := -1
	for _, a := range []map[string]*folderFile{before, insideWrapper(before)} {
		for _, b := range []map[string]*folderFile{after, insideWrapper(after)} {
			pairs := 0
			for name := range a {
				if b[name] != nil {
					pairs++
				}
			}
			if pairs > most {
				most, bestBefore, bestAfter = pairs, a, b
			}
		}
	}
	return bestBefore, bestAfter
}

func insideWrapper(files map[string]*folderFile) map[string]*folderFile {
	if len(files) == 0 {
		return files
	}
	wrapper, inside := commonFolder(slices.Collect(maps.Keys(files))), map[string]*folderFile{}
	for name, file := range files {
		inside[name[len(wrapper):]] = file
	}
	return inside
}

// compareFiles takes nil for the file that a folder lacks.
func compareFiles(ctx context.Context, before, after *folderFile) (result compare.Result, err error) {
	for _, file := range []*folderFile{before, after} {
		if file != nil && file.missed != "" {
			result.Unread = append(result.Unread, compare.Unread{Path: file.Label, Reason: file.missed})
		}
	}
	switch {
	case result.Unread != nil:
	case before == nil:
		result.Changes = []compare.Change{{Kind: compare.Added, New: after.wholeSide(ctx), WholeFile: true}}
	case after == nil:
		result.Changes = []compare.Change{{Kind: compare.Removed, Old: before.wholeSide(ctx), WholeFile: true}}
	case !sameBytes(ctx, before.Version, after.Version):
		result, err = Compare(ctx, before.Version, after.Version, Selection{})
		if refusal, ok := errors.AsType[*PathError](err); ok {
			return compare.Result{Unread: []compare.Unread{{Path: after.Label, Reason: refusal.Err.Error()}}}, nil
		}
	}
	return result, err
}

// wholeSide gives a file without text one line, as it has come or gone all the same.
func (v Version) wholeSide(ctx context.Context) *compare.Side {
	side := &compare.Side{Path: v.Label, StartLine: 1, EndLine: 1}
	for line, err := range v.Docs.lines(ctx, v.Path) {
		if err != nil {
			break
		}
		side.EndLine = max(side.EndLine, line.Number)
	}
	return side
}

// sameBytes is false if it cannot tell. Reading the files in earnest reports why.
func sameBytes(ctx context.Context, before, after Version) bool {
	a, _, err := before.Docs.open(ctx, before.Path)
	if err != nil {
		return false
	}
	defer a.Close()
	b, _, err := after.Docs.open(ctx, after.Path)
	if err != nil {
		return false
	}
	defer b.Close()
	if a.Size() != b.Size() {
		return false
	}
	const blockBytes = 32 << 10
	x, y := make([]byte, blockBytes), make([]byte, blockBytes)
	for at := int64(0); at < a.Size(); at += blockBytes {
		n, errA := a.ReadAt(x, at)
		m, errB := b.ReadAt(y, at)
		if err := cmp.Or(errA, errB); err != nil && !errors.Is(err, io.EOF) || !bytes.Equal(x[:n], y[:m]) {
			return false
		}
	}
	return true
}
