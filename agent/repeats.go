package agent

import (
	"fmt"
	"slices"
	"strings"
)

// stillShows reports whether a result is in the history, uncut.
func (h *history) stillShows(result string) bool {
	return slices.ContainsFunc(h.entries, func(e *entry) bool { return e.Role == RoleTool && e.shown.String() == result })
}

// withoutShown replaces the passages that the history already shows by their
// numbers. A second search mostly finds what the first did.
func (h *history) withoutShown(result Result) Result {
	var numbers []string
	result.Passages = slices.DeleteFunc(slices.Clone(result.Passages), func(p Passage) bool {
		for _, e := range h.entries {
			i := slices.IndexFunc(e.shown.Passages, func(shown Passage) bool {
				return shown.Path == p.Path && shown.StartLine <= p.StartLine && p.EndLine <= shown.EndLine && strings.Contains(shown.Text, p.Text)
			})
			if i >= 0 {
				numbers = append(numbers, fmt.Sprintf("[%d]", e.firstSource+i))
				return true
			}
		}
		return false
	})
	if numbers != nil {
		result.Text = strings.TrimSpace("Found, and already shown to you above: " + strings.Join(numbers, "") + "\n" + result.Text)
	}
	return result
}
