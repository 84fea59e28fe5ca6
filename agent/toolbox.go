package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"docagent/internal/passage"
	"docagent/internal/remedy"
)

// ErrNoSuchTool means that [Agent.Only] names a tool that nobody offers.
var ErrNoSuchTool = errors.New("no such tool")

// toolbox is the tools on offer in one iteration.
type toolbox struct {
	definitions []Definition
	byName      map[string]Tool
	// readers has the tool that reads each source, whether or not the model is offered it.
	readers map[passage.Source]Tool
}

func (r *run) refreshTools(ctx context.Context) error {
	tools, err := r.Tools(ctx)
	if err != nil {
		return err
	}
	r.tools = toolbox{byName: make(map[string]Tool, len(tools)), readers: map[passage.Source]Tool{}}
	var names []string
	for _, tool := range tools {
		definition := tool.Definition()
		names = append(names, definition.Name)
		if definition.Job == Reads && !definition.NeedsApproval {
			r.tools.readers[definition.Source] = tool
		}
		if len(r.Only) == 0 || slices.Contains(r.Only, definition.Name) {
			r.tools.definitions = append(r.tools.definitions, definition)
			r.tools.byName[definition.Name] = tool
		}
	}
	for _, name := range r.Only {
		// Later in a run, a tool may be gone because the server withdrew it.
		if r.outcome.Iterations == 0 && !slices.Contains(names, name) {
			return remedy.Suggest(fmt.Errorf("there is %w as %q", ErrNoSuchTool, name), remedy.ChooseAmongTools, someOf(names))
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

// withServerNames says of each passage which server it came from, if the model
// has several to choose from: two may each have a document at the same path.
func (t toolbox) withServerNames(result Result) Result {
	if len(t.readers) < 2 {
		return result
	}
	result.Passages = slices.Clone(result.Passages)
	for i, p := range result.Passages {
		if server, ok := p.Source.Server(); ok {
			result.Passages[i].Heading = strings.TrimSpace(p.Heading + " (on " + server + ")")
		}
	}
	return result
}
