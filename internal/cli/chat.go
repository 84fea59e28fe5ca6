package cli

import "github.com/urfave/cli/v2"

func (a *app) chatCommand() *cli.Command {
	return &cli.Command{Name: "chat", Hidden: true}
}
