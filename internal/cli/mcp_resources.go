package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/urfave/cli/v2"

	"docagent/internal/ui"
	"docagent/mcpclient"
)

func (a *app) mcpResourcesCommand() *cli.Command {
	return &cli.Command{
		Name:      "resources",
		Usage:     "list the resources and their templates",
		UsageText: "docagent mcp resources --server users",
		Flags:     mcpFlags(),
		Action:    takingNoArguments(a.listResources),
	}
}

// A serverResource is a resource or a template, and the server that has it.
type serverResource struct {
	listed
	isTemplate bool
	server     *mcpclient.Server
}

func serverResources(ctx context.Context, group *mcpclient.Group) ([]serverResource, error) {
	type resourceRecord struct {
		*mcp.Resource
		Server string `json:"server"`
	}
	type templateRecord struct {
		*mcp.ResourceTemplate
		Server string `json:"server"`
	}
	var all []serverResource
	for _, server := range group.Servers {
		resources, err := server.Resources(ctx)
		if err != nil {
			return nil, err
		}
		templates, err := server.Templates(ctx)
		if err != nil {
			return nil, err
		}
		for _, r := range resources {
			line := listed{name: r.URI, about: cmp.Or(r.Description, r.Name), json: resourceRecord{r, server.Name()}}
			all = append(all, serverResource{listed: line, server: server})
		}
		for _, t := range templates {
			line := listed{name: t.URITemplate, about: cmp.Or(t.Description, t.Name), json: templateRecord{t, server.Name()}}
			all = append(all, serverResource{listed: line, isTemplate: true, server: server})
		}
	}
	return all, nil
}

func (a *app) listResources(c *cli.Context) error {
	resources, err := withServers(c.Context, a, func(group *mcpclient.Group) ([]serverResource, error) {
		return serverResources(c.Context, group)
	})
	if err != nil {
		return err
	}
	items := make([]listed, len(resources))
	for i, resource := range resources {
		items[i] = resource.listed
	}
	return a.printListed(items, c.Bool("json"))
}

func (a *app) mcpReadCommand() *cli.Command {
	return &cli.Command{
		Name:      "read",
		ArgsUsage: "URI",
		Usage:     "print a resource",
		UsageText: "docagent mcp read --server users users://1/profile",
		Flags:     mcpFlags(modelFlags()...),
		Action:    a.readResource,
	}
}

func (a *app) readResource(c *cli.Context) error {
	if c.NArg() != 1 {
		return usageError("%s needs one URI; docagent mcp resources lists them", c.Command.HelpName)
	}
	parts, err := withServers(c.Context, a, func(group *mcpclient.Group) (parts []*mcp.ResourceContents, err error) {
		for _, server := range group.Servers { // the first that has it
			if parts, err = server.Read(a.withSampling(c.Context), c.Args().First()); !isRefusal(err) {
				return parts, err
			}
		}
		return nil, fmt.Errorf("cannot read %s: %w", c.Args().First(), err)
	})
	if err != nil {
		return err
	}
	for _, part := range parts {
		switch {
		case c.Bool("json"):
			if err := ui.WriteJSON(a.stdout, part); err != nil {
				return err
			}
		case !a.stdout.TTY && (len(part.Blob) > 0 || len(parts) == 1): // a file gets the exact bytes
			a.stdout.Printf("%s%s", part.Blob, part.Text)
		default:
			a.printText(mcpclient.ResourceText(part))
		}
	}
	return nil
}
