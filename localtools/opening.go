package localtools

import (
	"context"
	"fmt"
	"math"
	"slices"

	"docagent/agent"
	"docagent/internal/passage"
	"docagent/internal/words"
	"docagent/localtools/extract"
	"docagent/localtools/index"
	"docagent/localtools/source"
)

const (
	// maxOpeningBytes bounds what a server's client can ask for.
	maxOpeningBytes = 64 << 10
	maxMapBytes     = 500
	maxReadmeBytes  = 3000
	// goodCoverage is how much of a question the best passage has if it is a good match.
	goodCoverage = 0.4
	// worthShare is the share of the best score below which a passage is not worth its tokens.
	worthShare  = 0.45
	openingHits = 30
	// After so many hits, several excerpts are a better bet than one whole passage.
	wholeHits, lesserHitBytes = 5, 500
	// A folder of more bytes than this is not worth reading to see if it fits.
	maxWholeFolderBytes = 4 << 20
)

// opening answers an [agent.OpeningSearch].
func (d *Docs) opening(ctx context.Context, question string, room int, wantsRows bool) (agent.Result, error) {
	all, err := d.sources.walk(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	files := all.files
	searched, tables := d.setTablesAside(ctx, all, wantsRows)
	reminder := tables.reminder()
	if whole, ok := d.wholeFolder(ctx, files, room-len(reminder)); ok {
		whole.Text += reminder
		return whole, nil
	}
	query := index.Query{Text: question, Limit: openingHits}
	if hints, _ := agent.HintsOf(ctx); hints.Topics != nil {
		described, _ := tables.describe(ctx, question, index.Found{}, room/2)
		result := agent.Result{Text: d.folderMap(files, min(room/8, maxMapBytes)) + described}
		hits, err := d.topicHits(ctx, searched, question, hints.Topics, room)
		result.Passages = fit(query, hits, room-sentSize(result.Text))
		return result, err
	}
	found, err := d.search(ctx, searched, query)
	if err != nil {
		return agent.Result{}, err
	}
	described, hits := tables.describe(ctx, question, found, room/2)
	result := agent.Result{Text: d.folderMap(files, min(room/8, maxMapBytes))}
	if len(hits) == 0 && described == "" {
		result.Text += " No passage has the question's words."
	}
	result.Text += described
	room -= sentSize(result.Text)
	if found.Coverage < goodCoverage || isAboutTheWhole(question) {
		result.Passages = d.readmeOpening(ctx, all, min(room/3, maxReadmeBytes))
	}
	for _, shown := range result.Passages {
		room -= passageSize(shown)
		hits = slices.DeleteFunc(hits, func(hit passage.Passage) bool { return hit.Path == shown.Path && hit.EndLine <= shown.EndLine })
	}
	if len(hits) == 0 {
		return result, nil
	}
	floor := hits[0].Score * worthShare
	hits = slices.DeleteFunc(hits, func(hit passage.Passage) bool { return hit.Score < floor })
	// Near twins show only how they differ from a hit, so one that several lean on stays whole.
	leaning := make(map[string]int)
	for i, hit := range hits {
		if i == 0 || hit.Path != hits[i-1].Path { // a twin may come as several passages
			leaning[hit.DiffersFrom]++
		}
	}
	for i := wholeHits; i < len(hits); i++ {
		if leaning[hits[i].Location()] < 2 {
			hits[i] = query.Excerpt(hits[i], lesserHitBytes)
		}
	}
	shown := fit(query, hits, room)
	// Weak matches always go unshown, but the model is told if good ones do.
	if len(shown) < len(hits) || len(hits) == openingHits && found.Partial {
		note := " Not every match is shown: " + found.Totals() + "."
		if fewer := fit(query, hits, room-len(note)); len(fewer) > 0 {
			shown, result.Text = fewer, result.Text+note
		}
	}
	result.Passages = append(result.Passages, shown...)
	return result, nil
}

// wholeFolder returns every document, if they fit in room. It needs no index.
func (d *Docs) wholeFolder(ctx context.Context, files []source.File, room int) (agent.Result, bool) {
	var bytes int64
	for _, file := range files {
		if d.refusal(file) == "" {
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
	page := readerPage{path: file.Path, room: math.MaxInt}
	for line, err := range d.lines(ctx, file.Path) {
		if err != nil {
			return nil, false, err
		}
		if room -= len(line.Text) + 1; room < 0 {
			return nil, false, nil
		}
		page.add(line)
	}
	return page.result().Passages, true, nil
}
