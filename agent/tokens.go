package agent

import "unicode/utf8"

// Each server has its own tokenizer, so tokens are estimated: a little above the count of
// gpt-oss's (o200k), and corrected by the usage that replies report.

// messageOverhead is the tokens that frame a message, a call or a tool.
const messageOverhead = 8

// pictureTokens is Groq's price for a picture of any size. Most servers count fewer.
const pictureTokens = 2048

// The kinds of character. A tokenizer mostly splits text where the kind changes.
const (
	kindLower = iota
	kindUpper
	kindDigit
	kindMark
	kindSpace
	kindNewline
	kindOther // beyond ASCII
)

// Costs are in hundredths of a token. They were fitted to o200k's counts of prose
// in 30 languages, source code, tables, mathematics and encoded data.
const (
	longWordLetters = 8
	longWordCost    = 16  // more for each further letter
	rareLetterCost  = 150 // more for j, k, q, x or z inside a word, which is then seldom English
	repeatCost      = 22  // for the same mark or symbol again
	leastByteCost   = 26  // since other tokenizers know fewer words
)

// asciiCost is what a character costs, by the kind of the one before it and then its own.
var asciiCost = [kindOther + 1][kindOther]uint8{
	//           lower, upper, digit, mark, space, newline
	kindLower:   {6, 120, 195, 15, 0, 104},
	kindUpper:   {6, 20, 195, 15, 0, 104},
	kindDigit:   {24, 24, 29, 15, 0, 104},
	kindMark:    {87, 87, 195, 43, 0, 104},
	kindSpace:   {84, 84, 200, 90, 3, 104},
	kindNewline: {84, 84, 195, 15, 10, 104},
	kindOther:   {70, 70, 195, 15, 0, 104},
}

// Tokens estimates the size of text.
func Tokens(text string) int {
	cost, letters := 0, 0
	previous, previousKind := '\n', kindNewline
	for _, r := range text {
		kind := kindOf(r)
		switch {
		case kind == kindOther:
			cost += costBeyondASCII(r, previous)
		case kind == kindMark && r == previous:
			cost += repeatCost
		default:
			cost += int(asciiCost[previousKind][kind])
		}
		letters++
		if kind > kindUpper {
			letters = 0
		} else if letters >= longWordLetters {
			cost += longWordCost
		}
		const rareLetters = 1<<('j'-'a') | 1<<('k'-'a') | 1<<('q'-'a') | 1<<('x'-'a') | 1<<('z'-'a')
		if uint32(rareLetters)>>uint32(r-'a')&1 == 1 && letters > 1 && r != previous {
			cost += rareLetterCost
		}
		previous, previousKind = r, kind
	}
	return max(cost, leastByteCost*len(text))/100 + 1
}

func kindOf(r rune) int {
	switch {
	case 'a' <= r && r <= 'z':
		return kindLower
	case r == ' ', r == '\t', r == '\r':
		return kindSpace
	case r >= utf8.RuneSelf:
		return kindOther
	case 'A' <= r && r <= 'Z':
		return kindUpper
	case '0' <= r && r <= '9':
		return kindDigit
	case r == '\n':
		return kindNewline
	default:
		return kindMark
	}
}

func costBeyondASCII(r, previous rune) int {
	in := func(first, last rune) bool { return first <= r && r <= last }
	switch {
	case in(0x3000, 0x30FF), in(0x4E00, 0x9FFF), in(0xAC00, 0xD7FF), in(0xFF00, 0xFFEF), in(0x2000, 0x202F):
		return 91 // Chinese, Japanese, Korean, and typeset punctuation
	case in(0xA0, 0x24F), in(0x1E00, 0x1EFF):
		return 76 // accented Latin
	case in(0x370, 0x6FF), in(0x900, 0xE7F), in(0x1000, 0x10FF), in(0x1780, 0x17FF):
		return 47 // the other scripts that are much written
	case in(0x2500, 0x259F) && r == previous:
		return repeatCost // a drawn line
	case in(0x1F00, 0x27FF), in(0x1F300, 0x1FAFF):
		return 250 // mathematics, arrows and emoji
	default:
		return 95 * utf8.RuneLen(r) // a rare character takes nearly a token for each byte
	}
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
	if m.Picture != nil {
		tokens += pictureTokens
	}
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
