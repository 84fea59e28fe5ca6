package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"docagent/agent"
	"docagent/agent/cite"
	"docagent/internal/ui"
)

// An answer is a finished run, ready to print.
type answer struct {
	agent.Outcome
	question, model, log string
	// folder is put before cited paths, so that they open from the working folder.
	folder string
	// structured says that the answer is JSON.
	structured bool
	err        error
}

// failedAnswer stands for a run that could not start.
func failedAnswer(question string, err error) answer {
	return answer{question: question, err: err, Outcome: agent.Outcome{Stop: agent.StopOf(err), Error: err.Error()}}
}

// object is what ask --json prints. Scripts rely on its fields.
func (r answer) object() any {
	var text any = r.Answer
	if r.structured {
		if text = nil; r.Usable() {
			text = json.RawMessage(r.Answer)
		}
	}
	return struct {
		Question   string          `json:"question"`
		Answer     any             `json:"answer"`
		Stop       agent.Stop      `json:"stop"`
		Citations  []cite.Citation `json:"citations"`
		Iterations int             `json:"iterations"`
		ToolCalls  []agent.ToolUse `json:"tool_calls"`
		Usage      agent.Usage     `json:"usage"`
		Model      string          `json:"model"`
		DurationMS int64           `json:"duration_ms"`
		Log        string          `json:"log"`
		Error      string          `json:"error,omitempty"`
	}{
		r.question, text, r.Stop, append([]cite.Citation{}, r.Citations...), r.Iterations,
		append([]agent.ToolUse{}, r.ToolCalls...), r.Usage, r.model, r.DurationMS, r.log, r.Error,
	}
}

// markdown is the answer with its source list.
func (r answer) markdown() string {
	var sources strings.Builder
	for _, citation := range r.Citations {
		if citation.Verified {
			sources.WriteString("\n" + r.source(citation))
		}
	}
	if sources.Len() == 0 {
		return r.Answer
	}
	return r.Answer + "\n\nSources:" + sources.String()
}

// source is a citation's line in the source list.
func (r answer) source(citation cite.Citation) string {
	if citation.Path != agent.PipedName {
		citation.Path = filepath.Join(r.folder, filepath.FromSlash(citation.Path))
	}
	location := strings.ReplaceAll(citation.Location(), "\n", " ")
	if citation.Number == 0 {
		return "- " + location
	}
	return fmt.Sprintf("[%d] %s", citation.Number, location)
}

func (a *app) printJSON(value any, secrets *strings.Replacer) {
	var line strings.Builder
	_ = ui.WriteJSON(&line, value) // the agent has checked the parts that are raw JSON
	a.stdout.Printf("%s", secrets.Replace(line.String()))
}

// printAnswer prints an answer only if it is whole, though a person may also
// keep the start of one that they have watched being cut off.
func (a *app) printAnswer(r answer, secrets *strings.Replacer) {
	switch {
	case r.structured && r.Usable():
		a.printJSON(json.RawMessage(r.Answer), secrets)
	case r.Usable(), r.Stop == agent.Truncated && r.Answer != "" && a.stdout.TTY:
		a.stdout.Printf("%s", ui.Markdown(a.stdout, ui.Clean(secrets.Replace(r.markdown()))))
	}
}
