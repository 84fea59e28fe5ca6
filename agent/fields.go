package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"docagent/agent/cite"
	"docagent/internal/lang"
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

// QuotesKey is where, beside the fields, the model gives the words that its values rest on. No answer keeps it.
const QuotesKey = "_quotes"

// locateFields cites and quotes each value of an object that matches the schema. Its error wraps an [*answerFault].
func (r *run) locateFields(object string) (cite.Answer, error) {
	var values map[string]json.RawMessage
	var quotes map[string]string
	_ = json.Unmarshal([]byte(object), &values)    // the schema has checked it
	_ = json.Unmarshal(values[QuotesKey], &quotes) // one that is no string counts as missing
	var members []string
	for _, field := range r.Fields {
		name, _ := json.Marshal(field.Name) // a string always encodes
		members = append(members, fmt.Sprintf("%s:%s", name, values[field.Name]))
	}
	answer := r.shown.Locate([]byte("{" + strings.Join(members, ",") + "}"))

	located := answer.Citations
	answer.Citations = nil
	var unquoted []string
	for i, field := range r.Fields {
		value := string(values[field.Name])
		if value == "null" {
			continue
		}
		citations := r.citeField(field.Name, strings.Trim(value, `"`), located, quotes[field.Name])
		answer.Citations = append(answer.Citations, citations...)
		if citations == nil && !slices.ContainsFunc(answer.Unsupported, func(figure string) bool { return strings.Contains(value, figure) }) {
			unquoted = append(unquoted, members[i])
		}
	}

	fault := &answerFault{tries: maxCitationCorrections}
	if answer.Unsupported != nil {
		fault.feedback = fmt.Sprintf(prompts.UnsupportedValue, faultsOf(answer))
	}
	if unquoted != nil {
		fault.feedback += fmt.Sprintf(prompts.UnquotedValue, strings.Join(unquoted, "; "))
	}
	answer.Unsupported = append(answer.Unsupported, unquoted...)
	if answer.Unsupported == nil {
		return answer, nil
	}
	fault.message = unsupportedMessage + strings.Join(answer.Unsupported, "; ")
	return answer, Fail(UnsupportedClaim, fault)
}

// citeField returns the lines in which a value was located, or else those of the model's quotation.
func (r *run) citeField(name, value string, located []cite.Citation, quoted string) (citations []cite.Citation) {
	// Any text may have these words, so finding one shows nothing.
	const verdicts lang.Words = "yes no true false none unknown n/a ja nein oui non sí si 是 否"
	for _, c := range located {
		if c.Field != name || verdicts.Has(strings.ToLower(strings.TrimSuffix(value, "."))) {
			continue
		}
		c.Quote = strings.Join(strings.Fields(c.Text), " ")
		if c.StartLine < c.EndLine && c.SQL == "" && !c.Picture { // it stands in the passage's title or header
			c.Quote = value
		}
		citations = append(citations, c)
	}
	if citations != nil {
		return citations
	}
	for _, c := range r.shown.Quote(quoted) {
		c.Field = name
		citations = append(citations, c)
	}
	return citations
}
