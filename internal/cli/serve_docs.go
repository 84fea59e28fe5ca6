package cli

import (
	"github.com/urfave/cli/v2"

	"docagent/internal/mcpserver/docs"
)

func (a *app) serveDocsCommand() *cli.Command {
	return &cli.Command{
		Name:  "docs",
		Usage: "list, read and search a folder of documents",
		UsageText: `docagent serve docs -d ~/notes
docagent serve docs --transport http`,
		Flags: append(serveFlags("stdio", "127.0.0.1:8080"), docsFlag(), noMaskFlag()),
		Action: func(c *cli.Context) error {
			folder, _, err := a.openDocs()
			if err != nil {
				return err
			}
			defer folder.Close()
			return a.serve(c.Context, transportOf(c), docs.Service(folder))
		},
	}
}
