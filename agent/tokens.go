package agent

import "unicode/utf8"

// Each server has its own tokenizer, so tokens are estimated: about a tenth above o200k's count,
// and corrected by the usage that replies report.

// messageOverhead is the tokens that frame a message, a call or a tool.
const messageOverhead = 8

// Tokens estimates the size of text.
func Tokens(text string) int {
	hundredths := 0
	for _, r := range text {
		switch {
		case r == ' ', 'a' <= r && r <= 'z':
			hundredths += 21
		case 'A' <= r && r <= 'Z':
			hundredths += 35
		case r < 0x800: // digits, punctuation, and alphabets other than English
			hundredths += 55
		default:
			hundredths += 92
		}
	}
	return max(hundredths, 26*len(text))/100 + 1
}

// Tokens estimates the size of the request, without its reply.
func (r Request) Tokens() int {
	tokens := definitionTokens(r.Tools)
	for _, message := range r.Messages {
		tokens += message.tokens()
	}
	return tokens
}

func (m Message) tokens() int {
	tokens := messageOverhead + Tokens(m.Content) + Tokens(m.CallID)
	if m.Thought.Text != "" {
		tokens += messageOverhead + Tokens(m.Thought.Text)
	}
	for _, call := range m.Calls {
		tokens += 2*messageOverhead + Tokens(call.ID) + Tokens(call.Name) + Tokens(call.Arguments)
	}
	return tokens
}

func definitionTokens(tools []Definition) int {
	tokens := 0
	for _, tool := range tools {
		// A schema is mostly punctuation, which runs together into few tokens.
		tokens += 2*messageOverhead + Tokens(tool.Name) + Tokens(tool.Description) + len(tool.Schema)/4
	}
	return tokens
}

// prefixWithin returns the longest start of text that fits in so many tokens.
func prefixWithin(text string, tokens int) string {
	text = text[:min(len(text), 4*max(tokens, 0)+3)]
	for size := Tokens(text); size > tokens && text != ""; size = Tokens(text) {
		text = text[:min(len(text)*max(tokens, 0)/size, len(text)-1)]
	}
	for range utf8.UTFMax - 1 { // drop half a character
		if r, size := utf8.DecodeLastRuneInString(text); r == utf8.RuneError && size == 1 {
			text = text[:len(text)-1]
		}
	}
	return text
}
