package llm

import (
	"fmt"
	"math/bits"
	"slices"
	"sync/atomic"
	"unicode"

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

// check returns nil, unless read, the server's count, is too low for the whole
// prompt or is exactly the size of a context.
func (w *promptWatch) check(request agent.Request, read int) *agent.TooLargeError {
	if read < smallestRead {
		return nil
	}
	least := fewestInMessages(request.Messages)
	window := 1 << bits.Len(uint(read-1))
	switch mayCut := !w.refusesLong.Load(); {
	case mayCut && int64(read) >= w.largest.Load() && w.fillsContext(read, request.Tokens()):
		window = read
	case read < least, mayCut && read < least+knownExtra(request):
	default:
		w.largest.Store(max(w.largest.Load(), int64(read)))
		return nil
	}
	dropped := &agent.TooLargeError{Limit: window, Reason: fmt.Sprintf("the server read only %d tokens of the prompt", read)}
	if request.Tokens() <= read { // the server counts more tokens than we estimate, and half as many again is a safe guess
		dropped.Requested = read*3/2 + request.MaxTokens
	}
	return dropped
}

// fillsContext reports whether a count is more likely a context's size than a
// prompt's. An honest count can be round by chance, so more must speak against it.
func (w *promptWatch) fillsContext(read, estimate int) bool {
	const smallestUsualContext = 2048
	powerOfTwo, farBelowEstimate := read&(read-1) == 0, estimate > read*13/10
	switch {
	case read < smallestUsualContext:
		return powerOfTwo && farBelowEstimate
	case w.ollama.Load():
		return powerOfTwo || read%500 == 0 && farBelowEstimate
	default:
		return powerOfTwo && estimate > read
	}
}

// knownExtra is how many tokens above the lower bound the server is known to
// count for this prompt, since it counted them for the previous one.
func knownExtra(request agent.Request) int {
	previous := request.Previous
	if previous.Tokens == 0 || previous.Tools != len(request.Tools) {
		return 0
	}
	before := fewestInMessages(previous.Messages)
	kept := fewestInMessages(slices.DeleteFunc(slices.Clone(previous.Messages), func(old agent.Message) bool {
		return !slices.ContainsFunc(request.Messages, func(m agent.Message) bool { return m.Role == old.Role && m.Content == old.Content })
	}))
	if kept == before {
		return previous.Tokens - before
	}
	// The history was cut, and we cannot know which part held the extra tokens.
	return (previous.Tokens - before) * kept / before * 3 / 4
}

func fewestInMessages(messages []agent.Message) (tokens int) {
	for _, message := range messages {
		tokens += fewestTokens(message.Content)
	}
	return tokens
}

// fewestTokens is a count that no tokenizer gets below. They all split text
// into words, numbers and runs of marks before they look anything up.
func fewestTokens(text string) int {
	const space, letter, digit, mark, ideograph = 0, 1, 2, 3, 4
	halves, previous := 0, space
	for _, r := range text {
		kind := mark
		switch {
		case unicode.IsSpace(r):
			kind = space
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			kind = ideograph
		case unicode.IsLetter(r) || unicode.IsMark(r):
			kind = letter
		case unicode.IsDigit(r):
			kind = digit
		}
		switch {
		case kind == ideograph: // two may share a token
			halves++
		case kind != space && kind != previous && (kind != letter || previous != mark): // a mark may join the word after it
			halves += 2
		}
		previous = kind
	}
	return min(halves/2, len(text)*22/100)
}
