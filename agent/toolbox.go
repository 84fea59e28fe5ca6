package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"docagent/internal/lang"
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
	// listers are the same for the sources that can be listed and read.
	listers []Tool
	// queriers are the same for the sources that have tables.
	queriers map[passage.Source]Tool
	// viewers are the same for the sources that can hold pictures.
	viewers map[passage.Source]Tool
	// comparers are those of the sources that have several documents.
	comparers []Tool
	// awaited are the names of those that will be offered on demand.
	awaited []string
}

// newToolbox finds the document tools that the loop may call by itself. It offers none to the model yet.
func newToolbox(tools []Tool) toolbox {
	t := toolbox{byName: make(map[string]Tool, len(tools)), readers: map[passage.Source]Tool{}, queriers: map[passage.Source]Tool{}, viewers: map[passage.Source]Tool{}}
	for _, tool := range tools {
		switch d := tool.Definition(); {
		case d.NeedsApproval:
		case d.Job == Reads:
			t.readers[d.Source] = tool
		case d.Job == Queries:
			t.queriers[d.Source] = tool
		case d.Job == Views:
			t.viewers[d.Source] = tool
		case d.Job == Compares && !d.OnDemand:
			t.comparers = append(t.comparers, tool)
		case d.Job == Lists:
			t.listers = append(t.listers, tool)
		}
	}
	t.listers = slices.DeleteFunc(t.listers, func(lister Tool) bool { return t.readers[lister.Definition().Source] == nil })
	return t
}

func (r *run) refreshTools(ctx context.Context) error {
	tools, err := r.Tools(ctx)
	if err != nil {
		return err
	}
	r.tools = newToolbox(tools)
	if len(r.tools.listers) > 0 && !r.Hosted && !slices.ContainsFunc(tools, func(t Tool) bool { return t.Definition().Name == WholeTool }) {
		tools = append(slices.Clone(tools), wholeTool{r})
	}
	var names []string
	for _, tool := range tools {
		definition := tool.Definition()
		names = append(names, definition.Name)
		if definition.Job == Compares && !r.Hosted && !definition.NeedsApproval {
			isNeedless := definition.OnDemand || definition.ForChanges && !lang.AsksForChanges(r.question.Text)
			if isNeedless && len(r.Only) == 0 {
				continue
			}
			tool = changesTool{r, tool}
		}
		if definition.Job == Views {
			if definition.OnDemand && len(r.Only) == 0 || r.Vision == nil || r.Hosted || r.Vision.Blind() != nil {
				continue
			}
			tool = lookTool{r, tool}
			definition = tool.Definition()
		}
		if definition.OnDemand && !r.knowsOfTables && len(r.Only) == 0 {
			r.tools.awaited = append(r.tools.awaited, definition.Name)
			continue
		}
		// Once everything has been read, a document tool has nothing to add but sums.
		if isSpent := r.Whole && slices.Contains([]Job{Lists, Reads, Searches, ReadsWhole, Compares}, definition.Job); !isSpent && (len(r.Only) == 0 || slices.Contains(r.Only, definition.Name)) {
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

// withholdsQueries reports whether a source has tables that the model may not query.
func (t toolbox) withholdsQueries(source passage.Source) bool {
	querier := t.queriers[source]
	return querier != nil && t.byName[querier.Definition().Name] == nil && !slices.Contains(t.awaited, querier.Definition().Name)
}

// noteTables reports whether a result is the first to tell the model of a table that it can query.
func (r *run) noteTables(result Result) bool {
	isNews := !r.knowsOfTables && len(r.tools.awaited) > 0 && strings.Contains(result.Text, QueryTool)
	r.knowsOfTables = r.knowsOfTables || isNews
	return isNews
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
