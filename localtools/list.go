package localtools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"docagent/agent"
	"docagent/localtools/extract"
	"docagent/localtools/folder"
)

// An Entry is one file of a listing.
type Entry struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Skipped says why the file cannot be read.
	Skipped string `json:"skipped,omitempty"`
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
			for i := start; i < min(start+share, len(files)) && ctx.Err() == nil; i++ {
				entries[i] = Entry{Path: files[i].Path, Bytes: files[i].Size, Skipped: refusal(files[i])}
				if entries[i].Skipped == "" && d.extractor.IsPrivateKey(files[i], d.folder.Open) {
					entries[i].Skipped = extract.ErrPrivateKey.Reason
				}
			}
		})
	}
	group.Wait()
	return entries, ctx.Err()
}

// Documents is [Docs.List] without the skipped files, which it reports.
func (d *Docs) Documents(ctx context.Context, subfolder string) ([]Entry, error) {
	entries, err := d.List(ctx, subfolder)
	documents := slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Skipped != "" })
	d.reportSkipped(len(entries) - len(documents))
	return documents, err
}

func refusal(file folder.File) string {
	return cmp.Or(file.Skipped, extract.Refusal(file.Path, file.Size))
}

// filesUnder also returns what the paths of those files begin with.
func (d *Docs) filesUnder(ctx context.Context, subfolder string) (files []folder.File, prefix string, err error) {
	if files, err = d.files(ctx); err != nil {
		return nil, "", err
	}
	name, err := d.subfolder(subfolder, files)
	if name == "" || err != nil {
		return files, "", err
	}
	if i, isDocument := findFile(files, name); isDocument {
		return files[i : i+1], "", nil
	}
	start, _ := findFile(files, name+"/")
	end, _ := findFile(files, name+string('/'+1))
	return files[start:end], name + "/", nil
}

// findFile returns where path is among sorted files, or where it would be.
func findFile(files []folder.File, path string) (index int, found bool) {
	return slices.BinarySearchFunc(files, path, func(file folder.File, path string) int { return strings.Compare(file.Path, path) })
}

const (
	listPageBytes = 4000
	// maxFlatPages is how long a listing grows before subfolders are summed up.
	maxFlatPages = 2
)

type listArguments struct {
	Folder string  `json:"folder"`
	Page   integer `json:"page"`
}

func (d *Docs) listTool() agent.Tool {
	return tool[listArguments]{agent.Definition{
		Name:        agent.ListTool,
		Description: "List the documents and their sizes.",
		Schema:      json.RawMessage(`{"type":"object","properties":{"folder":{"type":["string","null"]},"page":{"type":["integer","null"]}}}`),
		ReadOnly:    true,
	}, d.listPage}
}

func (d *Docs) listPage(ctx context.Context, arguments listArguments) (agent.Result, error) {
	files, prefix, err := d.filesUnder(ctx, arguments.Folder)
	if err != nil {
		return agent.Result{}, err
	}
	rows := make([]Entry, 0, len(files))
	for _, file := range files {
		if refusal(file) == "" {
			rows = append(rows, Entry{Path: file.Path, Bytes: file.Size})
		}
	}
	pages := paginate(rows)
	if len(pages) > maxFlatPages {
		pages = paginate(sumSubfolders(rows, prefix))
	}
	number := max(int(arguments.Page), 1)
	if number > len(pages) {
		return agent.Result{}, fmt.Errorf("there is no page %d: the last is %d", number, len(pages))
	}

	var listing strings.Builder
	documents, hasSubfolders := len(rows), false
	for _, row := range pages[number-1] {
		switch i, isDocument := findFile(files, row.Path); {
		case !isDocument:
			hasSubfolders = true
			fmt.Fprintf(&listing, "%s\t%s\n", row.Path, counted(int(row.Bytes), "document"))
		case d.extractor.IsPrivateKey(files[i], d.folder.Open):
			documents--
		default:
			fmt.Fprintf(&listing, "%s\t%s\n", row.Path, Size(row.Bytes))
		}
	}
	if hasSubfolders {
		listing.WriteString("To see inside a subfolder, pass it as folder.\n")
	}
	if number < len(pages) {
		fmt.Fprintf(&listing, "Page %d of %d. For more, pass page=%d.\n", number, len(pages), number+1)
	}
	total := counted(documents, "document")
	if skipped := len(files) - documents; skipped > 0 {
		total += fmt.Sprintf(" (%s left out)", counted(skipped, "unreadable file"))
	}
	return agent.Result{Text: total + "\n" + listing.String()}, nil
}

func paginate(rows []Entry) (pages [][]Entry) {
	const sizeBytes = len("\t15 kB\n")
	start, used := 0, 0
	for i, row := range rows {
		if used >= listPageBytes {
			pages = append(pages, rows[start:i])
			start, used = i, 0
		}
		used += len(row.Path) + sizeBytes
	}
	return append(pages, rows[start:])
}

// sumSubfolders returns a row for each subfolder of prefix, whose Bytes count
// its documents, and then the documents that lie beside those.
func sumSubfolders(rows []Entry, prefix string) []Entry {
	// A lone subfolder would only cost the model another call.
	first, last := rows[0].Path, rows[len(rows)-1].Path
	for subfolderOf(first, prefix) != "" && subfolderOf(first, prefix) == subfolderOf(last, prefix) {
		prefix = subfolderOf(first, prefix)
	}
	var subfolders, documents []Entry
	for _, row := range rows {
		switch subfolder := subfolderOf(row.Path, prefix); {
		case subfolder == "":
			documents = append(documents, row)
		case len(subfolders) > 0 && subfolders[len(subfolders)-1].Path == subfolder:
			subfolders[len(subfolders)-1].Bytes++
		default:
			subfolders = append(subfolders, Entry{Path: subfolder, Bytes: 1})
		}
	}
	return append(subfolders, documents...)
}

// subfolderOf returns the folder just below prefix that holds path, if any.
func subfolderOf(path, prefix string) string {
	if i := strings.IndexByte(path[len(prefix):], '/'); i >= 0 {
		return path[:len(prefix)+i+1]
	}
	return ""
}

// Size writes a number of bytes briefly.
func Size(bytes int64) string {
	switch {
	case bytes < 1000:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 999_500:
		return fmt.Sprintf("%d kB", (bytes+500)/1000)
	default:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	}
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
