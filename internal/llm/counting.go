package llm

import (
	"context"
	"strings"
	"time"
	"unicode"

	"docagent/agent"
)

// A counting is the way in which a server counts the tokens of a prompt.
// On a table of figures, one way gives four times as many as another.
type counting string

const (
	// byBytes is a proxy with no tokenizer, which calls four bytes a token.
	byBytes counting = "bytes"
	// byGroups takes up to three digits at a time, as gpt-oss and Llama do.
	byGroups counting = "groups"
	// byDigits takes them one by one, as Qwen and Gemma do.
	byDigits counting = "digits"
)

// counting finds out how the server counts, by one small request an hour.
func (c *Client) counting(ctx context.Context) counting {
	c.measuring.Lock()
	defer c.measuring.Unlock()
	if known := c.ledger.read().Counting; known.known() {
		return known.Value
	}
	const repeats = 200
	sample := agent.Request{MaxTokens: 16, Messages: []agent.Message{
		{Role: agent.RoleSystem, Content: "Reply OK."}, // or the model's own would be counted too
		{Role: agent.RoleUser, Content: strings.Repeat("123,", repeats)},
	}}
	reply, err := c.send(ctx, sample, func(agent.Event) {})
	way := byBytes
	switch read := reply.Usage.PromptTokens; {
	case err != nil:
		return byGroups
	case read >= byDigits.fewestInMessages(sample.Messages):
		way = byDigits
	case read >= byGroups.fewestInMessages(sample.Messages):
		way = byGroups
	}
	c.ledger.update(func(r *record, now time.Time) { r.Counting = fact[counting]{way, now.Add(ceilingLife)} })
	return way
}

func (c counting) fewestInMessages(messages []agent.Message) (tokens int) {
	for _, message := range messages {
		tokens += c.fewest(message.Content)
	}
	return tokens
}

// fewest is a count that no server of this kind gets below. All tokenizers split text
// into words, digits and runs of marks before they look anything up.
func (c counting) fewest(text string) int {
	if c == byBytes {
		return len(text) * 22 / 100
	}
	const space, letter, digit, mark, ideograph = 0, 1, 2, 3, 4
	halves, previous, digits := 0, space, 0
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
		digits++
		if kind != previous {
			digits = 0
		}
		switch {
		case kind == ideograph: // two may share a token
			halves++
		case kind == digit && (digits%3 == 0 || c == byDigits):
			halves += 2
		case kind != space && kind != previous && (kind != letter || previous != mark): // a mark may join the word after it
			halves += 2
		}
		previous = kind
	}
	return halves / 2
}
