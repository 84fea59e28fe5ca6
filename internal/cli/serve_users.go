package cli

import (
	"github.com/urfave/cli/v2"

	"docagent/internal/mcpserver"
	"docagent/internal/mcpserver/users"
)

func (a *app) serveUsersCommand() *cli.Command {
	return &cli.Command{
		Name:  "users",
		Usage: "a directory of users in a JSON file",
		UsageText: `docagent serve users --db team.json
docagent mcp call --server users create-user name=Ada email=ada@example.com`,
		Flags: append(serveFlags("stdio", "127.0.0.1:8081"),
			&cli.StringFlag{Name: "db", Value: "user.json", Usage: "the users are in `FILE`", TakesFile: true}),
		Action: func(c *cli.Context) error {
			store, err := users.Open(c.String("db"))
			if err != nil {
				return usageError("%w; name the users' file with --db", err)
			}
			return a.serve(c.Context, transportOf(c), mcpserver.Service{Shared: users.New(store)})
		},
	}
}
