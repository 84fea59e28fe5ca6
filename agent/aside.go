package agent

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"docagent/internal/remedy"
)

// completeAside makes one request outside the conversation, with no tools.
func (r *run) completeAside(ctx context.Context, system, user string) (Reply, error) {
	request := Request{Messages: []Message{{Role: RoleSystem, Content: strings.TrimSpace(system)}, {Role: RoleUser, Content: user}}}
	request.MaxTokens = r.Budget.replyCap(request, false)
	reply, err := r.Model.Complete(ctx, request, r.emitAside)
	if refusal, ok := errors.AsType[*TooLargeError](err); ok {
		r.Budget.shrink(request, refusal)
	}
	if err != nil {
		return reply, err
	}
	switch r.Budget.learn(request, reply); {
	case !reply.Complete():
		return reply, cutOff(request, reply)
	case reply.Content == "":
		return reply, Fail(Empty, remedy.Suggest(errors.New("the reply was empty"), remedy.AskAgain))
	default:
		return reply, nil
	}
}

// emitAside passes on the events of such a request, but for its text, which is not the answer.
func (r *run) emitAside(event Event) {
	if event.Kind != EventDelta {
		r.emit(event)
	}
}

// report accounts for such a request, and says what it was for.
func (r *run) report(reply Reply, err error, text string) {
	r.emit(Event{Kind: EventPart, Text: text, Reply: &reply, Failed: err != nil})
}

// atOnce is how many requests to have under way: as many as a minute's tokens allow, if that is known.
func (r *run) atOnce() int {
	const most = 16
	if perMinute, known := r.Budget.rate(); known && r.Jobs == 0 {
		return min(max(perMinute/r.Budget.Limit(), 2), most)
	}
	return cmp.Or(r.Jobs, 4)
}
