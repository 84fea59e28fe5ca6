package cli

import "github.com/urfave/cli/v2"

func (a *app) mcpCommand() *cli.Command {
	return &cli.Command{Name: "mcp", Hidden: true, Subcommands: []*cli.Command{a.mcpRPCCommand()}}
}
