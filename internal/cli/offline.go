package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"docagent/agent"
	"docagent/agent/cite"
	"docagent/internal/passage"
	"docagent/localtools"
)

// An offline answer quotes at most so many passages from each search, and
// none that scores below this share of its best.
const (
	offlinePassages = 3
	offlineFloor    = 0.6
)

// quote answers without a model, by the passages that match best.
func (k *asker) quote(ctx context.Context, question agent.Question) answer {
	r, start := answer{question: question.Text, folder: k.toolset.folder}, time.Now()
	passages, err := k.bestPassages(ctx, question)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if err == nil && len(passages) == 0 {
		err = withStatus(statusNotFound, agent.Fail(agent.Empty, errors.New("no passage matches the question; try other words")))
	}
	if r.err = err; err == nil {
		var text strings.Builder
		text.WriteString("No model wrote this: these are the passages that match the question best.")
		for i, p := range passages {
			fmt.Fprintf(&text, "\n\n**[%d] %s**\n\n> %s", i+1, strings.TrimSuffix(p.Path+" › "+p.Heading, " › "), strings.ReplaceAll(p.Text, "\n", "\n> "))
			r.Citations = append(r.Citations, cite.Citation{
				Number: i + 1, Path: p.Path, StartLine: p.StartLine, EndLine: p.EndLine, Page: p.Page, URL: p.URL(), Text: p.Text, Verified: true,
			})
		}
		r.Answer = text.String()
	}
	r.End(err, start)
	return r
}

func (k *asker) bestPassages(ctx context.Context, question agent.Question) ([]passage.Passage, error) {
	tools, err := k.toolset.tools(ctx)
	if err != nil {
		return nil, err
	}
	if question.Context != "" {
		piped := localtools.Piped(agent.PipedName, question.Context)
		defer piped.Close()
		tools = append(piped.Tools(), tools...)
	}
	arguments, _ := json.Marshal(struct {
		Query string `json:"query"`
	}{question.Text}) // a string always encodes

	var passages []passage.Passage
	searched := false
	for _, tool := range tools {
		if definition := tool.Definition(); definition.Job != agent.Searches || definition.NeedsApproval {
			continue
		}
		searched = true
		result, err := tool.Call(ctx, arguments)
		if err != nil {
			return nil, err
		}
		for i, passage := range result.Passages {
			if i < offlinePassages && passage.Score >= offlineFloor*result.Passages[0].Score {
				passages = append(passages, passage)
			}
		}
	}
	if !searched {
		return nil, usageError("--offline needs a folder, or a server that runs docagent serve docs")
	}
	return passages, nil
}
