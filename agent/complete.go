package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"docagent/agent/cite"
	"docagent/internal/remedy"
)

// ErrNoRoom means that the tools and the question alone overflow a request.
var ErrNoRoom = errors.New("too much for one request")

// maxShrinks is how often one request is made smaller before we give up on the server.
const maxShrinks = 4

// complete gets one whole reply to the history, within the budget. A reply that
// comes with an error is good only for the calls that a hosted loop made.
func (r *run) complete(ctx context.Context, tools []Definition) (Reply, error) {
	var refusal error
	roomier := false
	for shrinks := 0; shrinks <= maxShrinks; {
		request, err := r.request(tools, roomier)
		if err != nil && refusal == nil {
			return Reply{}, err
		} else if err != nil {
			return Reply{}, Fail(Unavailable, fmt.Errorf("%w; %w", refusal, err))
		}
		reply, err := r.send(ctx, request)
		if tooLarge, ok := errors.AsType[*TooLargeError](err); ok {
			refusal, roomier, r.previous = err, false, PromptCount{}
			shrinks++
			r.Budget.shrink(request, tooLarge)
			change := fmt.Sprintf("lowering the budget to %d tokens", r.Budget.Limit())
			if tooLarge.Output {
				change = "lowering the reply's cap"
			}
			r.emit(Event{Kind: EventCorrection, Text: fmt.Sprintf("%v; %s", err, change)})
			continue
		}
		if reply.Finish == "" {
			return Reply{}, err
		}
		r.Budget.learn(request, reply)
		r.previous = PromptCount{request.Messages, len(request.Tools), reply.Usage.PromptTokens}
		r.history.noteShown(&r.shown)
		r.recordHosted(reply.Ran)

		if reply.Complete() {
			return reply, err
		}
		if reply.Finish != FinishLength || roomier || len(reply.Ran) > 0 || !r.Budget.hasMoreRoom(request) {
			r.accept(cite.Answer{Text: reply.Content})
			return Reply{}, cutOff(request, reply)
		}
		roomier = true
		r.emit(Event{Kind: EventCorrection, Text: fmt.Sprintf("the reply was cut off at %d tokens; asking again with more room", request.MaxTokens)})
	}
	return Reply{}, Fail(Unavailable, remedy.Suggest(refusal, remedy.LowerBudget))
}

// cutOff says why a reply is not complete.
func cutOff(request Request, reply Reply) error {
	switch reply.Finish {
	case FinishLength:
		return Fail(Truncated, remedy.Suggest(fmt.Errorf("the reply was cut off at %d tokens", request.MaxTokens), remedy.RaiseReplyCap))
	case "content_filter":
		return Fail(Truncated, errors.New("the server's content filter cut the reply off; reword the question"))
	default:
		return Fail(Truncated, remedy.Suggest(fmt.Errorf("the server ended the reply with %.40q, so it may be incomplete", reply.Finish), remedy.AskAgain))
	}
}

// request shrinks the history until it fits beside the tools and the reply.
func (r *run) request(tools []Definition, roomier bool) (Request, error) {
	if len(tools) > maxTools {
		return Request{}, remedy.Suggest(fmt.Errorf("%w: %d tools are on offer and a model takes %d", ErrNoRoom, len(tools), maxTools), remedy.OfferFewerTools)
	}
	room, toolTokens := r.Budget.promptRoom(), definitionTokens(tools)
	if !r.history.fit(room - toolTokens) {
		if toolTokens > room/2 {
			return Request{}, remedy.Suggest(fmt.Errorf("%w: the %d tools take about %d tokens of a budget of %d", ErrNoRoom, len(tools), toolTokens, r.Budget.Limit()), remedy.ChooseTools)
		}
		return Request{}, remedy.Suggest(fmt.Errorf("%w: the question does not fit a budget of %d tokens", ErrNoRoom, r.Budget.Limit()), remedy.ShortenQuestion)
	}
	request := Request{Messages: r.history.messages(), Tools: tools, WantsJSON: r.Schema != nil, Previous: r.previous}
	if len(tools) == 0 {
		request.Withdrawn = r.tools.definitions
	}
	request.MaxTokens = r.Budget.replyCap(request, roomier)
	return request, nil
}

// send makes one model call and accounts for it.
func (r *run) send(ctx context.Context, request Request) (Reply, error) {
	r.outcome.Iterations++
	r.emit(Event{Kind: EventRequest, Size: &RequestSize{
		Messages: len(request.Messages), Tools: len(request.Tools),
		EstimatedTokens: request.Tokens(), MaxTokens: request.MaxTokens, Budget: r.Budget.Limit(),
	}})
	start := time.Now()
	reply, err := r.Model.Complete(ctx, request, r.emit)
	slip, slipped := errors.AsType[*SlipError](err)
	_, refused := errors.AsType[*TooLargeError](err)
	switch {
	case reply.Finish != "":
		r.outcome.Usage.Add(reply.Usage)
		r.emit(Event{Kind: EventReply, Reply: &reply, DurationMS: time.Since(start).Milliseconds()})
	case slipped:
		r.emit(Event{Kind: EventReply, Failed: true, Text: slip.Reason, Reply: &Reply{Content: slip.Generation}})
	case refused:
		r.outcome.Iterations-- // the model never saw it
	}
	return reply, err
}
