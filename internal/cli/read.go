package cli

import "github.com/urfave/cli/v2"

func (a *app) readCommand() *cli.Command {
	return &cli.Command{Name: "read", Hidden: true}
}
