package cli

import (
	"errors"
	"time"

	"github.com/urfave/cli/v2"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"docagent/internal/mcpserver"
	"docagent/internal/ui"
)

func (a *app) serveCommand() *cli.Command {
	servers := []*cli.Command{a.serveDocsCommand(), a.serveUsersCommand(), a.serveCypherCommand(), a.serveChatCommand()}
	for _, server := range servers {
		server.Action = withoutArguments(server.Action)
	}
	return &cli.Command{
		Name:      "serve",
		ArgsUsage: "SERVER",
		Usage:     "run an MCP server: docs, users, cypher or chat",
		UsageText: `docagent serve docs -d ~/notes
docagent serve docs --transport http
echo '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' | docagent serve users`,
		Subcommands: servers,
	}
}

// withoutArguments refuses "serve docs ~/notes" before anything is opened, as
// it would otherwise serve another folder than the one meant.
func withoutArguments(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.Args().Present() {
			return usageError("%q needs a flag before it; see docagent serve %s --help", c.Args().First(), c.Command.Name)
		}
		return action(c)
	}
}

func serveFlags(defaultTransport, defaultAddr string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "transport", Value: defaultTransport, Usage: "serve over `stdio|http`"},
		&cli.StringFlag{Name: "addr", Value: defaultAddr, Usage: "with http, listen on `HOST:PORT`"},
		&cli.StringSliceFlag{Name: "allow-host", Usage: "with http, also answer to `NAME`, that of a tunnel or proxy"},
		boolFlag("no-auth", "with http, let other machines in without $"+mcpserver.TokenVariable),
	}
}

// serve runs a service on the transport that [serveFlags] name, until its
// input ends or a signal arrives. Either is a server's normal end.
func (a *app) serve(c *cli.Context, service mcpserver.Service) error {
	switch transport := c.String("transport"); transport {
	case "stdio":
		return a.serveStdio(c, service)
	case "http":
		return a.serveHTTP(c, service)
	default:
		return usageError("--transport is stdio or http, not %q", transport)
	}
}

func (a *app) serveStdio(c *cli.Context, service mcpserver.Service) error {
	for _, name := range []string{"addr", "allow-host", "no-auth"} {
		if c.IsSet(name) {
			return usageError("--%s has no effect on stdio; add --transport http", name)
		}
	}
	if ui.IsTerminal(a.stdin) {
		a.note("reading JSON-RPC from stdin, a message a line; Ctrl-D ends, and --transport http listens on a port instead")
	}
	return mcpserver.ServeStdio(c.Context, service, a.stdin, a.stdout, a.serverLog())
}

func (a *app) serveHTTP(c *cli.Context, service mcpserver.Service) error {
	err := mcpserver.ServeHTTP(c.Context, service, mcpserver.HTTPOptions{
		Addr:       c.String("addr"),
		AllowHosts: c.StringSlice("allow-host"),
		Token:      a.env.Get(mcpserver.TokenVariable),
		Explain:    explain,
		NoAuth:     c.Bool("no-auth"),
	}, a.serverLog())
	if _, ok := errors.AsType[mcpserver.OptionError](err); ok {
		return withStatus(statusUsage, err)
	}
	return err
}

// serverLog writes to stderr: lines for a person at a terminal, else JSON.
func (a *app) serverLog() *zap.Logger {
	config := zap.NewProductionEncoderConfig()
	config.EncodeTime = zapcore.RFC3339TimeEncoder
	encoder := zapcore.NewJSONEncoder(config)
	if a.stderr.TTY {
		config.EncodeTime = zapcore.TimeEncoderOfLayout(time.TimeOnly)
		encoder = zapcore.NewConsoleEncoder(config)
	}
	level := zap.InfoLevel
	if a.quiet {
		level = zap.WarnLevel
	}
	return zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(a.stderr)), level))
}
