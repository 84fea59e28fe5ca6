package ask

import (
	"cmp"
	"context"
	"fmt"

	"docagent/agent"
	"docagent/internal/config"
	"docagent/internal/endpoint"
	"docagent/internal/llm"
	"docagent/internal/runlog"
	"docagent/mcpclient"
)

// A model is the configured model with those to fall back on, and the budget that all its callers share.
type model struct {
	*llm.Chain
	budget *agent.Budget
	chosen config.Model
	groq   bool
}

func openModel(settings *config.Settings, user User) (*model, error) {
	chosen, err := settings.Model()
	if err != nil {
		return nil, err
	}
	if dir, err := settings.CacheDir(); err == nil { // without it, only the sharing is lost
		chosen.CacheDir = dir
	}
	m := &model{budget: agent.NewBudget(chosen.Budget, chosen.MaxTokens), chosen: chosen, groq: endpoint.IsGroq(chosen.BaseURL)}
	m.Chain = llm.NewChain(llm.Config(chosen.Client), func(to *llm.Client, why string) {
		user.Warn(settings.Redactor().Replace(why))
		restartBudget(m.budget, to, chosen.Budget > 0, user)
	})
	restartBudget(m.budget, m.Current(), chosen.Budget > 0, user)
	return m, nil
}

// A watchedModel shows each message to sending before the model gets it.
type watchedModel struct {
	agent.Model
	sending func(text string)
}

func (w watchedModel) Complete(ctx context.Context, request agent.Request, emit func(agent.Event)) (agent.Reply, error) {
	for _, message := range request.Messages {
		w.sending(message.Content)
	}
	return w.Model.Complete(ctx, request, emit)
}

// restartBudget starts the budget from what earlier requests, of any process, have shown of a model.
func restartBudget(budget *agent.Budget, client *llm.Client, setByUser bool, user User) {
	limits := client.Limits()
	// The plan may have grown. A question too large for the old limit would never be sent, and so never show it.
	if setByUser && !limits.Fresh {
		limits.Tokens.Limit = 0
	}
	budget.Restart(limits.Tokens.Limit, limits.Ceiling, limits.ReplyCeiling)
	if !setByUser && budget.Limit() == limits.Ceiling && limits.Ceiling != limits.Tokens.Limit {
		user.Note(fmt.Sprintf("The budget is %d tokens, since %s took no more in the last hour.", limits.Ceiling, client.Model()))
	}
}

// withSampler lets servers use the model during a run, and reports that to emit.
func (m *model) withSampler(ctx context.Context, emit func(agent.Event)) context.Context {
	return mcpclient.WithSampler(ctx, func(ctx context.Context, sample mcpclient.Sample) (string, error) {
		return agent.Sample(ctx, m.Chain, m.budget, sample.Server, requestOf(sample), emit)
	})
}

// Sample answers a server that asks for the model while it serves a person's
// own call. That is a run of its own, with a log.
func Sample(ctx context.Context, settings *config.Settings, user User, sample mcpclient.Sample, watch func(agent.Event)) Answer {
	m, err := openModel(settings, user)
	if err != nil {
		return Failed("", err)
	}
	recorder, err := newRecorder(settings, runlog.Header{Model: m.Model()}, user)
	if err != nil {
		return Failed("", err)
	}
	answer, alone := Answer{Model: m.Model()}, agent.Agent{Model: m.Chain, Budget: m.budget}
	answer.Log = recorder.record(watch, func(emit func(agent.Event)) {
		answer.Outcome, _ = alone.SampleAlone(ctx, sample.Server, requestOf(sample), emit) // the outcome holds the error
	})
	answer.Model = cmp.Or(answer.AnsweredBy, answer.Model)
	return answer
}

func requestOf(sample mcpclient.Sample) agent.Request {
	request := agent.Request{MaxTokens: sample.MaxTokens}
	for _, message := range sample.Messages {
		request.Messages = append(request.Messages, agent.Message{Role: message.Role, Content: message.Text})
	}
	return request
}
