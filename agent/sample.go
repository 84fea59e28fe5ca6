package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// Sample answers a server's request to the model, with no tools and none of
// our conversation, inside the budget.
func Sample(ctx context.Context, model Model, budget *Budget, server string, request Request, emit func(Event)) (string, error) {
	if tokens := request.Tokens(); tokens > budget.promptRoom() {
		return "", fmt.Errorf("the sampling request holds about %d tokens, too many for a budget of %d; raise --budget", tokens, budget.Limit())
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
	switch text := withoutThinking(reply).Content; {
	case err != nil:
		return "", err
	case reply.Finish == FinishLength:
		return "", Fail(Truncated, fmt.Errorf("the sampled reply was cut off at %d tokens; try --reasoning-effort low, or a larger --budget", request.MaxTokens))
	case text == "":
		return "", Fail(Empty, errors.New("the sampled reply was empty; try again"))
	default:
		return text, nil
	}
}
