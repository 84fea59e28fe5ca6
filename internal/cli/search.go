package cli

import "github.com/urfave/cli/v2"

func (a *app) searchCommand() *cli.Command {
	return &cli.Command{Name: "search", Hidden: true}
}
