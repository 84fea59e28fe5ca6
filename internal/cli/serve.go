package cli

import (
	"context"
	"errors"
	"time"

	"github.com/urfave/cli/v2"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"docagent/internal/config"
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

// A transport is what [serveFlags] say.
type transport struct {
	name string
	http mcpserver.HTTPOptions
	// httpFlag is one of the flags for HTTP alone, if any was given.
	httpFlag string
}

func transportOf(c *cli.Context) transport {
	t := transport{name: c.String("transport"), http: mcpserver.HTTPOptions{Addr: c.String("addr"), AllowHosts: c.StringSlice("allow-host"), NoAuth: c.Bool("no-auth")}}
	for _, name := range []string{"no-auth", "allow-host", "addr"} {
		if c.IsSet(name) {
			t.httpFlag = name
		}
	}
	return t
}

// serve runs a service until its input ends or a signal arrives. Either is a server's normal end.
func (a *app) serve(ctx context.Context, t transport, service mcpserver.Service) error {
	switch {
	case t.name == "http":
		return a.serveHTTP(ctx, t.http, service)
	case t.name != "stdio":
		return usageError("--transport is stdio or http, not %q", t.name)
	case t.httpFlag != "" && !a.settings.Get(config.Key(t.httpFlag)).InFile():
		return usageError("--%s has no effect on stdio; add --transport http", t.httpFlag)
	}
	if ui.IsTerminal(a.stdin) {
		a.note("reading JSON-RPC from stdin, a message a line; Ctrl-D ends, and --transport http listens on a port instead")
	}
	return mcpserver.ServeStdio(ctx, service, a.stdin, a.stdout, a.serverLog())
}

func (a *app) serveHTTP(ctx context.Context, options mcpserver.HTTPOptions, service mcpserver.Service) error {
	options.Token, options.Explain = a.settings.Variable(mcpserver.TokenVariable).Text, explain
	err := mcpserver.ServeHTTP(ctx, service, options, a.serverLog())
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
