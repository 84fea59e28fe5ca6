package cli

import "github.com/urfave/cli/v2"

func (a *app) serveCommand() *cli.Command {
	return &cli.Command{Name: "serve", Hidden: true, Subcommands: []*cli.Command{a.serveCypherCommand(), a.serveChatCommand()}}
}
