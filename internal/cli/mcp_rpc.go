package cli

import "github.com/urfave/cli/v2"

func (a *app) mcpRPCCommand() *cli.Command {
	return &cli.Command{Name: "rpc", Hidden: true}
}
