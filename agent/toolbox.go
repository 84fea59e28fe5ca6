package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNoSuchTool means that [Agent.Only] names a tool that nobody offers.
var ErrNoSuchTool = errors.New("no such tool")

// toolbox is the tools on offer in one iteration.
type toolbox struct {
	definitions []Definition
	byName      map[string]Tool
	// citable says that the document tools are ours, so that all they show has lines.
	citable bool
}

func (r *run) refreshTools(ctx context.Context) error {
	tools, err := r.Tools(ctx)
	if err != nil {
		return err
	}
	r.tools = toolbox{byName: make(map[string]Tool, len(tools))}
	var names []string
	for _, tool := range tools {
		definition := tool.Definition()
		names = append(names, definition.Name)
		r.tools.citable = r.tools.citable || definition.Opens
		if len(r.Only) == 0 || slices.Contains(r.Only, definition.Name) {
			r.tools.definitions = append(r.tools.definitions, definition)
			r.tools.byName[definition.Name] = tool
		}
	}
	for _, name := range r.Only {
		// Later in a run, a tool may be gone because the server withdrew it.
		if r.outcome.Iterations == 0 && !slices.Contains(names, name) {
			return fmt.Errorf("--tools: %w as %q; choose from %s", ErrNoSuchTool, name, someOf(names))
		}
	}
	return nil
}

func (t toolbox) names() string {
	names := make([]string, len(t.definitions))
	for i, definition := range t.definitions {
		names[i] = definition.Name
	}
	return someOf(names)
}

func someOf(names []string) string {
	const most = 30
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	default:
		return strings.Join(names, ", ")
	}
}

// isOurs reports whether name is one of our document tools, with or without a server's prefix.
func (t toolbox) isOurs(name string) bool {
	return t.citable && (strings.HasSuffix(name, ListTool) || strings.HasSuffix(name, ReadTool) || strings.HasSuffix(name, SearchTool))
}
