package askcmd

import (
	"encoding/json"
	"slices"
	"strings"

	"docagent/agent/cite"
	"docagent/internal/ask"
	"docagent/internal/cli/command"
	"docagent/localtools"
)

// An answerTable prints answers as the rows of a CSV file, each value beside its source.
type answerTable struct {
	csvTable
	// columns are the keys of a JSON answer. With none, the answer is one cell.
	columns []string
	// areFields says that each value was looked up, and so has a quotation or was not found.
	areFields bool
}

func newAnswerTable(env *command.Env, opts options, secrets *strings.Replacer) *answerTable {
	columns := opts.columns
	t := &answerTable{newCSVTable(env, secrets), columns, opts.Fields != nil}
	header := []string{"path"}
	if columns == nil {
		header = append(header, "answer", "source")
	}
	for _, column := range columns {
		header = append(header, column, column+"_source")
	}
	header = append(header, "status", "error")
	for _, field := range opts.Fields { // last, so that no earlier column moves
		header = append(header, field.Name+"_quote")
	}
	t.write(header)
	return t
}

func (t *answerTable) print(document localtools.Document, answer ask.Answer) {
	row, object := []string{document.Path}, jsonOf(answer)
	var values map[string]json.RawMessage
	if answer.Usable() {
		_ = json.Unmarshal([]byte(answer.Answer), &values) // an answer that is no object fills no column
	}
	if t.columns == nil {
		row = append(row, "", "")
		if answer.Found() {
			row[1], row[2] = answer.Answer, sourcesOf(answer, answer.Citations)
		}
	}
	var quotes []string
	for _, column := range t.columns {
		value := cellOf(values[column])
		citations := slices.DeleteFunc(slices.Clone(answer.Citations), func(c cite.Citation) bool {
			return c.Field != column && !strings.HasPrefix(c.Field, column+".") && !strings.HasPrefix(c.Field, column+"[")
		})
		sources := sourcesOf(answer, citations)
		switch {
		case sources != "":
		case t.areFields && string(values[column]) == "null":
			sources = "not found"
		case t.areFields && value != "", slices.ContainsFunc(answer.Unsupported, func(claim string) bool { return strings.Contains(value, claim) }):
			sources = "unsupported"
		}
		row = append(row, value, sources)
		if t.areFields {
			quotes = append(quotes, cite.QuoteOf(citations))
		}
	}
	status := string(answer.Stop)
	if answer.Usable() && answer.NotFound && answer.Unread == nil {
		status = "not_found"
	}
	t.write(slices.Concat(row, []string{status, object.Error}, quotes))
}

// cellOf gives a string without its quotation marks, null as nothing, and any other value as its JSON.
func cellOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

func sourcesOf(answer ask.Answer, citations []cite.Citation) string {
	var sources []string
	for _, citation := range citations {
		line := strings.TrimPrefix(sourceLine(answer, citation), "- ")
		if citation.Verified && !slices.Contains(sources, line) {
			sources = append(sources, line)
		}
	}
	return strings.Join(sources, "; ")
}
