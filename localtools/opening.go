package localtools

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"docagent/agent"
	"docagent/internal/display"
	"docagent/internal/passage"
	"docagent/internal/words"
	"docagent/localtools/excerpt"
	"docagent/localtools/extract/doc"
	"docagent/localtools/query"
	"docagent/localtools/rank"
	"docagent/localtools/source"
)

const (
	// maxOpeningBytes bounds what a server's client can ask for.
	maxOpeningBytes = 64 << 10
	// Beside a good match, the map need do little more than count the documents.
	briefMapBytes, maxMapBytes = 160, 500
	maxReadmeBytes             = 3000
	// goodCoverage is how much of a question the best passage has if it is a good match.
	goodCoverage = rank.GoodCoverage
	// worthShare is the share of the best score below which a passage is not worth its tokens.
	worthShare  = 0.45
	openingHits = 30
	// cheapWhole is how many times the usual excerpts a source may be, and still go in whole.
	// Up to there it costs less than the second request that excerpts would sometimes need.
	cheapWhole = 2.5
	// A folder of more bytes than this is not worth reading to see if it fits.
	maxWholeFolderBytes = 4 << 20
)

// opening answers an [agent.OpeningSearch].
func (d *Docs) opening(ctx context.Context, question string, room int, wantsRows bool) (agent.Result, error) {
	all, err := d.sources.walk(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	hints, _ := agent.HintsOf(ctx)
	usual, aboutTheWhole := min(cmp.Or(hints.SearchBytes, room), room), query.IsAboutTheWhole(question)
	searched, tables := d.setTablesAside(ctx, all, wantsRows)
	reminder := tables.reminder()
	whole, fits := d.wholeFolder(ctx, all.files, room-len(reminder))
	whole.Text += reminder
	if fits && (aboutTheWhole || hints.Topics != nil || float64(sentSize(whole.String())) <= cheapWhole*float64(usual)) {
		return whole, nil
	}
	asked := rank.Query{Text: question, Earlier: hints.Earlier, Limit: openingHits, ForExcerpts: true}
	if hints.Topics != nil {
		described, _ := tables.describe(ctx, question, rank.Found{}, room/2)
		result := agent.Result{Text: d.folderMap(all.files, min(room/8, maxMapBytes)) + described}
		hits, err := d.topicHits(ctx, searched, question, hints.Topics, room)
		result.Passages = fit(asked, hits, room-sentSize(result.Text))
		return result, err
	}
	found, err := d.search(ctx, searched, asked)
	if err != nil {
		return agent.Result{}, err
	}
	weak := found.Coverage < goodCoverage || aboutTheWhole
	if weak && fits {
		return whole, nil
	}

	described, hits := tables.describe(ctx, question, found, room/2)
	var result agent.Result
	switch {
	case aboutTheWhole:
		result = d.orientation(ctx, all, min(room/8, maxMapBytes), min(room/3, maxReadmeBytes))
	case weak:
		result, usual = d.orientation(ctx, all, min(room/8, maxMapBytes), min(usual/3, maxReadmeBytes)), usual*3/4
	default:
		result.Text = d.folderMap(all.files, min(room/8, briefMapBytes))
	}
	if len(hits) == 0 && described == "" {
		result.Text += " No passage has the question's words."
	}
	result.Text += meaningNote(found) + scansNote(found) + d.languageNote(ctx, question, found.Hits, all.files)
	hits = worthShowing(hits, result.Passages)
	const moreNote = " Not every match is shown."
	room -= sentSize(result.String() + "\n\n" + moreNote + described)
	shown, complete := excerpts(asked, hits, found.Weights, excerpt.Room{Usual: usual, Most: room})
	// Weak matches always go unshown, but the model is told if good ones do.
	if !complete || len(hits) == openingHits && found.Partial {
		result.Text += moreNote
	}
	result.Text += described
	result.Passages = append(result.Passages, shown...)
	return result, nil
}

// worthShowing leaves out the hits in the openings of documents that are shown already, weak ones, and those off the subject.
func worthShowing(hits []rank.Hit, openings []display.Excerpt) []rank.Hit {
	hits = slices.DeleteFunc(slices.Clone(hits), func(hit rank.Hit) bool {
		return slices.ContainsFunc(openings, func(shown display.Excerpt) bool { return hit.Path == shown.Path && hit.EndLine <= shown.EndLine })
	})
	if len(hits) == 0 {
		return nil
	}
	floor := hits[0].Score * worthShare
	return slices.DeleteFunc(hits, func(hit rank.Hit) bool { return hit.IsOffSubject || hit.Score < floor })
}

// orientation is what a model needs in order to search again when nothing matches
// well: the documents' names, and the start of a README or a lone document's outline and cover.
func (d *Docs) orientation(ctx context.Context, all listing, mapBytes, introductionBytes int) agent.Result {
	result := agent.Result{Text: d.folderMap(all.files, mapBytes), Passages: d.readmeOpening(ctx, all, introductionBytes)}
	if len(all.files) == 1 && len(result.Passages) == 0 && !d.holdsTable(ctx) {
		result.Text += d.briefOutline(ctx, all.files[0], introductionBytes)
		result.Passages = d.cover(ctx, all.files[0].Path, introductionBytes)
	}
	return result
}

// briefOutline names as many levels of a document's sections as fit in room.
func (d *Docs) briefOutline(ctx context.Context, file source.File, room int) (outline string) {
	const deepest = 6
	if file.Size > maxWholeFolderBytes {
		return ""
	}
	sections, _ := d.Outline(ctx, file.Path) // the search has reported a document that cannot be read
	for level := 1; level <= deepest; level++ {
		var titles []string
		for _, section := range sections {
			if section.Level <= level {
				titles = append(titles, section.Title)
			}
		}
		text := " Its sections: " + strings.Join(slices.Compact(titles), "; ") + "."
		if len(titles) > 1 && sentSize(text) <= room {
			outline = text
		}
	}
	return outline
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
	skipped, unreadScans := 0, 0
	for _, file := range files {
		passages, fits, err := d.wholeDocument(ctx, file, room)
		if ctx.Err() != nil {
			return agent.Result{}, false
		}
		if err != nil {
			skipped++
			continue
		}
		for _, p := range passages {
			room -= passageSize(p)
			unreadScans += strings.Count(p.Text, passage.UnreadScan)
		}
		if !fits || room < 0 {
			return agent.Result{}, false
		}
		whole.Passages = append(whole.Passages, passages...)
	}
	d.reportSkipped(skipped)
	share := "in full"
	if unreadScans > 0 {
		share = "but for " + words.Count(unreadScans, "unread scanned page")
	}
	whole.Text = fmt.Sprintf("This is the whole folder: %s, %s.", words.Count(len(files)-skipped, "document"), share)
	if skipped > 0 {
		whole.Text += fmt.Sprintf(" %s could not be read.", words.Count(skipped, "other file"))
	}
	return whole, true
}

// wholeDocument stops reading once it is plain that file does not fit in room.
func (d *Docs) wholeDocument(ctx context.Context, file source.File, room int) (passages []display.Excerpt, fits bool, err error) {
	if file.Skipped != "" {
		return nil, false, doc.Unreadable{Reason: file.Skipped}
	}
	page := readerPage{path: file.Path, room: math.MaxInt}
	for line, err := range d.lines(ctx, file.Path) {
		if err != nil {
			return nil, false, err
		}
		room -= len(line.Text) + 1
		if room < 0 {
			return nil, false, nil
		}
		page.add(line)
	}
	return page.result().Passages, true, nil
}
