package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"
	"github.com/urfave/cli/v2"

	"docagent/internal/launch"
	"docagent/internal/passage"
	"docagent/internal/ui"
	"docagent/localtools/index"
)

func (a *app) searchCommand() *cli.Command {
	return &cli.Command{
		Name:      "search",
		Usage:     "print the passages that match best; needs no model",
		ArgsUsage: "QUERY",
		UsageText: `docagent search -d docs "how do I resume a batch?"
docagent search -d ~/notes -l --in meetings budget
docagent search -d . --exact -- -ErrorAction`,
		Flags: sourceFlags(
			&cli.IntFlag{Name: "k", Value: 10, Usage: "print at most `N` hits"},
			boolFlag("l", "print each matching document once"),
			boolFlag("exact", "find QUERY as it is written, in any case"),
			inFlag(),
			jsonFlag(),
		),
		Action: a.search,
	}
}

func (a *app) search(c *cli.Context) (err error) {
	asked := c.Args().Slice()
	if !c.Bool("exact") {
		asked = a.takeSourceArguments(asked)
	}
	query := index.Query{
		Text: strings.Join(asked, " "), Limit: c.Int("k"),
		Exact: c.Bool("exact"), PerDocument: c.Bool("l"),
	}
	if strings.TrimSpace(query.Text) == "" {
		return usageError(`search needs something to look for, as in: docagent search "rate limit"`)
	}
	if query.Limit < 1 {
		return usageError("-k is the number of hits to print, so it must be at least 1")
	}
	docs, err := a.openToAnswer(c.Context)
	if err != nil {
		return err
	}
	defer docs.Close()
	dir := docs.Root()
	found, err := docs.Search(c.Context, query)
	hits := found.Hits
	switch {
	case err != nil:
		return asUsageIfWrongPath(err)
	case len(hits) == 0 && query.Exact:
		return withStatus(statusNotFound, errors.New("no document has that very text; try without --exact"))
	case len(hits) == 0:
		return withStatus(statusNotFound, errors.New("nothing matches; try other words, or --exact for part of a word"))
	}

	out := bufio.NewWriter(a.stdout)
	for i, hit := range hits {
		switch {
		case c.Bool("json"):
			_ = ui.WriteJSON(out, jsonHitOf(hit)) // Flush reports it
		case query.PerDocument:
			fmt.Fprintln(out, a.shownPath(dir, hit.Path))
		default:
			if i > 0 {
				fmt.Fprintln(out)
			}
			a.printHit(out, dir, query, hit)
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	if found.Partial {
		a.note("These are the best %d: %s. A larger -k prints more.", len(hits), found.Totals())
	}
	return nil
}

// A jsonHit is a line of search --json. Scripts rely on its fields.
type jsonHit struct {
	Path        string     `json:"path"`
	StartLine   int        `json:"start_line"`
	EndLine     int        `json:"end_line"`
	Offset      int        `json:"offset,omitempty"`
	Page        int        `json:"page,omitempty"`
	OCR         bool       `json:"ocr,omitempty"`
	URL         string     `json:"url,omitempty"`
	Heading     string     `json:"heading"`
	Score       float64    `json:"score"`
	Text        string     `json:"text"`
	Parents     []string   `json:"parents,omitempty"`
	Header      []jsonLine `json:"header,omitempty"`
	Twins       []string   `json:"twins,omitempty"`
	DiffersFrom string     `json:"differs_from,omitempty"`
}

type jsonLine struct {
	Number int    `json:"line"`
	Text   string `json:"text"`
}

func jsonHitOf(p passage.Passage) jsonHit {
	hit := jsonHit{
		Path: p.Path, StartLine: p.StartLine, EndLine: p.EndLine, Offset: p.Offset, Page: p.Page, OCR: p.OCR, URL: p.URL(),
		Heading: p.Heading, Score: p.Score, Text: p.Text, Parents: p.Parents, Twins: p.Twins, DiffersFrom: p.DiffersFrom,
	}
	for _, line := range p.Header {
		hit.Header = append(hit.Header, jsonLine(line))
	}
	return hit
}

// shownPath gives a terminal a path that opens from the working folder, and a
// pipe the one that list and --json give.
func (a *app) shownPath(dir, path string) string {
	if a.stdout.TTY && dir != "" {
		path = filepath.Join(dir, path)
	}
	return printablePath(path)
}

// printHit gives a pipe the whole passage, and a terminal its best few lines.
func (a *app) printHit(out io.Writer, dir string, query index.Query, hit passage.Passage) {
	const excerptBytes, namedTwins = 400, 4
	width, _ := a.stdout.Size()
	address := hit.URL()
	if a.stdout.Color {
		if file, ok := launch.Find(filepath.Join(dir, hit.Path)); ok {
			address = file.URL()
		}
	}
	hit.Path = a.shownPath(dir, hit.Path)
	reference := a.stdout.Link(a.stdout.Paint(hit.Reference(), color.FgCyan), address)
	header := ""
	if hit.Heading != "" {
		header += "  " + a.stdout.Paint(ui.Clean(hit.Titles()), color.Bold)
	}
	if hit.OCR {
		header += "  " + a.stdout.Paint(ocrLabel, color.Faint)
	}
	if a.stdout.TTY && header != "" && ansi.StringWidth(reference+header) >= width {
		fmt.Fprint(out, reference, "\n", ui.Hanging("  ", strings.TrimPrefix(header, "  "), width-1))
	} else {
		fmt.Fprintln(out, reference+header)
	}
	for i, twin := range hit.Twins {
		if a.stdout.TTY && i == namedTwins {
			fmt.Fprintln(out, a.stdout.Paint(fmt.Sprintf("and in %d more", len(hit.Twins)-i), color.Faint))
			break
		}
		fmt.Fprintln(out, a.stdout.Paint("also in "+a.shownPath(dir, twin), color.Faint))
	}
	if hit.DiffersFrom != "" {
		fmt.Fprintln(out, a.stdout.Paint("otherwise as "+a.shownPath(dir, hit.DiffersFrom), color.Faint))
	}
	if a.stdout.TTY {
		hit = query.Excerpt(hit, excerptBytes)
	}
	printLine := func(number int, text string) {
		if a.stdout.TTY {
			fmt.Fprint(out, ui.Hanging(a.stdout.Paint(fmt.Sprintf("%-7d ", number), color.Faint), a.highlight(query, text), width-1))
		} else {
			fmt.Fprintf(out, "%d\t%s\n", number, text)
		}
	}
	for _, line := range hit.Header {
		printLine(line.Number, ui.Clean(line.Text))
	}
	for i, line := range strings.Split(ui.Clean(hit.Text), "\n") {
		if strings.TrimSpace(line) != "" {
			printLine(hit.StartLine+i, line)
		}
	}
}

func (a *app) highlight(query index.Query, line string) string {
	if !a.stdout.Color {
		return line
	}
	var painted strings.Builder
	done := 0
	for _, match := range query.Matches(line) {
		painted.WriteString(line[done:match.Start])
		painted.WriteString(a.stdout.Paint(line[match.Start:match.End], color.FgYellow, color.Bold))
		done = match.End
	}
	return painted.String() + line[done:]
}
