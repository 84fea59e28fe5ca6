package cli

import "github.com/urfave/cli/v2"

func (a *app) listCommand() *cli.Command {
	return &cli.Command{Name: "list", Hidden: true}
}
