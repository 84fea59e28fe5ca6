package localtools

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"docagent/localtools/extract"
	"docagent/localtools/source"
)

// An Entry is one file of a listing.
type Entry struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Skipped says why the file cannot be read.
	Skipped string `json:"skipped,omitempty"`

	missed bool // as in [source.File]
}

// List returns the files under subfolder, or all of them if it is empty, sorted
// by path. It converts none, so [Docs.Skipped] may know further reasons.
func (d *Docs) List(ctx context.Context, subfolder string) ([]Entry, error) {
	files, _, err := d.filesUnder(ctx, subfolder)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(files))
	share := len(files)/runtime.GOMAXPROCS(0) + 1
	var group sync.WaitGroup
	for start := 0; start < len(files); start += share {
		group.Go(func() {
			withholds, done := d.credentialFinder()
			defer done()
			for i := start; i < min(start+share, len(files)) && ctx.Err() == nil; i++ {
				entries[i] = Entry{Path: files[i].Path, Bytes: files[i].Size, Skipped: d.refusal(files[i]), missed: files[i].Missed}
				if entries[i].Skipped == "" {
					entries[i].Skipped = withholds(files[i])
				}
			}
		})
	}
	group.Wait()
	return entries, ctx.Err()
}

// credentialFinder returns a test for files of keys or credentials, for one goroutine.
func (d *Docs) credentialFinder() (withholds func(source.File) (reason string), done func()) {
	open := func(file source.File) (*source.Content, error) { return d.sources.Open(file.Path) }
	done = func() {}
	if len(d.sources) == 1 && d.sources[0].Prefix == "" {
		if folder, ok := d.sources[0].Source.(*source.Folder); ok {
			batch := folder.Batch()
			open, done = batch.Open, batch.Close
		}
	}
	return func(file source.File) string { return d.extractor.Withholds(file, open) }, done
}

// Documents is [Docs.List] without the skipped files, which it reports.
func (d *Docs) Documents(ctx context.Context, subfolder string) ([]Entry, error) {
	entries, err := d.List(ctx, subfolder)
	documents := slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Skipped != "" })
	d.reportSkipped(len(entries) - len(documents))
	return documents, err
}

// refusal counts a picture as a document if OCR may find text in it, or a model may look at it.
func (d *Docs) refusal(file source.File) string {
	if d.pictures[file.Path] {
		return ""
	}
	return cmp.Or(file.Skipped, d.extractor.Refusal(file.Path, file.Size))
}

func refusal(file source.File) string {
	return cmp.Or(file.Skipped, extract.Refusal(file.Path, file.Size))
}

// filesUnder also returns what the paths of those files begin with.
func (d *Docs) filesUnder(ctx context.Context, subfolder string) (files []source.File, prefix string, err error) {
	if files, err = d.files(ctx); err != nil {
		return nil, "", err
	}
	name, err := d.subfolder(subfolder, files)
	if name == "" || err != nil {
		return files, "", err
	}
	if _, isDocument := findFile(files, name); isDocument {
		return filesAt(files, name), "", nil
	}
	return filesAt(files, name), name + "/", nil
}

// filesAt returns the document called name and the files below name. A site may have both.
func filesAt(files []source.File, name string) []source.File {
	start, _ := findFile(files, name+"/")
	end, _ := findFile(files, name+string('/'+1))
	if i, isDocument := findFile(files, name); isDocument {
		return slices.Concat(files[i:i+1], files[start:end])
	}
	return files[start:end]
}

// findFile returns where path is among sorted files, or where it would be.
func findFile(files []source.File, path string) (index int, found bool) {
	return slices.BinarySearchFunc(files, path, func(file source.File, path string) int { return strings.Compare(file.Path, path) })
}
