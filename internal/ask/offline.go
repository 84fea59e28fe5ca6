package ask

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"docagent/agent"
	"docagent/agent/cite"
	"docagent/internal/config"
	"docagent/internal/passage"
)

// An offline answer quotes at most so many passages from each search, and
// none that scores below this share of its best.
const (
	offlinePassages = 3
	offlineFloor    = 0.6
)

// OfflineNote opens an answer that is only quoted.
const OfflineNote = "No model wrote this: these are the passages that match the question best."

// ErrNoMatch means that an offline question found no passage.
var ErrNoMatch = errors.New("no passage matches the question; try other words")

// quote answers without a model, by the passages that match best.
func (a *Asker) quote(ctx context.Context, question agent.Question) Answer {
	answer, start := a.answerTo(question), time.Now()
	passages, err := a.bestPassages(ctx, question)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if err == nil && len(passages) == 0 {
		err = agent.Fail(agent.Empty, ErrNoMatch)
	}
	if err == nil {
		var text strings.Builder
		text.WriteString(OfflineNote)
		for i, p := range passages {
			fmt.Fprintf(&text, "\n\n**[%d] %s**\n\n> ", i+1, strings.TrimSuffix(p.Path+" › "+p.Heading, " › "))
			for _, line := range p.Header {
				text.WriteString(line.Text + "\n> ")
			}
			text.WriteString(strings.ReplaceAll(p.Text, "\n", "\n> "))
			answer.Citations = append(answer.Citations, cite.Of(i+1, p))
		}
		answer.Answer = text.String()
	}
	answer.End(err, start)
	return answer
}

func (a *Asker) bestPassages(ctx context.Context, question agent.Question) ([]passage.Passage, error) {
	docs := a.docs
	if question.Context != "" {
		docs = a.withPiped(question.Context)
		defer docs.Close()
	}
	tools, err := a.Toolset.toolsWith(ctx, docs)
	if err != nil {
		return nil, err
	}
	arguments, _ := json.Marshal(agent.OpeningSearch{Query: question.Text}) // a string always encodes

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
				passages = append(passages, passage.Passage)
			}
		}
	}
	if !searched {
		return nil, config.Errorf("an offline answer needs a folder, or a server that runs docagent serve docs")
	}
	return passages, nil
}
