package localtools

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"docagent/agent"
	"docagent/internal/display"
	"docagent/internal/format"
	"docagent/internal/words"
	"docagent/localtools/extract/doc"
	"docagent/localtools/source"
)

const maxNamedDocuments = 50

// folderMap tells the model in about room bytes what else there is to look at:
// the documents if they are few, and otherwise those at the top and the subfolders.
func (d *Docs) folderMap(files []source.File, room int) string {
	withholds, done := d.credentialFinder()
	defer done()
	withoutKeys := func(rows []Entry) []Entry {
		return slices.DeleteFunc(rows, func(row Entry) bool {
			i, _ := findFile(files, row.Path)
			return withholds(files[i]) != ""
		})
	}
	rows := d.readableRows(files)
	if len(rows) <= maxNamedDocuments {
		rows = withoutKeys(rows)
	}
	text := "The folder has " + words.Count(len(rows), "document")
	if len(rows) == 0 {
		return text + "."
	}
	if names := namesWithin(rows, room-len(text)); len(names) == len(rows) && len(rows) <= maxNamedDocuments {
		return text + ": " + strings.Join(names, ", ") + "."
	}
	// Without this, a model asked what there is takes the passages for all of it.
	text += ", which " + agent.ListTool + " names."

	subfolders, top := topLevel(rows)
	if len(top) > maxNamedDocuments {
		top = nil
	}
	slices.SortStableFunc(top, func(a, b Entry) int { return readmeRank(b.Path) - readmeRank(a.Path) })
	inFolders := nameMost(" Subfolders: ", subfolders, (room-len(text))*2/3)
	atTop := nameMost(" At the top: ", withoutKeys(top), room-len(text)-sentSize(inFolders))
	return text + atTop + nameMost(" Subfolders: ", subfolders, room-len(text)-sentSize(atTop))
}

func (d *Docs) readableRows(files []source.File) []Entry {
	rows := make([]Entry, 0, len(files))
	for _, file := range files {
		if refusal(file) == "" || d.pictures[file.Path] {
			rows = append(rows, Entry{Path: file.Path})
		}
	}
	return rows
}

// topLevel is [sumSubfolders] for all of rows, which may be none.
func topLevel(rows []Entry) (subfolders, documents []Entry) {
	if len(rows) == 0 {
		return nil, nil
	}
	return sumSubfolders(rows, "")
}

// nameMost names rows after label, if a good part of them fit in room. The
// first few names of very many would say nothing.
func nameMost(label string, rows []Entry, room int) string {
	names := namesWithin(rows, room-len(label+"…"))
	if len(names) <= len(rows)/4 {
		return ""
	}
	if len(names) < len(rows) {
		names = append(names, "…")
	}
	return label + strings.Join(names, ", ") + "."
}

// namesWithin names as many rows as fit in room, each subfolder with its count.
func namesWithin(rows []Entry, room int) (names []string) {
	for _, row := range rows {
		name := row.Path
		if row.Bytes > 0 {
			name += fmt.Sprintf(" (%d)", row.Bytes)
		}
		room -= sentSize(name) + len(", ")
		if room < 0 {
			break
		}
		names = append(names, name)
	}
	return names
}

// readmeRank is higher for the document that is likelier to introduce its
// folder, and 0 for most. A translation, such as README.de.md, ranks low.
func readmeRank(name string) int {
	if strings.HasSuffix(name, "/") { // a site's index page
		return 2
	}
	name = strings.ToLower(path.Base(name))
	isProse := path.Ext(name) == "" || format.Named(name).IsTyped()
	switch {
	case !isProse:
		return 0
	case stem(name) == "readme":
		return 3
	case stem(name) == "index":
		return 2
	case strings.HasPrefix(name, "readme"):
		return 1
	}
	return 0
}

// readmes returns the document that introduces each source that has one.
func (d *Docs) readmes(all listing) (paths []string) {
	for _, part := range all.parts {
		_, top := topLevel(d.readableRows(part.Files))
		if len(top) == 0 {
			continue
		}
		if best := slices.MaxFunc(top, func(a, b Entry) int { return readmeRank(a.Path) - readmeRank(b.Path) }); readmeRank(best.Path) > 0 {
			paths = append(paths, part.Prefix+best.Path)
		}
	}
	return paths
}

// readmeOpening returns the first lines of the sources' READMEs, within room.
func (d *Docs) readmeOpening(ctx context.Context, all listing, room int) (openings []display.Excerpt) {
	paths := d.readmes(all)
	paths = paths[:min(len(paths), shortList)]
	for _, path := range paths {
		page := readerPage{path: path, room: room}
		var fitting []display.Excerpt
		for line, err := range d.lines(ctx, path) {
			if err != nil || !page.add(line) {
				break
			}
			passages := page.result().Passages
			size := 0
			for _, p := range passages {
				size += passageSize(p)
			}
			if size > room/len(paths) {
				break
			}
			fitting = slices.Clone(passages)
		}
		openings = append(openings, fitting...)
	}
	return openings
}

// About says in a line what the documents are: their sources' names, with the
// title of a README or else the names at the top.
func (d *Docs) About(ctx context.Context) string {
	const patience, namesBytes = time.Second, 160 // a client waits for this
	about := d.listOrigins(origin.publicName)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	all, err := d.sources.walk(ctx)
	if err != nil {
		return about
	}
	introductions := d.readmes(all)
	if len(all.files) == 1 {
		introductions = []string{all.files[0].Path}
	}
	var titles []string
	for _, path := range introductions[:min(len(introductions), shortList)] {
		if title := d.titleOf(ctx, path); title != "" {
			titles = append(titles, fmt.Sprintf("%q", title))
		}
	}
	if len(titles) > 0 {
		return about + ": " + strings.Join(titles, ", ")
	}
	subfolders, top := topLevel(d.readableRows(all.files))
	rows := slices.Concat(subfolders, top)
	for i, row := range rows {
		rows[i] = Entry{Path: path.Base(row.Path)}
	}
	names := namesWithin(rows, namesBytes)
	if len(names) == 0 || len(all.files) == len(d.origins) && d.root == "" {
		return about
	}
	if len(names) < len(rows) {
		names = append(names, "…")
	}
	return about + ", with " + strings.Join(names, ", ")
}

// titleOf returns a document's first heading, if that is near its start.
func (d *Docs) titleOf(ctx context.Context, path string) string {
	const lastLine, maxLetters = 40, 80
	for line, err := range d.lines(ctx, path) {
		if err != nil || line.Number > lastLine {
			break
		}
		if line.Kind == doc.Heading {
			return fmt.Sprintf("%.*s", maxLetters, line.Title)
		}
	}
	return ""
}

// cover returns a document's first page, if it has pages and that one fits in room. It tends
// to give the date, the author and the number of the document in words that no question uses.
func (d *Docs) cover(ctx context.Context, path string, room int) []display.Excerpt {
	page := readerPage{path: path, room: room}
	for line, err := range d.lines(ctx, path) {
		if line.Page > 1 {
			break
		}
		if err != nil || line.Page == 0 || line.Text == doc.EmptyPageNote || !page.add(line) {
			return nil
		}
	}
	return page.result().Passages
}
