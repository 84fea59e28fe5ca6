package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/urfave/cli/v2"

	"docagent/internal/plaintext"
	"docagent/internal/ui"
	"docagent/mcpclient"
)

func (a *app) mcpToolsCommand() *cli.Command {
	return &cli.Command{
		Name:      "tools",
		Usage:     "list the tools",
		UsageText: "docagent mcp tools --mcp-config .vscode/mcp.json",
		Flags:     mcpFlags(),
		Action:    takingNoArguments(a.listTools),
	}
}

func (a *app) listTools(c *cli.Context) error {
	tools, err := withServers(c.Context, a, func(group *mcpclient.Group) ([]mcpclient.Tool, error) {
		return group.Tools(c.Context)
	})
	if err != nil {
		return err
	}
	type record struct {
		Name   string `json:"name"`
		Server string `json:"server"`
		*mcp.Tool
		NeedsApproval bool `json:"needs_approval"`
	}
	items := make([]listed, len(tools))
	for i, tool := range tools {
		items[i] = listed{name: tool.Name, about: aboutTool(tool), json: record{tool.Name, tool.Server.Name(), tool.Spec, tool.NeedsApproval()}}
		required, optional := tool.Arguments()
		for j, name := range append(required, optional...) {
			items[i].arguments += argumentUsage(name, j < len(required))
		}
	}
	return a.printListed(items, c.Bool("json"))
}

func aboutTool(tool mcpclient.Tool) string { return cmp.Or(tool.Spec.Description, tool.Spec.Title) }

func (a *app) mcpCallCommand() *cli.Command {
	return &cli.Command{
		Name:      "call",
		ArgsUsage: "NAME [KEY=VALUE...]",
		Usage:     "call a tool",
		UsageText: `docagent mcp call --server docs search_docs query="rate limit"
docagent mcp call --server users create-user --args '{"name":"Ada","email":"ada@example.com"}'`,
		Description: "Each value takes the type that the tool's schema gives it. A tool's error is status 5.",
		Flags: mcpFlags(append(modelFlags(),
			&cli.StringFlag{Name: "args", Usage: "the arguments are the object `JSON`, or with - the one on stdin"})...),
		Action: a.callTool,
	}
}

func (a *app) callTool(c *cli.Context) error {
	name, values, err := nameAndValues(c.Command, c.Args())
	if err != nil {
		return err
	}
	var arguments json.RawMessage
	if c.IsSet("args") {
		if len(values) > 0 {
			return usageError("give the arguments as KEY=VALUE or with --args, not both")
		}
		if arguments, err = a.jsonArguments(c.String("args")); err != nil {
			return usageError("--args %w", err)
		}
	}
	result, err := withServers(c.Context, a, func(group *mcpclient.Group) (*mcp.CallToolResult, error) {
		tool, err := findTool(c.Context, group, name)
		if err != nil {
			return nil, err
		}
		if len(values) > 0 {
			if arguments, err = ui.TypedArguments(tool.Schema(), values); err != nil {
				return nil, usageError("%s: %w", name, err)
			}
		}
		result, err := tool.Server.Call(a.withSampling(c.Context), tool.Spec.Name, arguments)
		if isRefusal(err) {
			err = withStatus(statusToolError, err)
		}
		return result, err
	})
	if err != nil {
		return err
	}

	if c.Bool("json") {
		err = ui.WriteJSON(a.stdout, result)
	} else if !result.IsError {
		a.printText(mcpclient.ResultText(result))
	}
	if result.IsError {
		return toolFailure(name, result)
	}
	return err
}

func toolFailure(name string, result *mcp.CallToolResult) error {
	return withStatus(statusToolError, fmt.Errorf("%s failed: %s", name, mcpclient.ResultText(result)))
}

const maxArgumentBytes = 16 << 20

func (a *app) jsonArguments(text string) (json.RawMessage, error) {
	if text == "-" {
		var err error
		if text, err = plaintext.ReadAll(a.stdin, maxArgumentBytes); errors.Is(err, plaintext.ErrTooLarge) {
			return nil, errors.New("is larger than 16 MB, which is the limit")
		} else if err != nil {
			return nil, fmt.Errorf("cannot be read: %w", err)
		}
	}
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") || !json.Valid([]byte(text)) {
		return nil, errors.New(`is not a JSON object; write it as --args '{"key": "value"}'`)
	}
	return json.RawMessage(text), nil
}

func findTool(ctx context.Context, group *mcpclient.Group, name string) (mcpclient.Tool, error) {
	tools, err := group.Tools(ctx)
	if err != nil {
		return mcpclient.Tool{}, err
	}
	var names, renamed []string
	for _, tool := range tools {
		if tool.Name == name {
			return tool, nil
		}
		if names = append(names, tool.Name); tool.Spec.Name == name {
			renamed = append(renamed, tool.Name)
		}
	}
	if len(renamed) > 0 {
		return mcpclient.Tool{}, usageError("more than one tool goes by %q; use %s", name, strings.Join(renamed, " or "))
	}
	return mcpclient.Tool{}, unknownName("tool", name, names)
}
