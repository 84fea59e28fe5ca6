package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"docagent/internal/ui"
)

func (a *app) outlineCommand() *cli.Command {
	return &cli.Command{
		Name:      "outline",
		Usage:     "print a document's headings, with their lines and pages",
		ArgsUsage: "PATH",
		UsageText: `docagent outline -d ~/papers report.pdf
docagent outline -d docs formats.md --json`,
		Flags:  sourceFlags(jsonFlag()),
		Action: a.outline,
	}
}

// An outlineRow is a line of `outline --json`.
type outlineRow struct {
	Level     int    `json:"level"`
	Title     string `json:"title"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Page      int    `json:"page,omitempty"`
}

func (a *app) outline(c *cli.Context) error {
	if c.NArg() != 1 {
		return usageError("outline takes one PATH; `docagent list` shows the paths")
	}
	docs, err := a.openDocument(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	defer docs.Close()
	sections, err := docs.Outline(c.Context, docs.path)
	if err != nil {
		return asUsageIfWrongPath(err)
	}
	if len(sections) == 0 {
		return withStatus(statusNotFound, errors.New("the document has no headings; `docagent read` prints its text"))
	}
	out := bufio.NewWriter(a.stdout)
	for _, s := range sections {
		if c.Bool("json") {
			_ = ui.WriteJSON(out, outlineRow{s.Level, s.Title, s.StartLine, s.EndLine, s.Page}) // Flush reports it
			continue
		}
		fmt.Fprintf(out, "%d-%d\t%s%s", s.StartLine, s.EndLine, strings.Repeat("  ", max(s.Level-1, 0)), ui.Clean(s.Title))
		if s.Page > 0 {
			fmt.Fprintf(out, " (page %d)", s.Page)
		}
		fmt.Fprintln(out)
	}
	return out.Flush()
}
