package cli

import "github.com/urfave/cli/v2"

func (a *app) exploreCommand() *cli.Command {
	return &cli.Command{Name: "explore", Hidden: true}
}
