package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"docagent/internal/remedy"
)

// Sample answers a server's request to the model, with no tools and none of
// our conversation, inside the budget.
func Sample(ctx context.Context, model Model, budget *Budget, server string, request Request, emit func(Event)) (string, error) {
	if tokens := request.Tokens(); tokens > budget.promptRoom() {
		return "", remedy.Suggest(fmt.Errorf("the sampling request holds about %d tokens, too many for a budget of %d", tokens, budget.Limit()), remedy.RaiseBudget)
	}
	request.MaxTokens = min(request.MaxTokens, budget.replyCap(request, false))
	start := time.Now()
	reply, err := model.Complete(ctx, request, func(event Event) {
		if event.Kind != EventDelta { // it is not our answer
			emit(event)
		}
	})

	var asked strings.Builder
	for _, message := range request.Messages {
		asked.WriteString("\n" + message.Content)
	}
	emit(Event{Kind: EventSampling, Text: server + " asks the model:" + asked.String(), Reply: &reply, Failed: err != nil, DurationMS: time.Since(start).Milliseconds()})
	// A server may well ask for text that looks like a tool call.
	_, slipped := errors.AsType[*SlipError](err)
	switch text := reply.Content; {
	case err != nil && (!slipped || text == ""):
		return "", err
	case reply.Finish == FinishLength:
		return "", Fail(Truncated, remedy.Suggest(fmt.Errorf("the sampled reply was cut off at %d tokens", request.MaxTokens), remedy.ThinkLess))
	case !reply.Complete():
		return "", cutOff(request, reply)
	case text == "":
		return "", Fail(Empty, errors.New("the sampled reply was empty; try again"))
	default:
		return text, nil
	}
}

// SampleAlone is [Sample] as a run of its own, for a server that asks while it
// serves a person's call and not the loop's.
func (a *Agent) SampleAlone(ctx context.Context, server string, request Request, emit func(Event)) (Outcome, error) {
	r := &run{Agent: a, question: Question{Text: fmt.Sprintf("(sampling for %s)", server)}}
	return r.track(ctx, emit, func(ctx context.Context) (err error) {
		r.outcome.Answer, err = Sample(ctx, a.Model, a.Budget, server, request, r.emit)
		r.outcome.Iterations = 1
		return err
	})
}
