package ask

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"docagent/agent"
	"docagent/internal/config"
	"docagent/internal/lang"
	"docagent/internal/remedy"
	"docagent/internal/version"
	"docagent/localtools"
	"docagent/localtools/terms"
)

// Documents returns what [Asker.Each] asks about.
func (a *Asker) Documents(ctx context.Context) ([]localtools.Document, error) {
	if a.Toolset.Docs == nil {
		return nil, config.Errorf("asking each document needs files or folders on this machine")
	}
	return a.Toolset.Docs.Each(ctx)
}

// Each puts one question to each document alone, so many at a time, and yields
// the answers in order. A document that has not changed since it gave a whole
// answer is not asked again.
func (a *Asker) Each(ctx context.Context, documents []localtools.Document, question agent.Question, jobs int, watch func(agent.Event)) iter.Seq2[localtools.Document, Answer] {
	return inOrder(ctx, slices.Values(documents), jobs, func(ctx context.Context, document localtools.Document) Answer {
		key := a.rowKey(document, question)
		answer := a.answerTo(question)
		if stored, ok := a.cache.Get(key); ok && document.Version != "" && json.Unmarshal(stored, &answer.Outcome) == nil {
			answer.Cached, answer.Model = true, cmp.Or(answer.AnsweredBy, answer.Model)
			return a.required(answer)
		}
		docs, err := document.Alone(ctx)
		if err != nil {
			return Failed(question.Text, agent.Fail(agent.Failed, fmt.Errorf("%w: %s", ErrUnreadable, err.Error())))
		}
		defer docs.Close()

		var unread []string
		awaitsOCR := false
		if !a.options.Offline {
			unread, awaitsOCR = document.Unread(ctx)
		}
		isFinal := document.Version != "" && !a.options.Offline && !awaitsOCR && unread == nil
		alone := *a
		alone.Agent.Tools = func(ctx context.Context) ([]agent.Tool, error) { return a.Toolset.toolsWith(ctx, docs) }
		alone.docs = docs
		answer = alone.Ask(ctx, question, watch)
		if answer.Stop == agent.Answered && isFinal {
			// What the answer cost is not spent again.
			kept := agent.Outcome{
				Answer: answer.Answer, Stop: answer.Stop, Citations: answer.Citations, Unsupported: answer.Unsupported, Marks: answer.Marks,
				Findings: answer.Findings, NotFound: answer.NotFound, UnseenPictures: answer.UnseenPictures, AnsweredBy: answer.AnsweredBy,
			}
			if stored, err := json.Marshal(kept); err == nil {
				a.cache.Put(key, []byte(a.Recorder.Secrets.Replace(string(stored))))
			}
		}
		if unread != nil && answer.Stop == agent.Answered {
			answer.Stop, answer.Unread = agent.Truncated, unread
			answer.Err = agent.Fail(agent.Truncated, fmt.Errorf("the answer may be incomplete, since this was not read: %s", strings.Join(unread, "; ")))
		}
		if awaitsOCR && answer.Stop == agent.Answered && answer.Lacks(answer.Structured) {
			answer.Stop, answer.Unread = agent.Truncated, []string{document.Path + ": scanned pages"}
			answer.Err = agent.Fail(agent.Truncated, remedy.Suggest(errors.New("what was not found may be on scanned pages that are not read yet"), remedy.ReadScans))
		}
		return answer
	})
}

// ErrUnreadable is wrapped by the error of a document that could not be read.
var ErrUnreadable = errors.New("it cannot be read")

func (a *Asker) rowKey(document localtools.Document, question agent.Question) string {
	schema := ""
	if a.Agent.Schema != nil {
		schema = a.Agent.Schema.String()
	}
	// Only an answer that depends on the day is asked for again on the next.
	const relativeWords lang.Words = "today tomorrow yesterday now currently still yet ago overdue expired upcoming remaining age" +
		" heute jetzt noch hoy ahora aujourd maintenant"
	day := ""
	if relativeWords.HasAny(terms.Folded(question.Text + " " + schema)) {
		day = time.Now().Format(time.DateOnly)
	}
	return fmt.Sprintf("%q", []any{
		version.String(), document.Path, document.Version, question.Text, question.Context, schema, day,
		fmt.Sprint(a.Agent.Whole, a.Agent.Fields, a.Agent.Only, a.options.Offline, a.options.Verify, a.Toolset.Mask.KeysOnly), a.Toolset.serverIdentities(), a.visionSettings,
	})
}
