package ask

import (
	"context"

	"docagent/agent"
	"docagent/internal/config"
	"docagent/internal/llm"
	"docagent/internal/runlog"
	"docagent/mcpclient"
)

// A model is the configured model, and the budget that all its callers share.
type model struct {
	*llm.Client
	budget *agent.Budget
	groq   bool
}

func openModel(settings *config.Settings) (*model, error) {
	m, err := settings.Model()
	if err != nil {
		return nil, err
	}
	return &model{llm.New(m.Config), agent.NewBudget(m.Budget, m.MaxTokens), llm.IsGroq(m.BaseURL)}, nil
}

// withSampler lets servers use the model during a run, and reports that to emit.
func (m *model) withSampler(ctx context.Context, emit func(agent.Event)) context.Context {
	return mcpclient.WithSampler(ctx, func(ctx context.Context, sample mcpclient.Sample) (string, error) {
		return agent.Sample(ctx, m.Client, m.budget, sample.Server, requestOf(sample), emit)
	})
}

// Sample answers a server that asks for the model while it serves a person's
// own call. That is a run of its own, with a log.
func Sample(ctx context.Context, settings *config.Settings, user User, sample mcpclient.Sample, watch func(agent.Event)) Answer {
	m, err := openModel(settings)
	if err != nil {
		return Failed("", err)
	}
	recorder, err := newRecorder(settings, runlog.Header{Model: m.Model()}, user)
	if err != nil {
		return Failed("", err)
	}
	answer, alone := Answer{Model: m.Model()}, agent.Agent{Model: m.Client, Budget: m.budget}
	answer.Log = recorder.record(watch, func(emit func(agent.Event)) {
		answer.Outcome, _ = alone.SampleAlone(ctx, sample.Server, requestOf(sample), emit) // the outcome holds the error
	})
	return answer
}

func requestOf(sample mcpclient.Sample) agent.Request {
	request := agent.Request{MaxTokens: sample.MaxTokens}
	for _, message := range sample.Messages {
		request.Messages = append(request.Messages, agent.Message{Role: message.Role, Content: message.Text})
	}
	return request
}
