package llm

import (
	"encoding/json"
	"reflect"
	"slices"
	"unicode"
	"unicode/utf8"

	"docagent/agent"
)

// This file has bounds on the tokens that a server can count in a prompt.

// How many digits a tokenizer takes at a time. On a table of figures, one kind counts twice as many tokens as the other.
const (
	groupedDigits = 3 // gpt-oss and Llama
	singleDigits  = 1 // Qwen and Gemma
)

func fewestInMessages(messages []agent.Message, digitsAtOnce int) (tokens int) {
	for _, message := range messages {
		tokens += fewestTokens(message.Content, digitsAtOnce)
	}
	return tokens
}

// fewestTokens is a count that no tokenizer gets below. They all split text into
// words, groups of digits and runs of marks before they look anything up.
func fewestTokens(text string, digitsAtOnce int) int {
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
		case kind == digit && digits%digitsAtOnce == 0:
			halves += 2
		case kind != space && kind != previous && (kind != letter || previous != mark): // a mark may join the word after it
			halves += 2
		}
		previous = kind
	}
	return halves / 2
}

// lowEstimate is closer than [fewestTokens] on text of long words. It leaves out what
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

// knownExtra is how many tokens above the lower bound the server is known to
// count for this prompt, since it counted them for the previous one.
func knownExtra(request agent.Request) int {
	previous := request.Previous
	if previous.Tokens == 0 || previous.Tools != len(request.Tools) {
		return 0
	}
	before := fewestInMessages(previous.Messages, groupedDigits)
	kept := slices.DeleteFunc(slices.Clone(previous.Messages), func(old agent.Message) bool {
		return !slices.ContainsFunc(request.Messages, func(m agent.Message) bool { return reflect.DeepEqual(m, old) })
	})
	if len(kept) == len(previous.Messages) {
		return previous.Tokens - before
	}
	// The history was cut, and we cannot know which part held the extra tokens.
	return (previous.Tokens - before) * fewestInMessages(kept, groupedDigits) / max(before, 1) * 3 / 4
}

// countsByBytes returns the range of counts from a proxy that has no tokenizer, and calls four bytes a token.
func countsByBytes(request agent.Request) (fewest, most int) {
	size := 0
	for _, message := range request.Messages {
		size += len(message.Content)
	}
	messages, _ := json.Marshal(request.Messages) // they were sent, so they encode
	tools, _ := json.Marshal(request.Tools)
	return size * 22 / 100, (len(messages) + len(tools)) * 28 / 100
}
