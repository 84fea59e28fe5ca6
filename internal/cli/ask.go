package cli

import "github.com/urfave/cli/v2"

func (a *app) askCommand() *cli.Command {
	return &cli.Command{Name: "ask", Hidden: true}
}

func askFlags() []cli.Flag { return nil }

func (a *app) noCommand(c *cli.Context) error { return needsSubcommand(c) }
