package localtools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"docagent/agent"
	"docagent/internal/display"
	"docagent/internal/lang"
	"docagent/localtools/excerpt"
	"docagent/localtools/index"
	"docagent/localtools/rank"
	"docagent/localtools/source"
	"docagent/localtools/terms"
)

// Search returns the passages that match best, best first. A subfolder that
// does not exist is a [*PathError].
func (d *Docs) Search(ctx context.Context, query rank.Query) (rank.Found, error) {
	all, err := d.sources.walk(ctx)
	if err != nil {
		return rank.Found{}, err
	}
	return d.search(ctx, all, query)
}

func (d *Docs) search(ctx context.Context, all listing, query rank.Query) (found rank.Found, err error) {
	if query.In, err = d.subfolder(query.In, all.files); err != nil {
		return found, err
	}
	query.Compare = d.comparer()
	found, err = rank.Search(ctx, all.partsUnder(query.In), query)
	d.reportSkipped(found.Skipped)
	if found.HasDates {
		d.foundDates.Store(true)
	}
	return found, err
}

// subfolder spells name as the index does, for which "" is the whole folder.
func (d *Docs) subfolder(name string, files []source.File) (string, error) {
	clean, outside := d.sources.Rel(name)
	if clean == "." || name == "/" {
		return "", nil
	}
	if isAddress(name) && !strings.Contains(name, "index.html") {
		clean = strings.TrimSuffix(clean, "index.html") // the folder is meant, and not its first page
	}
	clean = strings.TrimSuffix(clean, "/")
	if outside == nil && len(filesAt(files, clean)) > 0 {
		return clean, nil
	}
	if stored, ok := storedSpelling(clean, files); ok {
		return stored, nil
	}
	return "", noSuchFolder(name, outside, files)
}

func (d *Docs) reportSkipped(count int) {
	if count > 0 && d.options.Skipped != nil {
		d.options.Skipped(count)
	}
}

// Skipped returns the files under subfolder that cannot be read, with the
// reasons. Some show only inside a file, so it brings the index up to date.
func (d *Docs) Skipped(ctx context.Context, subfolder string) ([]Entry, error) {
	entries, err := d.List(ctx, subfolder)
	if err != nil {
		return nil, err
	}
	all, err := d.sources.walk(ctx)
	if err != nil {
		return nil, err
	}
	reasons := make(map[string]string)
	for _, part := range all.parts {
		own, err := part.Skipped(ctx)
		if err != nil {
			return nil, err
		}
		for _, file := range part.Files {
			reasons[part.Prefix+file.Path] = own[file.Path]
		}
	}
	for i := range entries {
		entries[i].Skipped = reasons[entries[i].Path]
	}
	return slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Skipped == "" }), nil
}

const (
	// searchHits counts whole passages. The lines in which near twins differ
	// come on top of them, up to searchPassages.
	searchHits, searchPassages = 10, 50
	// searchBytes is about 1,500 tokens, which leaves the free plan room to go on.
	searchBytes = 6000
)

type searchArguments struct {
	agent.OpeningSearch
	Exact bool   `json:"exact,omitempty" jsonschema:"Match query literally"`
	Path  string `json:"path,omitempty" jsonschema:"Subfolder or document"`
	Since string `json:"since,omitempty" jsonschema:"YYYY[-MM[-DD]]"`
	Until string `json:"until,omitempty"`
}

func (d *Docs) searchTool(ctx context.Context) agent.Tool {
	hidden := []string{"opening_bytes", "opening_rows"} // for the loop's own [agent.OpeningSearch]
	if !d.hasDates(ctx) {
		hidden = append(hidden, "since", "until")
	}
	description := "Find passages by keywords."
	if d.meaning != nil {
		description = "Find passages by keywords and meaning."
	}
	return newTool(agent.SearchTool, agent.Searches, description, d.searchPage, hidden...)
}

