package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/urfave/cli/v2"

	"docagent/internal/ui"
	"docagent/mcpclient"
)

func (a *app) mcpPromptsCommand() *cli.Command {
	return &cli.Command{
		Name:      "prompts",
		Usage:     "list the prompts",
		UsageText: "docagent mcp prompts --server users",
		Flags:     mcpFlags(),
		Action:    takingNoArguments(a.listPrompts),
	}
}

// A serverPrompt is a prompt, and the server that has it.
type serverPrompt struct {
	*mcp.Prompt
	ServerName string `json:"server"`
	server     *mcpclient.Server
}

func serverPrompts(ctx context.Context, group *mcpclient.Group) ([]serverPrompt, error) {
	var all []serverPrompt
	for _, server := range group.Servers {
		prompts, err := server.Prompts(ctx)
		if err != nil {
			return nil, err
		}
		for _, prompt := range prompts {
			all = append(all, serverPrompt{prompt, server.Name(), server})
		}
	}
	return all, nil
}

func (p serverPrompt) about() string { return cmp.Or(p.Description, p.Title) }

func (p serverPrompt) usage() string {
	var usage strings.Builder
	for _, argument := range p.Arguments {
		usage.WriteString(argumentUsage(argument.Name, argument.Required))
	}
	return usage.String()
}

func (a *app) listPrompts(c *cli.Context) error {
	prompts, err := withServers(c.Context, a, func(group *mcpclient.Group) ([]serverPrompt, error) {
		return serverPrompts(c.Context, group)
	})
	if err != nil {
		return err
	}
	items := make([]listed, len(prompts))
	for i, prompt := range prompts {
		items[i] = listed{prompt.Name, prompt.usage(), prompt.about(), prompt}
	}
	return a.printListed(items, c.Bool("json"))
}

func (a *app) mcpPromptCommand() *cli.Command {
	return &cli.Command{
		Name:      "prompt",
		ArgsUsage: "NAME [KEY=VALUE...]",
		Usage:     "print a prompt's messages",
		UsageText: "docagent mcp prompt --server users generate-fake-user name=Ada",
		Flags:     mcpFlags(modelFlags()...),
		Action:    a.printPrompt,
	}
}

func (a *app) printPrompt(c *cli.Context) error {
	name, values, err := nameAndValues(c.Command, c.Args())
	if err != nil {
		return err
	}
	messages, err := withServers(c.Context, a, func(group *mcpclient.Group) ([]mcpclient.Message, error) {
		prompt, err := findPrompt(c.Context, group, name)
		if err != nil {
			return nil, err
		}
		if err := prompt.check(values); err != nil {
			return nil, err
		}
		return prompt.server.Prompt(a.withSampling(c.Context), name, values)
	})
	if err != nil {
		return err
	}
	for _, message := range messages {
		switch {
		case c.Bool("json"):
			if err := ui.WriteJSON(a.stdout, message); err != nil {
				return err
			}
		case len(messages) == 1: // ready to pipe into ask
			a.printText(message.Text)
		default:
			a.printText(message.Role + ": " + message.Text)
		}
	}
	return nil
}

func findPrompt(ctx context.Context, group *mcpclient.Group, name string) (serverPrompt, error) {
	prompts, err := serverPrompts(ctx, group)
	if err != nil {
		return serverPrompt{}, err
	}
	var names []string
	var found []serverPrompt
	for _, prompt := range prompts {
		if names = append(names, prompt.Name); prompt.Name == name {
			found = append(found, prompt)
		}
	}
	switch len(found) {
	case 0:
		return serverPrompt{}, unknownName("prompt", name, names)
	case 1:
		return found[0], nil
	}
	return serverPrompt{}, usageError("%s and %s both have the prompt %q; name only one server", found[0].ServerName, found[1].ServerName, name)
}

// check catches what many servers would pass over, leaving a hole in the prompt.
func (p serverPrompt) check(values map[string]string) error {
	unknown := maps.Clone(values)
	for _, argument := range p.Arguments {
		if _, given := values[argument.Name]; argument.Required && !given {
			return usageError("%s needs %s=VALUE", p.Name, argument.Name)
		}
		delete(unknown, argument.Name)
	}
	if len(unknown) > 0 {
		return usageError("%s has no argument %q; docagent mcp prompts shows those it has", p.Name, slices.Sorted(maps.Keys(unknown))[0])
	}
	return nil
}
