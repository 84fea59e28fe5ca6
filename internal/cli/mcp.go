package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"
	"github.com/urfave/cli/v2"

	"docagent/internal/ui"
	"docagent/internal/words"
	"docagent/mcpclient"
)

func (a *app) mcpCommand() *cli.Command {
	return &cli.Command{
		Name:      "mcp",
		ArgsUsage: "COMMAND",
		Usage:     "use an MCP server's tools, resources and prompts from a script",
		UsageText: `docagent mcp tools --remote http://127.0.0.1:8080/mcp
docagent mcp call --server users create-user name=Ada email=ada@example.com
docagent mcp read --server users users:/all`,
		Subcommands: []*cli.Command{
			a.mcpToolsCommand(),
			a.mcpCallCommand(),
			a.mcpResourcesCommand(),
			a.mcpReadCommand(),
			a.mcpPromptsCommand(),
			a.mcpPromptCommand(),
			a.mcpRPCCommand(),
		},
	}
}

// takingNoArguments is the action of a command that only lists.
func takingNoArguments(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.Args().Present() {
			return usageError("unexpected argument %q; see %s --help", c.Args().First(), c.Command.HelpName)
		}
		return action(c)
	}
}

func mcpFlags(more ...cli.Flag) []cli.Flag {
	return slices.Concat(serverFlags(), sourceFlags(jsonFlag()), more)
}

// withServers runs use with the servers that the flags name. They are closed
// before anything is printed, since a closed pipe would end us on the spot.
func withServers[T any](ctx context.Context, a *app, use func(*mcpclient.Group) (T, error)) (T, error) {
	var none T
	targets, err := a.targets()
	if err != nil {
		return none, err
	}
	if len(targets) == 0 {
		return none, usageError(`name a server with --remote URL, --stdio "COMMAND", --server NAME or --mcp-config FILE`)
	}
	options, err := a.clientOptions()
	if err != nil {
		return none, err
	}
	options.OneShot, options.OnProgress = true, a.noteProgress
	group, err := mcpclient.ConnectAll(ctx, targets, options)
	if err != nil {
		return none, err
	}
	defer group.Close()
	result, err := use(group)
	if isRefusal(err) {
		err = withStatus(statusUnavailable, err)
	}
	return result, err
}

// isRefusal reports whether a server turned a request down, and nobody has yet chosen a status for that.
func isRefusal(err error) bool {
	_, refused := errors.AsType[*mcpclient.RequestError](err)
	return refused && statusOf(err) == statusFailure
}

func (a *app) noteProgress(progress mcpclient.Progress) {
	done := strconv.FormatFloat(progress.Done, 'f', -1, 64)
	if progress.Total > 0 {
		done += "/" + strconv.FormatFloat(progress.Total, 'f', -1, 64)
	}
	line := ui.OneLine(done+" "+progress.Message, 200)
	if a.interactive() && !a.quiet { // the server may have a form on show meanwhile
		new(ui.Editor).Println(a.stderr.Paint(line, color.Faint))
	} else {
		a.note("%s", line)
	}
}

// A listed item is one line of a list of tools, resources or prompts.
type listed struct {
	name, arguments, about string
	json                   any
}

// printListed prints NAME<TAB>DESCRIPTION for a script, and columns for a person.
func (a *app) printListed(items []listed, asJSON bool) error {
	out := bufio.NewWriter(a.stdout)
	width, _ := a.stdout.Size()
	column := 0
	for _, item := range items {
		column = max(column, min(ansi.StringWidth(item.name), width/2))
	}
	for _, item := range items {
		if asJSON {
			if err := ui.WriteJSON(out, item.json); err != nil {
				return err
			}
			continue
		}
		name := strings.Join(strings.Fields(ui.Clean(item.name)), " ")
		if !a.stdout.TTY {
			fmt.Fprintf(out, "%s\t%s\n", name, strings.Join(strings.Fields(ui.Clean(item.about)), " "))
			continue
		}
		used := max(column, ansi.StringWidth(name))
		padding := strings.Repeat(" ", used-ansi.StringWidth(name))
		fmt.Fprintf(out, "%s%s  %s\n", a.stdout.Paint(name, color.Bold), padding, ui.OneLine(item.about, width-used-2))
		if item.arguments != "" {
			fmt.Fprintf(out, "%*s  %s\n", column, "", a.stdout.Paint(ui.OneLine(item.arguments, width-column-2), color.Faint))
		}
	}
	return out.Flush()
}

// argumentUsage shows an argument as it is typed, in brackets if it is optional.
func argumentUsage(name string, required bool) string {
	if required {
		return name + "= "
	}
	return "[" + name + "=] "
}

// printText prints a server's text: cleaned for a terminal, untouched for a pipe.
func (a *app) printText(text string) {
	if a.stdout.TTY {
		text = ui.Clean(text)
	}
	if text != "" {
		a.stdout.Printf("%s\n", strings.TrimSuffix(text, "\n"))
	}
}

// nameAndValues reads the arguments NAME [KEY=VALUE...].
func nameAndValues(command *cli.Command, args cli.Args) (string, map[string]string, error) {
	if !args.Present() {
		return "", nil, usageError("%s needs %s", command.HelpName, command.ArgsUsage)
	}
	values := map[string]string{}
	for _, word := range args.Tail() {
		key, value, ok := strings.Cut(word, "=")
		if !ok || key == "" {
			return "", nil, usageError("%q is not KEY=VALUE; put quotes round a value with spaces", ui.OneLine(word, 60))
		}
		if _, twice := values[key]; twice {
			return "", nil, usageError(`%s is given twice; write a list as %[1]s='["a","b"]'`, key)
		}
		values[key] = value
	}
	return args.First(), values, nil
}

// unknownName is the error for a tool or prompt that no server has.
func unknownName(kind, name string, names []string) error {
	if near := words.Nearest(name, names); near != "" {
		return usageError("there is no %s %q; did you mean %s?", kind, name, near)
	}
	return usageError("there is no %s %q; docagent mcp %[1]ss lists them", kind, name)
}
