package display

import (
	"strings"

	"docagent/internal/lang"
)

// ShownText is Text as a model reads it, line for line.
func (e Excerpt) ShownText() string { return e.shown(e.Text) }

func (e Excerpt) shown(text string) string {
	if !e.Plain {
		return text
	}
	return Plain(text)
}

// Plain takes link targets, anchors and escapes out of Markdown. It keeps every
// line, and leaves code as it is.
func Plain(markdown string) string {
	if !strings.ContainsAny(markdown, `\[<`) {
		return markdown
	}
	var out strings.Builder
	out.Grow(len(markdown))
	var listing lang.Listing
	for line := range strings.Lines(markdown) {
		text := strings.TrimLeft(line, " \t")
		isIndented := strings.HasPrefix(line, "    ") || line[0] == '\t'
		if listing.Next(line) || isIndented && !strings.HasPrefix(text, "+ ") && !strings.HasPrefix(text, "- ") {
			out.WriteString(line)
		} else {
			writePlain(&out, line)
		}
	}
	return out.String()
}

func writePlain(out *strings.Builder, line string) {
	// An escaped bar stays, or it would read as the end of a cell.
	const escaped = `.()-_*#+![]{}<>`
	for {
		i := strings.IndexAny(line, "\\`[<")
		if i < 0 {
			out.WriteString(line)
			return
		}
		out.WriteString(line[:i])
		line = line[i:]
		kept, skipped := 1, 0
		switch line[0] {
		case '\\':
			if len(line) > 1 && strings.IndexByte(escaped, line[1]) >= 0 {
				line = line[1:]
			} else {
				kept = min(2, len(line))
			}
		case '`':
			ticks := line[:len(line)-len(strings.TrimLeft(line, "`"))]
			kept = len(line)
			if strings.Contains(line[len(ticks):], ticks) {
				kept = 2*len(ticks) + strings.Index(line[len(ticks):], ticks)
			}
		case '[':
			if text, length := link(line); length > 0 {
				writePlain(out, text)
				kept, skipped = 0, length
			}
		case '<':
			if length := AnchorLength(line); length > 0 {
				kept, skipped = 0, length
			}
		}
		out.WriteString(line[:kept])
		line = line[kept+skipped:]
	}
}

// AnchorLength returns the length of the empty anchor that s starts with, or 0.
func AnchorLength(s string) int {
	if !strings.HasPrefix(s, "<a name=") && !strings.HasPrefix(s, "<a id=") {
		return 0
	}
	end := strings.IndexAny(s, ">\n")
	if end < 0 || !strings.HasPrefix(s[end:], "></a>") {
		return 0
	}
	return end + len("></a>")
}

// link returns the text and the whole length of the link that s starts with, if it does.
// A target must look like an address, since "f[i](x)" is no link.
func link(s string) (text string, length int) {
	textEnd := closing(s, '[', ']')
	if textEnd <= 1 || !strings.HasPrefix(s[textEnd+1:], "(") {
		return "", 0
	}
	target := s[textEnd+1:]
	targetEnd := closing(target, '(', ')')
	if targetEnd < 0 || !strings.ContainsAny(target[:targetEnd], "/#.") || strings.HasPrefix(target, "(mailto:") {
		return "", 0
	}
	if address, _, _ := strings.Cut(target[:targetEnd], ` "`); strings.Contains(address, " ") {
		return "", 0
	}
	return s[1:textEnd], textEnd + targetEnd + 2
}

// closing returns the place of the bracket that closes s[0], or -1.
func closing(s string, opener, closer byte) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case opener:
			depth++
		case closer:
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}
