package extract

import "strings"

// A markdownOutline marks the headings among Markdown lines as they stream by.
// A parser would need the whole file in memory, for this one fact.
type markdownOutline struct {
	yield func(Line) bool
	// closer ends the code block or front matter that the lines are in.
	closer string
	// held is the first line of a paragraph, which an underline would make a heading.
	held        Line
	inParagraph bool
}

func (m *markdownOutline) add(line Line) bool {
	if line.Offset > 0 {
		return m.flush() && m.yield(line)
	}
	text := strings.TrimLeft(line.Text, " \t")
	isCode := len(line.Text)-len(text) > 3 || strings.HasPrefix(line.Text, "\t")
	text = strings.TrimRight(text, " \t")
	wasInParagraph := m.inParagraph
	m.inParagraph = false

	switch {
	case m.closer != "":
		if strings.HasPrefix(text, m.closer) && isRunOf(text, m.closer[0]) {
			m.closer = ""
		}
	case text == "":
	case line.Number == 1 && (text == "---" || text == "+++"):
		m.closer = text
	case fence(text) != "":
		m.closer = fence(text)
	case isCode:
		m.inParagraph = wasInParagraph
	case hashLevel(text) > 0:
		line.Kind, line.Level, line.Title = Heading, hashLevel(text), strings.TrimLeft(text, "# \t")
	case m.held.Number > 0 && isRunOf(text, '='):
		m.held.Kind, m.held.Level, m.held.Title = Heading, 1, m.held.Text
	case m.held.Number > 0 && isRunOf(text, '-') && len(text) > 1:
		m.held.Kind, m.held.Level, m.held.Title = Heading, 2, m.held.Text
	default:
		m.inParagraph = true
		if !wasInParagraph && !strings.ContainsAny(text[:1], "-*+>|<") {
			m.held = line
			return true
		}
	}
	return m.flush() && m.yield(line)
}

func (m *markdownOutline) flush() bool {
	held := m.held
	m.held = Line{}
	return held.Number == 0 || m.yield(held)
}

// fence returns the marks with which text opens a code block, if it does.
func fence(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if strings.Contains(info, "`") {
		return ""
	}
	return text[:len(text)-len(info)]
}

func hashLevel(text string) int {
	title := strings.TrimLeft(text, "#")
	level := len(text) - len(title)
	if level > 6 || title == "" || title[0] != ' ' && title[0] != '\t' {
		return 0
	}
	return level
}

func isRunOf(text string, mark byte) bool {
	return text[0] == mark && strings.Count(text, text[:1]) == len(text)
}
