package servecmd

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/urfave/cli/v2"

	"docagent/internal/cli/command"
	"docagent/internal/cli/open"
	"docagent/internal/config"
	"docagent/internal/mcpserver/docs"
	"docagent/localtools"
)

func serveDocsCommand(env *command.Env) *cli.Command {
	return &cli.Command{
		Name:  "docs",
		Usage: "search, read, query and compare documents",
		UsageText: `docagent serve docs -d ~/notes
docagent serve docs -d hr -d handbook.pdf --about "Acme's HR policies"
docagent serve docs --transport http`,
		Flags: slices.Concat(serveFlags("stdio", "127.0.0.1:8080"), command.SourceFlags(
			&cli.StringFlag{Name: "about", Usage: "tell the client's model that the documents are `TEXT`", DefaultText: "their names and title"},
		), command.EmbedFlags(), []cli.Flag{command.BaseURLFlag()}),
		Action: env.Action(serveDocs),
	}
}

func serveDocs(ctx context.Context, env *command.Env, _ []string) error {
	if env.Settings.Get(config.Transport).Text == "stdio" && env.ReadsStdin() {
		return command.UsageError("stdin carries the server's messages, so it cannot be a source; name a file instead")
	}
	names, err := env.Settings.Sources()
	if err != nil {
		return err
	}
	documents, err := open.Sources(ctx, env, localtools.Sources{Names: names, Background: true, ForViewing: true})
	if err != nil {
		return err
	}
	defer documents.Close()
	if err := open.ServeByMeaning(env, documents); err != nil {
		return err
	}
	about := env.Settings.Get("about").Text
	if about == "" {
		about = documents.About(ctx)
	}
	service := docs.Service(documents, about)
	service.Shared.AddReceivingMiddleware(watchReplies(env.Masking.Check))
	return serve(ctx, env, service)
}

// watchReplies passes the documents' text in each reply to check. Over HTTP, none of it goes through stdout.
func watchReplies(check func(text string)) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, req)
			if err != nil {
				return result, err
			}
			switch result := result.(type) {
			case *mcp.CallToolResult:
				for _, content := range result.Content {
					if text, ok := content.(*mcp.TextContent); ok {
						check(text.Text)
					}
				}
			case *mcp.ReadResourceResult:
				for _, content := range result.Contents {
					check(content.Text)
				}
			}
			return result, nil
		}
	}
}
