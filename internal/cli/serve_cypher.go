package cli

import "github.com/urfave/cli/v2"

func (a *app) serveCypherCommand() *cli.Command {
	return &cli.Command{Name: "cypher", Hidden: true}
}
