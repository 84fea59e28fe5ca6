package localtools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"docagent/agent"
	"docagent/internal/passage"
	"docagent/internal/words"
	"docagent/localtools/extract"
	"docagent/localtools/index"
	"docagent/localtools/source"
)

const (
	// maxOpeningBytes bounds what a server's client can ask for.
	maxOpeningBytes   = 64 << 10
	maxMapBytes       = 500
	maxNamedDocuments = 50
	// worthShare is the share of the best score below which a passage is not worth its tokens.
	worthShare  = 0.45
	openingHits = 30
	// After so many hits, several excerpts are a better bet than one whole passage.
	wholeHits, lesserHitBytes = 5, 500
	// A folder of more bytes than this is not worth reading to see if it fits.
	maxWholeFolderBytes = 4 << 20
)

// opening answers an [agent.OpeningSearch].
func (d *Docs) opening(ctx context.Context, question string, room int) (agent.Result, error) {
	all, err := d.sources.walk(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	files := all.files
	if whole, ok := d.wholeFolder(ctx, files, room); ok {
		return whole, nil
	}
	query := index.Query{Text: question, Limit: openingHits}
	found, err := d.search(ctx, all, query)
	if err != nil {
		return agent.Result{}, err
	}
	hits := found.Hits
	text := d.folderMap(files, min(room/8, maxMapBytes))
	if len(hits) == 0 {
		return agent.Result{Text: text + " No passage has the question's words."}, nil
	}
	floor := hits[0].Score * worthShare
	hits = slices.DeleteFunc(hits, func(hit passage.Passage) bool { return hit.Score < floor })
	for i := wholeHits; i < len(hits); i++ {
		hits[i] = query.Excerpt(hits[i], lesserHitBytes)
	}
	return agent.Result{Passages: fit(query, hits, room-sentSize(text)), Text: text}, nil
}

// wholeFolder returns every document, if they fit in room. It needs no index.
func (d *Docs) wholeFolder(ctx context.Context, files []source.File, room int) (agent.Result, bool) {
	var bytes int64
	for _, file := range files {
		if refusal(file) == "" {
			bytes += file.Size
		}
	}
	if bytes > maxWholeFolderBytes {
		return agent.Result{}, false
	}
	const noteBytes = 100
	room -= noteBytes
	var whole agent.Result
	skipped := 0
	for _, file := range files {
		passages, fits, err := d.wholeDocument(ctx, file, room)
		if ctx.Err() != nil {
			return agent.Result{}, false
		}
		if err != nil {
			skipped++
			continue
		}
		for _, passage := range passages {
			room -= passageSize(passage)
		}
		if !fits || room < 0 {
			return agent.Result{}, false
		}
		whole.Passages = append(whole.Passages, passages...)
	}
	d.reportSkipped(skipped)
	whole.Text = fmt.Sprintf("This is the whole folder: %s, in full.", words.Count(len(files)-skipped, "document"))
	if skipped > 0 {
		whole.Text += fmt.Sprintf(" %s could not be read.", words.Count(skipped, "other file"))
	}
	return whole, true
}

// wholeDocument stops reading once it is plain that file does not fit in room.
func (d *Docs) wholeDocument(ctx context.Context, file source.File, room int) (passages []passage.Passage, fits bool, err error) {
	if file.Skipped != "" {
		return nil, false, extract.Unreadable{Reason: file.Skipped}
	}
	page := readerPage{path: file.Path}
	for line, err := range d.lines(ctx, file.Path) {
		if err != nil {
			return nil, false, err
		}
		if room -= len(line.Text) + 1; room < 0 {
			return nil, false, nil
		}
		page.used = 0 // room is the only limit here
		page.add(line)
	}
	return page.result().Passages, true, nil
}

// folderMap tells the model in about room bytes what else there is to look at:
// the documents if they are few, and otherwise the subfolders.
func (d *Docs) folderMap(files []source.File, room int) string {
	rows := make([]Entry, 0, len(files))
	for _, file := range files {
		if refusal(file) == "" {
			rows = append(rows, Entry{Path: file.Path})
		}
	}
	if len(rows) <= maxNamedDocuments {
		isKey, done := d.keyFinder()
		defer done()
		rows = slices.DeleteFunc(rows, func(row Entry) bool {
			i, _ := findFile(files, row.Path)
			return isKey(files[i])
		})
	}
	total := "The folder has " + words.Count(len(rows), "document")
	if len(rows) == 0 {
		return total + "."
	}
	room -= len(total)
	if names := namesWithin(rows, room); len(names) == len(rows) && len(rows) <= maxNamedDocuments {
		return total + ": " + strings.Join(names, ", ") + "."
	}
	// Without this, a model asked what there is takes the passages for all of it.
	const hint = ", which " + agent.ListTool + " names"
	total, room = total+hint, room-len(hint)
	subfolders := slices.DeleteFunc(sumSubfolders(rows, ""), func(row Entry) bool { return row.Bytes == 0 })
	// The first few names of very many would say nothing.
	if names := namesWithin(subfolders, room); len(names) > len(subfolders)/2 {
		if len(names) < len(subfolders) {
			names = append(names, "…")
		}
		return total + ". Subfolders: " + strings.Join(names, ", ") + "."
	}
	return total + "."
}

// namesWithin names as many rows as fit in room, each subfolder with its count.
func namesWithin(rows []Entry, room int) (names []string) {
	for _, row := range rows {
		name := row.Path
		if row.Bytes > 0 {
			name += fmt.Sprintf(" (%d)", row.Bytes)
		}
		if room -= sentSize(name) + len(", "); room < 0 {
			break
		}
		names = append(names, name)
	}
	return names
}
