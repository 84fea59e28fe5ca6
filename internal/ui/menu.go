package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"github.com/charmbracelet/x/ansi"
)

// A Choice is one line of a menu.
type Choice struct{ Name, Detail string }

// A Menu is a list that filters as the person types. It keeps its place from
// one Choose to the next, and its filter too if the context ended the last
// one: that is how a caller swaps in a list that has changed.
type Menu struct {
	Title string

	choices []Choice
	filter  string
	matches []int // into choices
	cursor  int   // into matches
	top     int   // the first match on show
}

const maxMenuRows = 14

// Choose returns the index of the person's choice, or [ErrBack] after Esc.
func (m *Menu) Choose(ctx context.Context, choices []Choice) (int, error) {
	hovered := m.hovered()
	m.choices = choices
	m.setFilter(m.filter)
	m.cursor = max(slices.IndexFunc(m.matches, func(i int) bool { return choices[i].Name == hovered }), 0)

	if err := (question{widget: m}).ask(ctx); err != nil {
		return 0, err
	}
	chosen := m.matches[m.cursor]
	m.setFilter("")
	m.cursor = chosen
	return chosen, nil
}

func (m *Menu) hovered() string {
	if len(m.matches) == 0 {
		return ""
	}
	return m.choices[m.matches[m.cursor]].Name
}

// setFilter keeps the choices that hold every word of filter, best first.
func (m *Menu) setFilter(filter string) {
	m.filter, m.cursor = filter, 0
	filter = strings.ToLower(strings.TrimSpace(filter))
	holdsAll := func(text string) bool {
		return !slices.ContainsFunc(strings.Fields(filter), func(word string) bool { return !strings.Contains(text, word) })
	}
	var exact, byName, byDetail []int
	for i, choice := range m.choices {
		switch name := strings.ToLower(choice.Name); {
		case filter != "" && name == filter:
			exact = append(exact, i)
		case holdsAll(name):
			byName = append(byName, i)
		case holdsAll(name + " " + strings.ToLower(choice.Detail)):
			byDetail = append(byDetail, i)
		}
	}
	m.matches = slices.Concat(exact, byName, byDetail)
}

func (m *Menu) update(msg tea.Msg) (done bool, err error) {
	pressed, _ := msg.(tea.KeyPressMsg)
	if paste, ok := msg.(tea.PasteMsg); ok {
		pressed.Text = OneLine(paste.Content, 200)
	}
	if pressed.Text != "" {
		m.setFilter(m.filter + pressed.Text)
		return false, nil
	}
	count := max(len(m.matches), 1)
	switch pressed.String() {
	case "enter":
		return len(m.matches) > 0, nil
	case "esc", "ctrl+d":
		if m.filter == "" {
			return false, ErrBack
		}
		m.setFilter("")
	case "ctrl+u", "ctrl+w":
		m.setFilter("")
	case "backspace", "ctrl+h":
		if typed := []rune(m.filter); len(typed) > 0 {
			m.setFilter(string(typed[:len(typed)-1]))
		}
	case "up", "ctrl+p", "shift+tab":
		m.cursor = (m.cursor + count - 1) % count
	case "down", "ctrl+n", "tab":
		m.cursor = (m.cursor + 1) % count
	case "pgup":
		m.cursor = max(m.cursor-maxMenuRows, 0)
	case "pgdown":
		m.cursor = min(m.cursor+maxMenuRows, count-1)
	case "home":
		m.cursor = 0
	case "end":
		m.cursor = count - 1
	}
	return false, nil
}

// view hands huh only the choices on show, as it styles all that it is given.
func (m *Menu) view(width, height int) frame {
	room := max(min(maxMenuRows, height-2), 1)
	m.top = max(min(m.top, m.cursor, len(m.matches)-room), m.cursor-room+1, 0)
	shown := m.matches[m.top:min(m.top+room, len(m.matches))]

	title := bold(OneLine(m.Title, width/2)) + " "
	list := "  nothing here"
	if len(shown) > 0 {
		field := huh.NewSelect[int]().Value(new(m.matches[m.cursor])).Options(m.options(shown, width-4)...).
			WithTheme(theme()).WithWidth(width)
		field.Focus()
		list = field.View()
	}
	help := faint(fmt.Sprintf("%d of %d · type to filter · ↑↓ move · enter choose · esc back", len(m.matches), len(m.choices)))
	return frame{
		rows:   rowsOf(title+m.filter+"\n"+list+"\n"+help, width),
		cursor: &tea.Position{X: min(ansi.StringWidth(title+m.filter), width)},
	}
}

// options lays choices out in two columns.
func (m *Menu) options(shown []int, width int) []huh.Option[int] {
	column := 0
	for _, i := range shown {
		column = max(column, min(ansi.StringWidth(m.choices[i].Name), width*2/3))
	}
	var options []huh.Option[int]
	for _, i := range shown {
		line := pad(OneLine(m.choices[i].Name, width), column)
		if room := width - ansi.StringWidth(line) - 2; room > 1 && m.choices[i].Detail != "" {
			line += "  " + faint(OneLine(m.choices[i].Detail, room))
		}
		options = append(options, huh.NewOption(line, i))
	}
	return options
}

func (m *Menu) record(error) string { return "" }