func (d *Docs) searchPage(ctx context.Context, arguments searchArguments) (agent.Result, error) {
	if strings.TrimSpace(arguments.Query) == "" {
		return agent.Result{}, errors.New("query is missing: give the words to look for")
	}
	if arguments.OpeningBytes > 0 {
		return d.opening(ctx, arguments.Query, min(arguments.OpeningBytes, maxOpeningBytes), arguments.OpeningRows)
	}
	hints, _ := agent.HintsOf(ctx)
	query := rank.Query{Text: arguments.Query, Limit: searchPassages, Exact: arguments.Exact, In: arguments.Path, ForExcerpts: hints.SearchBytes > 0}
	period, err := lang.ParsePeriod(arguments.Since, arguments.Until)
	if err != nil {
		return agent.Result{}, err
	}
	query.Period = period
	found, err := d.Search(ctx, query)
	if err != nil {
		return agent.Result{}, err
	}
	var result agent.Result
	var complete bool
	switch {
	case hints.SearchBytes > 0 && !found.Literal:
		result.Passages, complete = laterExcerpts(query, found, min(hints.SearchBytes, maxOpeningBytes))
	case hints.SearchBytes > 0:
		result.Passages = fit(query, matchingLines(query, found.Hits, hints.SearchBytes), searchBytes)
		complete = len(result.Passages) == len(found.Hits)
	default:
		result.Passages = fit(query, firstHits(found.Hits, searchHits), searchBytes)
		complete = len(result.Passages) == len(found.Hits)
	}
	allShown := namesAllShown(found, result.Passages)
	switch {
	case len(result.Passages) == 0 && period.IsSet():
		result.Text = "Nothing that is dated " + period.String() + " matches. Undated documents were not searched."
	case len(result.Passages) == 0:
		result.Text = "Nothing matches. Try other words, in the language of the documents."
	case found.Literal && (!complete || found.Partial):
		result.Text = fmt.Sprintf("These are only the best matches: %s.", found.Totals())
	case len(allShown) > 0 && len(found.WithUnreadScans) == 0:
		result.Text = fmt.Sprintf("Every mention of %s is shown.", strings.Join(allShown, " and of "))
	case !complete || found.Partial:
		result.Text = "These are the best matches."
	}
	result.Text = strings.TrimSpace(result.Text + meaningNote(found) + scansNote(found))
	return result, nil
}

// scansNote keeps a model from taking the hits for all that there is.
func scansNote(found rank.Found) string {
	const most = 3
	paths := found.WithUnreadScans
	if len(paths) == 0 {
		return ""
	}
	if len(paths) > most {
		paths = append(paths[:most:most], "…")
	}
	return " Scanned pages that OCR has not read were not searched, in: " + strings.Join(paths, ", ") + "."
}

// laterExcerpts is more generous than an opening, since that has already fallen short.
func laterExcerpts(query rank.Query, found rank.Found, usualBytes int) (shown []display.Excerpt, complete bool) {
	const hitsBesideWinner, winningShare = 3, 0.75
	hits := worthShowing(firstHits(found.Hits, searchHits), nil)
	if len(hits) > 1 && hits[1].Score < winningShare*hits[0].Score {
		hits = firstHits(hits, hitsBesideWinner)
	}
	shown, complete = excerpts(query, hits, found.Weights, excerpt.Room{Usual: usualBytes * 5 / 4, Most: max(searchBytes, 2*usualBytes)})
	return shown, complete && len(hits) == len(found.Hits)
}

// namesAllShown returns the query's rare names of which the documents say no more than is shown.
// All of a passage is about a name that stands in its titles or its path.
func namesAllShown(found rank.Found, shown []display.Excerpt) (names []string) {
	for family, name := range found.Names {
		find := terms.Weights{family: 1}.Finder()
		hidesMention := func(hit rank.Hit) bool {
			isAboutIt := len(find(hit.Path+" "+hit.Titles())) > 0
			for i, line := range strings.Split(hit.Text, "\n") {
				number, text := hit.StartLine+i, strings.TrimSpace(line)
				showsIt := func(e display.Excerpt) bool {
					return e.Path == hit.Path && e.StartLine <= number && number <= e.EndLine && strings.Contains(e.Text, text)
				}
				counts := text != "" && index.HeadingText(text) != hit.Heading && (isAboutIt || len(find(text)) > 0)
				if counts && !slices.ContainsFunc(shown, showsIt) {
					return true
				}
			}
			return false
		}
		if !slices.ContainsFunc(found.Hits, hidesMention) {
			names = append(names, strconv.Quote(name))
		}
	}
	slices.Sort(names)
	return names
}

// firstHits keeps so many whole passages, and the near twins among them.
func firstHits(hits []rank.Hit, whole int) []rank.Hit {
	for i, hit := range hits {
		if hit.DiffersFrom == "" {
			if whole == 0 {
				return hits[:i]
			}
			whole--
		}
	}
	return hits
}
