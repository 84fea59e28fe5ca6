package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/internal/runlog"
	"docagent/mcpclient"
)

// sampler lets servers use the model during a run, and reports that to emit.
func (m *model) sampler(emit func(agent.Event)) mcpclient.Sampler {
	return func(ctx context.Context, sample mcpclient.Sample) (string, error) {
		messages := make([]agent.Message, len(sample.Messages))
		for i, message := range sample.Messages {
			messages[i] = agent.Message{Role: message.Role, Content: message.Text}
		}
		return agent.Sample(ctx, m.Client, m.budget, sample.Server, agent.Request{Messages: messages, MaxTokens: sample.MaxTokens}, emit)
	}
}

// withSampling lets servers use the model while they serve a person's own
// call. Most never do, so the model's settings are read only when one asks.
// Each request is a run of its own in the logs.
func (a *app) withSampling(ctx context.Context, c *cli.Context) context.Context {
	return mcpclient.WithSampler(ctx, func(ctx context.Context, sample mcpclient.Sample) (text string, err error) {
		m, err := a.openModel(c)
		if err != nil {
			return "", err
		}
		recorder, err := a.newRecorder(c, runlog.Header{Model: m.Model()})
		if err != nil {
			return "", err
		}
		display := a.newDisplay(recorder.secrets, false)
		outcome, start := agent.Outcome{Iterations: 1}, time.Now()
		log := recorder.record(display.watch, func(emit func(agent.Event)) {
			emit(agent.Event{Kind: agent.EventStart, Question: &agent.Question{Text: fmt.Sprintf("(sampling for %s)", sample.Server)}})
			text, err = m.sampler(func(event agent.Event) {
				if event.Kind == agent.EventSampling {
					outcome.Usage.Add(event.Reply.Usage)
				}
				emit(event)
			})(ctx, sample)
			outcome.Answer = text
			outcome.End(err, start)
			emit(agent.Event{Kind: agent.EventEnd, Outcome: &outcome})
		})
		display.summarize(outcome, log)
		return text, err
	})
}
