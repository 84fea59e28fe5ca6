package agent

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// cutNoticeTokens is kept free for each result, to fence it and to say that it was cut.
	cutNoticeTokens = 40
	// leastUsefulTokens is the smallest piece of a result that is worth sending.
	leastUsefulTokens = 30

	removedNotice = "(Removed to make room. Ask for it again if you need it.)"
)

func (r Result) empty() bool { return len(r.Passages) == 0 && r.Text == "" }

// cut returns the start of r that fits in so many tokens, with a notice of
// how to get the rest.
func (r Result) cut(tokens int) Result {
	for i, passage := range r.Passages {
		if size := passageTokens(passage); size <= tokens {
			tokens -= size
			continue
		}
		kept := slices.Clone(r.Passages[:i])
		start, rest := split(passage, tokens-Tokens(passage.Path))
		if start.Text != "" {
			kept = append(kept, start)
		}
		if len(kept) == 0 {
			return Result{Text: removedNotice}
		}
		return Result{Passages: kept, Text: howToRead(rest)}
	}
	if Tokens(r.Text) <= max(tokens, cutNoticeTokens/2) {
		return r
	}
	if len(r.Passages) == 0 && tokens < leastUsefulTokens {
		return Result{Text: removedNotice}
	}
	text := prefixWithin(r.Text, tokens)
	if end := strings.LastIndexByte(text, '\n'); end > len(text)/2 {
		text = text[:end]
	}
	r.Text = fmt.Sprintf("%s\n(Cut to fit: %d more bytes. Narrow the arguments to see them.)", text, len(r.Text)-len(text))
	return r
}

func passageTokens(p Passage) int {
	const longNumber = 100
	return Tokens(p.Render(longNumber)) + 1
}

// split divides a passage that is larger than tokens into the start that fits,
// which may be empty, and the rest.
func split(p Passage, tokens int) (start, rest Passage) {
	start, rest = p, p
	start.Text = ""
	if tokens -= passageTokens(start); tokens < leastUsefulTokens {
		return start, rest
	}
	const lineNumberTokens = 5
	end := 0
	for line := range strings.Lines(p.Text) {
		size := Tokens(line) + lineNumberTokens
		if strings.TrimSpace(line) == "" {
			size = 0
		}
		if size > tokens {
			break
		}
		tokens, end = tokens-size, end+len(line)
		rest.StartLine, rest.Offset = rest.StartLine+1, 0
	}
	start.Text, start.EndLine = strings.TrimSuffix(p.Text[:end], "\n"), rest.StartLine-1
	if tokens >= 4*leastUsefulTokens || end == 0 { // a long line is next: show its start
		line, _, _ := strings.Cut(p.Text[end:], "\n")
		if piece := prefixWithin(line, tokens-lineNumberTokens); piece != "" {
			start.Text, start.EndLine = p.Text[:end]+piece, rest.StartLine
			rest.Offset += len(piece)
		}
	}
	return start, rest
}

func howToRead(p Passage) string {
	if p.Offset > 0 {
		return fmt.Sprintf("(Cut to fit. For more, read %s with start_line %d, offset %d.)", p.Path, p.StartLine, p.Offset)
	}
	return fmt.Sprintf("(Cut to fit. For more, read %s with start_line %d.)", p.Path, p.StartLine)
}
