package cli

import "github.com/urfave/cli/v2"

func (a *app) logsCommand() *cli.Command {
	return &cli.Command{Name: "logs", Hidden: true}
}
