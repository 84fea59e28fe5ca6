package agent

import (
	"fmt"
	"math/bits"
)

// smallestRead is the least that a server reads of a prompt that it cuts: the
// system prompt and the tools. A lower count is a server that does not count.
const smallestRead = 400

// checkRead notices a server that dropped part of the prompt without a word,
// as Ollama does. The only sign is a low count of prompt tokens.
func (h *history) checkRead(request Request, reply Reply) error {
	read, fewest := reply.Usage.PromptTokens, 0
	if reply.WholePrompt || read < smallestRead {
		return nil
	}
	for _, message := range request.Messages {
		fewest += fewestTokens(message.Content)
	}
	expected := fewest
	if len(request.Tools) == h.lastRead.tools { // the last prompt, and more
		expected += h.lastRead.surplus
	}
	window := 1 << bits.Len(uint(read-1)) // contexts come in powers of two
	if filled := read == window && request.Tokens() >= read*9/10; filled || read < expected {
		h.lastRead = promptRead{}
		return &TooLargeError{Limit: window, Reason: fmt.Sprintf("the server read only %d of about %d tokens", read, request.Tokens())}
	}
	h.lastRead = promptRead{tools: len(request.Tools), surplus: read - fewest}
	return nil
}

// promptRead remembers by how much the server's last count exceeded [fewestTokens].
// It holds for as long as the history only grows.
type promptRead struct{ tools, surplus int }
