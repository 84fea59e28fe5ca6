package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"docagent/internal/mcpserver/docs"
	"docagent/localtools"
)

func (a *app) serveDocsCommand() *cli.Command {
	return &cli.Command{
		Name:  "docs",
		Usage: "list, read and search documents",
		UsageText: `docagent serve docs -d ~/notes
docagent serve docs -d hr -d handbook.pdf --about "Acme's HR policies"
docagent serve docs --transport http`,
		Flags: append(serveFlags("stdio", "127.0.0.1:8080"), sourceFlags(
			&cli.StringFlag{Name: "about", Usage: "tell the client's model that the documents are `TEXT`", DefaultText: "their names and title"},
		)...),
		Action: func(c *cli.Context) error { return a.serveDocs(c.Context, transportOf(c), c.String("about")) },
	}
}

func (a *app) serveDocs(ctx context.Context, t transport, about string) error {
	if t.name == "stdio" && a.readsStdin() {
		return usageError("stdin carries the server's messages, so it cannot be a source; name a file instead")
	}
	names, err := a.settings.Sources()
	if err != nil {
		return err
	}
	documents, err := a.openSources(ctx, localtools.Sources{Names: names, Background: true})
	if err != nil {
		return err
	}
	defer documents.Close()
	if about == "" {
		about = documents.About(ctx)
	}
	return a.serve(ctx, t, docs.Service(documents, about))
}
