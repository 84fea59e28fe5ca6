package llm

import (
	"cmp"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"docagent/agent"
)

// smallestRead is the least that a server reads of a prompt that it cuts: the
// system prompt and the tools. A lower count is a server that does not count.
const smallestRead = 400

// A promptWatch notices a server that drops part of a long prompt without a
// word, as Ollama does. The only sign is the count of prompt tokens in its reply.
type promptWatch struct {
	// refusesLong is set for a server that is known to refuse a long prompt instead.
	refusesLong atomic.Bool
	ollama      atomic.Bool
	// largest is the longest prompt that the server has read whole.
	largest atomic.Int64
}

// check returns nil if read, the server's count, shows that it has read the whole prompt.
// It calls measure only if the verdict depends on how the server counts.
func (w *promptWatch) check(request agent.Request, read int, measure func() counting) *agent.TooLargeError {
	if read < smallestRead {
		return nil
	}
	fewest := w.fewest(request, read, measure)
	if read >= fewest && !w.isFullContext(request, read) {
		w.largest.Store(max(w.largest.Load(), int64(read)))
		return nil
	}
	dropped := &agent.TooLargeError{
		Limit:  cmp.Or(contextThatLeaves(read), 1<<bits.Len(uint(read-1))),
		Reason: fmt.Sprintf("the server read only %d tokens of the prompt", read),
	}
	// The server may count more tokens than we estimate.
	if request.Tokens() <= read { // half as many again is a safe guess
		dropped.Requested = dropped.Limit*3/2 + request.MaxTokens
	} else if request.Tokens() < fewest {
		dropped.Requested = fewest + request.MaxTokens
	}
	return dropped
}

// fewest returns a count that the whole prompt must reach.
func (w *promptWatch) fewest(request agent.Request, read int, measure func() counting) int {
	floor := min(byBytes.fewestInMessages(request.Messages), byGroups.fewestInMessages(request.Messages))
	if w.refusesLong.Load() {
		return floor
	}
	by := func(way counting) int {
		if way == byBytes {
			return floor
		}
		fewest := way.fewestInMessages(request.Messages) + knownExtra(request, way)
		if w.ollama.Load() {
			return max(fewest, lowEstimate(request.Messages))
		}
		return fewest
	}
	if read >= max(by(byGroups), by(byDigits)) {
		return floor
	}
	return by(measure())
}

// lowEstimate is closer than [counting.fewest] on text of long words. It leaves out what
// our estimate can overrate by much: other scripts than Latin, and padding.
func lowEstimate(messages []agent.Message) int {
	var plain []byte
	for _, message := range messages {
		for _, c := range []byte(message.Content) {
			if c < utf8.RuneSelf && (len(plain) == 0 || c != plain[len(plain)-1]) {
				plain = append(plain, c)
			}
		}
	}
	return agent.Tokens(string(plain)) * 6 / 10
}

// isFullContext catches a cut that leaves too much for the count to be provably low: Ollama
// before 0.30.11 drops only what is over, which may be one token in a hundred. The only sign
// is a round count. An honest one can be round by chance, so more must speak against it.
func (w *promptWatch) isFullContext(request agent.Request, read int) bool {
	context := contextThatLeaves(read)
	if context == 0 || w.refusesLong.Load() || int64(context) < w.largest.Load() {
		return false
	}
	// A tokenizer that takes digits one by one, or knows little of a language, counts up to thrice our estimate.
	const smallestUsualContext = 2048
	if w.ollama.Load() && context >= smallestUsualContext {
		return 3*request.Tokens() > context
	}
	return request.Tokens() > max(context, smallestUsualContext-1)
}

// contextThatLeaves returns the usual context whose cut leaves so many tokens, or 0. Ollama keeps
// a full context or, from version 0.30.11, four tokens and half of the room that is left.
func contextThatLeaves(read int) int {
	switch doubled := 2*read - 4; {
	case read&(read-1) == 0, read%1024 == 0, read%1000 == 0:
		return read
	case doubled&(doubled-1) == 0:
		return doubled
	default:
		return 0
	}
}

// knownExtra is how many tokens above the lower bound the server is known to
// count for this prompt, since it counted them for the previous one.
func knownExtra(request agent.Request, way counting) int {
	previous := request.Previous
	if previous.Tokens == 0 || previous.Tools != len(request.Tools) {
		return 0
	}
	before := way.fewestInMessages(previous.Messages)
	kept := slices.DeleteFunc(slices.Clone(previous.Messages), func(old agent.Message) bool {
		return !slices.ContainsFunc(request.Messages, func(m agent.Message) bool { return reflect.DeepEqual(m, old) })
	})
	if len(kept) == len(previous.Messages) {
		return previous.Tokens - before
	}
	// The history was cut, and we cannot know which part held the extra tokens.
	return (previous.Tokens - before) * way.fewestInMessages(kept) / max(before, 1) * 3 / 4
}
