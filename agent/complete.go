package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrNoRoom means that the tools and the question alone overflow a request.
var ErrNoRoom = errors.New("too much for one request")

// maxShrinks is how often one request is made smaller before we give up on the server.
const maxShrinks = 4

// complete gets one whole reply to the history, within the budget.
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
			refusal, roomier = err, false
			shrinks++
			r.Budget.shrink(request, tooLarge)
			remedy := fmt.Sprintf("lowering the budget to %d tokens", r.Budget.Limit())
			if tooLarge.Output {
				remedy = "lowering the reply's cap"
			}
			r.emit(Event{Kind: EventCorrection, Text: fmt.Sprintf("%v; %s", err, remedy)})
			continue
		}
		if err != nil {
			return Reply{}, err
		}
		r.Budget.learn(request, reply)
		r.sources.markShown(&r.history)
		r.recordHosted(reply.Ran)

		switch {
		case reply.Finish == FinishLength && !roomier && len(reply.Ran) == 0 && r.Budget.hasMoreRoom(request):
			roomier = true
			r.emit(Event{Kind: EventCorrection, Text: fmt.Sprintf("the reply was cut off at %d tokens; asking again with more room", request.MaxTokens)})
		case reply.Finish == FinishLength:
			r.outcome.Answer, r.outcome.Citations = reply.Content, nil
			return Reply{}, Fail(Truncated, fmt.Errorf("the reply was cut off at %d tokens; ask for less, or raise --max-tokens or --budget", request.MaxTokens))
		case reply.Finish == "content_filter":
			return Reply{}, Fail(Truncated, errors.New("the server's content filter cut the reply off; reword the question"))
		case len(reply.Calls) == 0 && r.isWrittenCall(reply.Content):
			return Reply{}, &SlipError{Reason: "it was a tool call written as text, which runs nothing"}
		default:
			return reply, nil
		}
	}
	return Reply{}, Fail(Unavailable, fmt.Errorf("%w; set a lower --budget", refusal))
}

// request shrinks the history until it fits beside the tools and the reply.
func (r *run) request(tools []Definition, roomier bool) (Request, error) {
	if len(tools) > maxTools {
		return Request{}, fmt.Errorf("%w: %d tools are on offer and a model takes %d; choose some with --tools A,B", ErrNoRoom, len(tools), maxTools)
	}
	room, toolTokens := r.Budget.promptRoom(), definitionTokens(tools)
	if !r.history.fit(room - toolTokens) {
		if toolTokens > room/2 {
			return Request{}, fmt.Errorf("%w: the %d tools take about %d tokens of a budget of %d; choose some with --tools A,B, or raise --budget", ErrNoRoom, len(tools), toolTokens, r.Budget.Limit())
		}
		return Request{}, fmt.Errorf("%w: the question does not fit a budget of %d tokens; shorten it, pipe long text in as context, or raise --budget", ErrNoRoom, r.Budget.Limit())
	}
	request := Request{Messages: r.history.messages(), Tools: tools}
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
	if slip, ok := errors.AsType[*SlipError](err); ok {
		r.emit(Event{Kind: EventReply, Failed: true, Text: slip.Reason, Reply: &Reply{Content: slip.Generation}})
	}
	if _, refused := errors.AsType[*TooLargeError](err); refused {
		r.outcome.Iterations-- // the model never saw it
	}
	if err != nil {
		return Reply{}, err
	}
	r.outcome.Usage.Add(reply.Usage)
	raw := reply
	r.emit(Event{Kind: EventReply, Reply: &raw, DurationMS: time.Since(start).Milliseconds()})
	if !r.Hosted { // whose count is the sum of its steps
		err = r.history.checkRead(request, reply, r.Budget.largestPrompt())
	}
	return withoutThinking(reply), err
}

// withoutThinking moves a leading <think> block, as Qwen writes it, to Reasoning.
func withoutThinking(reply Reply) Reply {
	if rest, ok := strings.CutPrefix(strings.TrimSpace(reply.Content), "<think>"); ok {
		reply.Reasoning, reply.Content, _ = strings.Cut(rest, "</think>")
	}
	reply.Content = strings.TrimSpace(reply.Content)
	return reply
}
