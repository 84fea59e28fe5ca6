package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/agent"
	"docagent/internal/docswire"
	"docagent/internal/passage"
)

// A Tool is a server's tool as a [Group] offers it. It is an [agent.Tool].
type Tool struct {
	// Name is Spec.Name, after the server's name if it would clash.
	Name   string
	Server *Server
	// Spec is the tool as its server describes it.
	Spec *mcp.Tool

	job    agent.Job
	source passage.Source
}

// Schema returns the arguments' schema as the server gave it.
func (t Tool) Schema() json.RawMessage { return encodeSchema(t.Spec.InputSchema) }

// Arguments returns the names of the tool's arguments.
func (t Tool) Arguments() (required, optional []string) {
	schema, _ := t.Spec.InputSchema.(object)
	required = requiredNames(schema)
	optional = slices.Sorted(maps.Keys(child(schema, "properties")))
	return required, slices.DeleteFunc(optional, func(name string) bool { return slices.Contains(required, name) })
}

// Definition describes the tool in a form that Groq accepts.
func (t Tool) Definition() agent.Definition {
	return agent.Definition{
		Name:          ModelName(t.Name),
		Description:   cmp.Or(t.Spec.Description, t.Spec.Title),
		Schema:        modelSchema(t.Spec.InputSchema),
		ReadOnly:      readOnly(t.Spec),
		NeedsApproval: t.NeedsApproval(),
		OnDemand:      slices.Contains([]agent.Job{agent.Queries, agent.Compares, agent.Views}, t.job) && t.Spec.Meta[docswire.OnDemandKey] == true,
		Job:           t.job,
		Source:        t.source,
	}
}

// Call runs the tool for a model.
func (t Tool) Call(ctx context.Context, arguments json.RawMessage) (agent.Result, error) {
	var meta mcp.Meta
	if hints, ok := agent.HintsOf(ctx); ok && t.job != 0 {
		meta = mcp.Meta{docswire.HintsKey: hints}
	}
	result, err := t.Server.call(ctx, t.Spec.Name, dropNulls(arguments, t.Spec.InputSchema), meta)
	if !readOnly(t.Spec) {
		// The call may have changed the list, and word of that comes after its result.
		t.Server.tools.stale.Store(true)
	}
	switch {
	case err != nil:
		return agent.Result{}, t.forModel(ctx, err)
	case result.IsError:
		return agent.Result{}, errors.New(cmp.Or(ResultText(result), "the tool failed and gave no reason"))
	}
	if t.job == agent.Views {
		return t.pictures(result), nil
	}
	found, ok := t.passages(result)
	if !ok {
		found = agent.Result{Text: ResultText(result)}
	}
	more, _ := docswire.FromMeta[docswire.More](result.Meta, docswire.MoreKey)
	found.Next, found.Paths = agent.Position{Line: more.NextLine, Offset: more.NextOffset}, more.Paths
	found.Unread = more.Unread
	found.Scope = more.Scope
	return found, nil
}

// forModel lets the run go on after a lost reply only if the server is still
// there, and no harm can come of the model trying again.
func (t Tool) forModel(ctx context.Context, err error) error {
	if _, lost := errors.AsType[*lostReply](err); !lost {
		return err
	}
	if !readOnly(t.Spec) {
		return fmt.Errorf("%s may have run and was not repeated: %w", t.Name, err)
	}
	if _, gone := t.Server.connected(ctx); gone != nil {
		return err
	}
	return errors.New(err.Error())
}

// recognize finds the tools of "docagent serve docs" among one server's. A name
// alone proves nothing, since any server may have a read_doc.
func recognize(tools []Tool, source passage.Source) {
	jobs := map[string]agent.Job{
		agent.ListTool: agent.Lists, agent.ReadTool: agent.Reads, agent.SearchTool: agent.Searches, agent.QueryTool: agent.Queries, agent.CompareTool: agent.Compares,
		agent.ViewTool: agent.Views,
	}
	ours := slices.ContainsFunc(tools, func(t Tool) bool { return t.Spec.Name == agent.SearchTool && t.returnsPassages() })
	for i, t := range tools {
		tools[i].source = source
		if job := jobs[t.Spec.Name]; readOnly(t.Spec) && (t.returnsPassages() || ours && (job == agent.Lists || job == agent.Views)) {
			tools[i].job = job
		}
	}
}

// returnsPassages reports whether the tool promises a [docswire.Result].
func (t Tool) returnsPassages() bool {
	fields := child(child(child(child(t.Spec.OutputSchema, "properties"), "passages"), "items"), "properties")
	return !slices.ContainsFunc([]string{"path", "start_line", "end_line", "text"}, func(name string) bool {
		return fields[name] == nil
	})
}

func (t Tool) passages(result *mcp.CallToolResult) (agent.Result, bool) {
	var sent docswire.Result
	if !t.returnsPassages() || !holdsPassages(result) || json.Unmarshal(compactJSON(result.StructuredContent), &sent) != nil {
		return agent.Result{}, false
	}
	passages, ok := sent.From(t.source)
	return agent.Result{Passages: passages, Text: sent.Text}, ok
}

// pictures takes the images of a result that say which place they show.
func (t Tool) pictures(result *mcp.CallToolResult) (found agent.Result) {
	var texts []string
	for _, content := range result.Content {
		if image, ok := content.(*mcp.ImageContent); ok {
			place, _ := docswire.FromMeta[docswire.Passage](image.Meta, docswire.PictureKey)
			of, isCitable := docswire.Result{Passages: []docswire.Passage{place}}.From(t.source)
			if isCitable && (image.MIMEType == "image/png" || image.MIMEType == "image/jpeg") {
				found.Pictures = append(found.Pictures, agent.Picture{Of: of[0].Passage, MIME: image.MIMEType, Data: image.Data})
				continue
			}
		}
		texts = append(texts, contentText(content))
	}
	found.Text = strings.Join(texts, "\n")
	return found
}
