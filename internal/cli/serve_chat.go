package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"docagent/internal/mcpserver"
	"docagent/internal/mcpserver/chat"
)

func (a *app) serveChatCommand() *cli.Command {
	return &cli.Command{
		Name:  "chat",
		Usage: "a chat room for people and agents, kept in ./" + chat.FileName,
		UsageText: `docagent serve chat                      # then, in another terminal: docagent chat
docagent serve chat --transport stdio    # the same room, for an editor`,
		Flags: serveFlags("http", "127.0.0.1:8000"),
		Action: func(c *cli.Context) error {
			room, err := chat.Open(chat.FileName)
			if err != nil {
				return err
			}
			err = a.serve(c.Context, transportOf(c), mcpserver.Service{Shared: room.Server})
			return cmp.Or(err, room.Close())
		},
	}
}
