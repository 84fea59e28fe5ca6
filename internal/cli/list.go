package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"docagent/internal/ui"
	"docagent/internal/words"
	"docagent/localtools"
)

func (a *app) listCommand() *cli.Command {
	return &cli.Command{
		Name:      "list",
		Usage:     "list the documents, with their sizes",
		ArgsUsage: "[SUBFOLDER]",
		UsageText: `docagent list -d docs
docagent list -d ~/notes meetings --json
docagent list -d ~/notes --skipped`,
		Flags:  sourceFlags(boolFlag("skipped", "list the files that cannot be read, and why"), jsonFlag()),
		Action: a.list,
	}
}

func (a *app) list(c *cli.Context) error {
	if c.NArg() > 1 {
		return usageError("list takes one subfolder; quote a name that has spaces")
	}
	docs, err := a.openDocs(c.Context)
	if err != nil {
		return err
	}
	defer docs.Close()

	find, wantSkipped := docs.Documents, c.Bool("skipped")
	if wantSkipped {
		find = docs.Skipped
	}
	subfolder, _ := docs.FromWorkingFolder(c.Args().First())
	entries, err := find(c.Context, subfolder)
	if err != nil {
		return asUsageIfWrongPath(err)
	}
	out := bufio.NewWriter(a.stdout)
	asJSON := c.Bool("json")
	for _, entry := range entries {
		switch {
		case asJSON:
			_ = ui.WriteJSON(out, entry) // Flush reports it
		case wantSkipped:
			fmt.Fprintf(out, "%s\t%s\n", printablePath(entry.Path), ui.Clean(entry.Skipped))
		case a.stdout.TTY:
			fmt.Fprintf(out, "%8s  %s\n", words.Size(entry.Bytes), printablePath(entry.Path))
		default:
			fmt.Fprintf(out, "%s\t%d\n", printablePath(entry.Path), entry.Bytes)
		}
	}
	switch {
	case len(entries) == 0 && wantSkipped:
		a.note("every file can be read")
	case len(entries) == 0:
		a.note("there are no documents in %s; hidden and ignored files do not count", docs.Name())
	}
	return out.Flush()
}

// printablePath quotes a name that would not survive as one field of one line.
func printablePath(path string) string {
	if ui.Clean(path) != path || strings.ContainsAny(path, "\t\n") {
		return strconv.Quote(path)
	}
	return path
}

func asUsageIfWrongPath(err error) error {
	if _, ok := errors.AsType[*localtools.PathError](err); ok {
		return withStatus(statusUsage, err)
	}
	return err
}
