package ui

import (
	"sync"

	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
)

// Forms and menus use weight rather than colour, which suits every background,
// and NO_COLOR too.

func bold(text string) string  { return lipgloss.NewStyle().Bold(true).Render(text) }
func faint(text string) string { return lipgloss.NewStyle().Faint(true).Render(text) }

// theme is asked for its styles for every row of every frame.
func theme() huh.Theme {
	return huh.ThemeFunc(func(bool) *huh.Styles { return themeStyles() })
}

var themeStyles = sync.OnceValue(func() *huh.Styles {
	styles, plain := huh.ThemeBase(true), lipgloss.NewStyle()
	for _, field := range []*huh.FieldStyles{&styles.Focused, &styles.Blurred} {
		field.Title = plain.Bold(true)
		field.Description = plain.Faint(true)
		field.TextInput.Placeholder = plain.Faint(true)
		field.ErrorIndicator = plain
		field.FocusedButton = plain.Reverse(true).MarginRight(1).Transform(func(s string) string { return "[" + s + "]" })
		field.BlurredButton = plain.Padding(0, 1).MarginRight(1)
	}
	styles.Focused.SelectedOption = plain.Bold(true)
	return styles
})
