package agent

import (
	"fmt"
	"strings"

	"docagent/prompts"
)

// A Field is one value to take from the documents.
type Field struct {
	Name string
	// About says what the name means, if that needs saying.
	About string
}

// shape tells the model what form its answer must have, if any.
func (a *Agent) shape() string {
	switch {
	case a.Fields != nil: // a list takes a third of the tokens of its schema
		var list strings.Builder
		for _, field := range a.Fields {
			list.WriteString(strings.TrimSuffix(fmt.Sprintf("%q: %s", field.Name, field.About), ": ") + "\n")
		}
		return fmt.Sprintf(prompts.Fields, strings.TrimSpace(list.String()))
	case a.Schema != nil:
		return fmt.Sprintf(prompts.Schema, a.Schema)
	default:
		return ""
	}
}

// topics gives the opening search a query for each field.
func (a *Agent) topics() (topics []string) {
	for _, field := range a.Fields {
		topics = append(topics, strings.TrimSpace(strings.ReplaceAll(field.Name, "_", " ")+" "+field.About))
	}
	return topics
}
