package localtools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"docagent/agent"
	"docagent/localtools/extract"
	"docagent/localtools/folder"
	"docagent/localtools/index"
)

const (
	// maxOpeningBytes bounds what a server's client can ask for.
	maxOpeningBytes = 64 << 10
	maxMapBytes     = 500
	// worthShare is the share of the best score below which a passage is not worth its tokens.
	worthShare  = 0.45
	openingHits = 30
	// A folder of more bytes than this is not worth reading to see if it fits.
	maxWholeFolderBytes = 4 << 20
)

// opening answers an [agent.OpeningSearch].
func (d *Docs) opening(ctx context.Context, question string, room int) (agent.Result, error) {
	files, err := d.files(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	if whole, ok := d.wholeFolder(ctx, files, room); ok {
		return whole, ctx.Err()
	}
	query := index.Query{Text: question, Limit: openingHits}
	hits, err := d.search(ctx, files, query)
	if err != nil {
		return agent.Result{}, err
	}
	text := folderMap(files, min(room/8, maxMapBytes))
	if len(hits) == 0 {
		return agent.Result{Text: text + " No passage has the question's words."}, nil
	}
	floor := hits[0].Score * worthShare
	hits = slices.DeleteFunc(hits, func(hit agent.Passage) bool { return hit.Score < floor })
	return agent.Result{Passages: fit(query, hits, room-sentSize(text)), Text: text}, nil
}

// wholeFolder returns every document, if they fit in room. It needs no index.
func (d *Docs) wholeFolder(ctx context.Context, files []folder.File, room int) (agent.Result, bool) {
	var bytes int64
	for _, file := range files {
		if file.Skipped == "" {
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
	whole.Text = fmt.Sprintf("That is the whole folder: %s, in full.", counted(len(files)-skipped, "document"))
	if skipped > 0 {
		whole.Text += fmt.Sprintf(" %s could not be read.", counted(skipped, "other file"))
	}
	return whole, true
}

// wholeDocument stops reading once it is plain that file does not fit in room.
func (d *Docs) wholeDocument(ctx context.Context, file folder.File, room int) (passages []agent.Passage, fits bool, err error) {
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

// folderMap tells the model in about room bytes what else there is to look at.
func folderMap(files []folder.File, room int) string {
	entries := make([]Entry, 0, len(files))
	for _, file := range files {
		if file.Skipped == "" {
			entries = append(entries, Entry{Path: file.Path})
		}
	}
	total := "The folder has " + counted(len(entries), "document")
	if len(entries) == 0 {
		return total + "."
	}
	names, all := someNames(entries, room-len(total))
	if !all {
		entries = sumSubfolders(entries, "")
		names, all = someNames(entries, room-len(total))
	}
	switch {
	case all:
		return total + ": " + names + "."
	case names != "" && entries[0].Bytes > 0:
		return total + ", such as " + names + "."
	default: // the first few names of many would say nothing
		return total + "."
	}
}

// someNames lists as many entries as fit in room, each subfolder with its count.
func someNames(entries []Entry, room int) (list string, all bool) {
	var names []string
	for _, entry := range entries {
		name := entry.Path
		if entry.Bytes > 0 {
			name += fmt.Sprintf(" (%d)", entry.Bytes)
		}
		if room -= sentSize(name) + len(", "); room < 0 {
			break
		}
		names = append(names, name)
	}
	return strings.Join(names, ", "), len(names) == len(entries)
}
