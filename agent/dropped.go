package agent

import (
	"fmt"
	"math/bits"
	"unicode"
)

// smallestRead is the least that a server reads of a prompt that it cuts: the
// system prompt and the tools. A lower count is a server that does not count.
const smallestRead = 400

// promptRead remembers by how much the server's count of the last prompt exceeded our floor.
type promptRead struct{ tools, floor, surplus int }

// shrunk keeps the share of the surplus that a smaller history should still have.
func (p *promptRead) shrunk(removed int) {
	p.surplus = p.surplus * max(p.floor-removed, 0) / max(p.floor, 1) * 3 / 4
	p.floor = max(p.floor-removed, 0)
}

// checkRead notices a server that dropped part of the prompt without a word,
// as Ollama does. The only sign is the count of prompt tokens: it is too low
// to be true, or it is exactly the size of a context.
func (h *history) checkRead(request Request, reply Reply, largestRead int) error {
	read, floor := reply.Usage.PromptTokens, 0
	if read < smallestRead {
		return nil
	}
	for _, message := range request.Messages {
		floor += fewestTokens(message.Content)
	}
	expected := floor
	if len(request.Tools) == h.lastRead.tools {
		expected += h.lastRead.surplus
	}
	window, filled := 1<<bits.Len(uint(read-1)), !reply.WholePrompt && read >= largestRead && fillsContext(read, request.Tokens())
	if filled {
		window = read
	}
	if filled || read < expected {
		h.lastRead = promptRead{}
		dropped := &TooLargeError{Limit: window, Reason: fmt.Sprintf("the server read only %d tokens of the prompt", read)}
		if request.Tokens() <= read { // its tokens are smaller than ours, by how much it cannot say
			dropped.Requested = read*3/2 + request.MaxTokens
		}
		return dropped
	}
	if !reply.WholePrompt {
		h.lastRead = promptRead{len(request.Tools), floor, read - floor}
	}
	return nil
}

// fillsContext reports whether a count is more likely a context's size than a
// prompt's. An honest count can be round by chance, and small contexts are rare.
func fillsContext(read, estimate int) bool {
	powerOfTwo := read&(read-1) == 0
	if read < 2048 {
		return powerOfTwo && estimate > read*13/10
	}
	return powerOfTwo || read%500 == 0 && estimate > read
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
