package localtools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"docagent/agent"
	"docagent/localtools/extract"
)

// An Entry is one file of a listing.
type Entry struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Skipped says why the file cannot be read.
	Skipped string `json:"skipped,omitempty"`
}

// List returns the files under subfolder, or all of them if it is empty, sorted
// by path. It opens none, so Skipped has only the reasons that show from outside.
func (d *Docs) List(ctx context.Context, subfolder string) ([]Entry, error) {
	entries, _, err := d.list(ctx, subfolder)
	return entries, err
}

// list also returns what the paths of the subfolder's files begin with.
func (d *Docs) list(ctx context.Context, subfolder string) (entries []Entry, prefix string, err error) {
	files, err := d.folder.Walk(ctx)
	if err != nil {
		return nil, "", err
	}
	name, outside := d.folder.Rel(subfolder)
	if name != "." && subfolder != "/" {
		prefix = name + "/"
	}
	entries = make([]Entry, 0, len(files))
	for _, file := range files {
		if strings.HasPrefix(file.Path, prefix) || file.Path == name {
			if file.Skipped == "" {
				file.Skipped = extract.Refusal(file.Path, file.Size)
			}
			entries = append(entries, Entry{Path: file.Path, Bytes: file.Size, Skipped: file.Skipped})
		}
	}
	if len(entries) == 0 && prefix != "" {
		return nil, "", noSuchFolder(subfolder, outside, files)
	}
	return entries, prefix, nil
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
	entries, prefix, err := d.list(ctx, arguments.Folder)
	if err != nil {
		return agent.Result{}, err
	}
	total := len(entries)
	entries = slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Skipped != "" })
	if len(entries) == 0 {
		return agent.Result{Text: "There are no readable documents."}, nil
	}
	pages := paginate(entries)
	if len(pages) > maxFlatPages {
		pages = paginate(sumSubfolders(entries, prefix))
	}
	number := max(int(arguments.Page), 1)
	if number > len(pages) {
		return agent.Result{}, fmt.Errorf("there is no page %d: the last is %d", number, len(pages))
	}

	var out strings.Builder
	out.WriteString(counted(len(entries), "document"))
	if skipped := total - len(entries); skipped > 0 {
		fmt.Fprintf(&out, " (and %s)", counted(skipped, "unreadable file"))
	}
	out.WriteString(":\n")
	hasSubfolders := false
	for _, entry := range pages[number-1] {
		if strings.HasSuffix(entry.Path, "/") {
			hasSubfolders = true
			fmt.Fprintf(&out, "%s\t%s\n", entry.Path, counted(int(entry.Bytes), "document"))
		} else {
			fmt.Fprintf(&out, "%s\t%s\n", entry.Path, Size(entry.Bytes))
		}
	}
	if hasSubfolders {
		out.WriteString("To see inside a subfolder, pass it as folder.\n")
	}
	if number < len(pages) {
		fmt.Fprintf(&out, "Page %d of %d. For more, pass page=%d.\n", number, len(pages), number+1)
	}
	return agent.Result{Text: out.String()}, nil
}

func paginate(entries []Entry) (pages [][]Entry) {
	const sizeBytes = len("\t1.5 kB\n")
	start, used := 0, 0
	for i, entry := range entries {
		if used >= listPageBytes {
			pages = append(pages, entries[start:i])
			start, used = i, 0
		}
		used += len(entry.Path) + sizeBytes
	}
	return append(pages, entries[start:])
}

// sumSubfolders puts first one entry for each subfolder of prefix, whose Bytes
// count its documents, and then the documents that lie beside those.
func sumSubfolders(entries []Entry, prefix string) []Entry {
	// A lone subfolder would only cost the model another call.
	first, last := entries[0].Path, entries[len(entries)-1].Path
	for subfolderOf(first, prefix) != "" && subfolderOf(first, prefix) == subfolderOf(last, prefix) {
		prefix = subfolderOf(first, prefix)
	}
	var subfolders, documents []Entry
	for _, entry := range entries {
		switch subfolder := subfolderOf(entry.Path, prefix); {
		case subfolder == "":
			documents = append(documents, entry)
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
		return fmt.Sprintf("%.0f kB", float64(bytes)/1e3)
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
