package cli

import (
	"github.com/urfave/cli/v2"

	"docagent/internal/mcpserver"
	"docagent/internal/mcpserver/docs"
	"docagent/localtools"
)

func (a *app) serveDocsCommand() *cli.Command {
	return &cli.Command{
		Name:  "docs",
		Usage: "list, read and search a folder of documents",
		UsageText: `docagent serve docs -d ~/notes
docagent serve docs --transport http`,
		Flags:  append(serveFlags("stdio", "127.0.0.1:8080"), docsFlag()),
		Action: a.serveDocs,
	}
}

func (a *app) serveDocs(c *cli.Context) error {
	dir, err := a.docsDir(c)
	if err != nil {
		return err
	}
	cache, err := a.cacheDir()
	if err != nil {
		return err
	}
	// No progress or count of skipped files: they would repeat with each search.
	folder, err := localtools.Open(dir, localtools.Options{CacheDir: cache})
	if err != nil {
		return usageError("%w", err)
	}
	defer folder.Close()
	return a.serve(c, mcpserver.Service{Shared: docs.New(folder)})
}
