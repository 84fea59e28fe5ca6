package cli

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/urfave/cli/v2"

	"docagent/internal/ask"
	"docagent/internal/ui"
	"docagent/mcpclient"
)

func (a *app) exploreCommand() *cli.Command {
	return &cli.Command{
		Name:  "explore",
		Usage: "browse an MCP server by menu",
		UsageText: `docagent explore                         # the built-in users server
docagent explore --remote http://127.0.0.1:8080/mcp
docagent explore --stdio "npx -y @modelcontextprotocol/server-everything"`,
		Description: "Lists filter as you type, and Esc goes back. Only Query, running a prompt and sampling need a model.",
		Flags:       slices.Concat(serverFlags(), sourceFlags(), modelFlags(), loopFlags()),
		Action:      a.explore,
	}
}

// An explorer is the menus over some servers.
type explorer struct {
	*app
	toolset *ask.Toolset
	group   *mcpclient.Group
	// changed holds word that a server's lists have changed.
	changed chan struct{}

	editor ui.Editor
	talk   *conversation // nil until the model is needed
}

func (a *app) explore(c *cli.Context) (err error) {
	if c.Args().Present() {
		return usageError(`unexpected argument %q; name a server with --remote URL, --stdio "COMMAND" or --server NAME`, c.Args().First())
	}
	if !a.interactive() {
		return usageError("explore needs a terminal; a script can use docagent mcp tools, call, read and prompt")
	}
	if !slices.ContainsFunc([]string{"remote", "stdio", "server", "mcp-config"}, c.IsSet) {
		if err := c.Set("server", "users"); err != nil {
			return err
		}
		if err := a.prepare(c); err != nil {
			return err
		}
	}
	x := &explorer{app: a, changed: make(chan struct{}, 1), editor: ui.Editor{EscapeLeaves: true}}
	if x.toolset, err = a.openToolset(c.Context, false); err != nil {
		return err
	}
	defer x.toolset.Close()
	x.toolset.Options.OnProgress = a.noteProgress
	x.toolset.Options.OnChange = func(mcpclient.Change) {
		select {
		case x.changed <- struct{}{}:
		default:
		}
	}
	if x.group, err = x.toolset.Servers(c.Context); err != nil {
		return err
	}
	return x.mainMenu(c.Context)
}

func (x *explorer) mainMenu(ctx context.Context) error {
	var names []string
	for _, server := range x.group.Servers {
		names = append(names, server.Name())
	}
	menu := ui.Menu{Title: "Explore " + strings.Join(names, ", ")}
	items := []item{
		{ui.Choice{Name: "Query", Detail: "have the model use the tools"}, x.query},
		{ui.Choice{Name: "Tools", Detail: "call one yourself"}, x.list("Tools", x.tools)},
		{ui.Choice{Name: "Resources", Detail: "read one, or fill in a template"}, x.list("Resources", x.resources)},
		{ui.Choice{Name: "Prompts", Detail: "see one's messages, and run them"}, x.list("Prompts", x.prompts)},
		{ui.Choice{Name: "Quit"}, func(context.Context) error { return io.EOF }},
	}
	for {
		chosen, err := choose(ctx, &menu, items)
		if err == nil {
			err = chosen.use(ctx)
		}
		if errors.Is(err, ui.ErrBack) || errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// An item is a line of a menu, and what choosing it does.
type item struct {
	ui.Choice
	use func(context.Context) error
}

func choose(ctx context.Context, menu *ui.Menu, items []item) (item, error) {
	choices := make([]ui.Choice, len(items))
	for i, item := range items {
		choices[i] = item.Choice
	}
	chosen, err := menu.Choose(ctx, choices)
	if err != nil {
		return item{}, err
	}
	return items[chosen], nil
}

// list returns the menu over what load finds. Using an item leaves it, since a
// long list would push the result off the screen; it reopens at the same place.
func (x *explorer) list(title string, load func(context.Context) ([]item, error)) func(context.Context) error {
	menu := ui.Menu{Title: title}
	return func(ctx context.Context) error {
		for {
			var items []item
			if x.step(ctx, func(ctx context.Context) (err error) { items, err = load(ctx); return err }) != nil {
				return ctx.Err()
			}
			choosing, stop := x.untilChange(ctx)
			chosen, err := choose(choosing, &menu, items)
			stop()
			switch {
			case errors.Is(err, ui.ErrBack):
				return nil
			case errors.Is(err, context.Canceled) && !errors.Is(err, ui.ErrInterrupt) && ctx.Err() == nil:
				continue // the list has changed
			case err != nil:
				return err
			}
			x.announce(chosen.Choice)
			if !errors.Is(x.step(ctx, chosen.use), ui.ErrBack) {
				x.stderr.Printf("\n")
				return ctx.Err()
			}
		}
	}
}

func (x *explorer) untilChange(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		select {
		case <-x.changed:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, func() {
		cancel()
		<-stopped // or it could take the word meant for the next list
	}
}

// step does one thing that Ctrl-C can cancel, and prints its failure.
func (x *explorer) step(ctx context.Context, do func(context.Context) error) error {
	turn, done := x.interrupts.turn(ctx)
	defer done()
	err := do(x.withSampling(turn))
	if ctx.Err() == nil && !errors.Is(err, ui.ErrBack) {
		x.report(err)
	}
	return err
}

// announce heads an item's form and result with its description.
func (x *explorer) announce(choice ui.Choice) {
	x.stderr.Printf("%s\n", x.stderr.Paint(ui.OneLine(choice.Name, 200), color.Bold))
	const most = 8000 // bytes: several screens
	detail := strings.TrimSpace(choice.Detail)
	if len(detail) > most {
		detail = ui.OneLine(detail, most)
	}
	if detail != "" {
		x.stderr.Printf("%s", ui.Markdown(x.stderr, detail))
	}
}
