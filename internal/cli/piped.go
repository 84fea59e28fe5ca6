package cli

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"docagent/agent"
	"docagent/localtools"
)

// askOverPiped treats context that is too large to send as a document to search and read.
func (k *asker) askOverPiped(ctx context.Context, question agent.Question, watch func(agent.Event)) answer {
	if k.agent.Hosted {
		return failedAnswer(question.Text, usageError("the piped text is too large for one request, and --hosted cannot search it; raise --budget, or leave --hosted out"))
	}
	k.app.note("That is too much for one request, so the model will search it like a document.")
	piped := localtools.Piped(agent.PipedName, question.Context)
	defer piped.Close()

	loop := k.agent
	loop.Tools = func(ctx context.Context) ([]agent.Tool, error) {
		tools, err := k.toolset.tools(ctx)
		return append(pipedTools(piped, len(tools) > 0), tools...), err
	}
	if len(loop.Only) > 0 && (k.toolset.docs != nil || len(k.toolset.targets) > 0) {
		loop.Only = append([]string{searchPiped, readPiped}, loop.Only...)
	}
	question.Context, question.LongContext = "", true
	return k.run(ctx, loop, question, watch)
}

const (
	searchPiped = "search_stdin"
	readPiped   = "read_stdin"
)

// pipedTools returns the search and read tools of piped, under names of their
// own if they stand beside other tools.
func pipedTools(piped *localtools.Docs, beside bool) []agent.Tool {
	var tools []agent.Tool
	for _, tool := range piped.Tools() {
		switch {
		case tool.Definition().Name == agent.ListTool:
		case beside:
			tools = append(tools, pipedTool{tool, strings.NewReplacer(agent.SearchTool, searchPiped, agent.ReadTool, readPiped)})
		default:
			tools = append(tools, tool)
		}
	}
	return tools
}

// A pipedTool is a document tool under another name, in its hints too.
type pipedTool struct {
	agent.Tool
	rename *strings.Replacer
}

func (t pipedTool) Definition() agent.Definition {
	definition := t.Tool.Definition()
	definition.Name = t.rename.Replace(definition.Name)
	definition.Description = "For the piped text alone. " + t.rename.Replace(definition.Description)
	return definition
}

func (t pipedTool) Call(ctx context.Context, arguments json.RawMessage) (agent.Result, error) {
	result, err := t.Tool.Call(ctx, arguments)
	if err != nil && ctx.Err() == nil {
		err = errors.New(t.rename.Replace(err.Error()))
	}
	result.Text = t.rename.Replace(result.Text)
	return result, err
}
