package askcmd

import (
	"encoding/json"
	"strings"

	"docagent/agent"
	"docagent/agent/cite"
	"docagent/internal/ask"
	"docagent/internal/cli/command"
	"docagent/internal/ui"
)

// A jsonAnswer is what ask --json prints. Scripts rely on its fields.
type jsonAnswer struct {
	Question string `json:"question"`
	// Answer is a string or, under a schema, the JSON value itself.
	Answer         any             `json:"answer"`
	Stop           agent.Stop      `json:"stop"`
	Citations      []cite.Citation `json:"citations"`
	Iterations     int             `json:"iterations"`
	ToolCalls      []agent.ToolUse `json:"tool_calls"`
	Usage          agent.Usage     `json:"usage"`
	Model          string          `json:"model"`
	DurationMS     int64           `json:"duration_ms"`
	Log            string          `json:"log"`
	Found          bool            `json:"found"`
	Unsupported    []string        `json:"unsupported"`
	Unread         []string        `json:"unread,omitempty"`
	UnseenPictures int             `json:"unseen_pictures,omitempty"`
	Cached         bool            `json:"cached,omitempty"`
	Error          string          `json:"error,omitempty"`
}

func jsonOf(r ask.Answer) jsonAnswer {
	object := jsonAnswer{
		Question: r.Question, Answer: r.Answer, Stop: r.Stop, Citations: append([]cite.Citation{}, r.Citations...),
		Iterations: r.Iterations, ToolCalls: append([]agent.ToolUse{}, r.ToolCalls...), Usage: r.Usage,
		Model: r.Model, DurationMS: r.DurationMS, Log: r.Log, Error: r.Error,
		Found: r.Found(), Unsupported: append([]string{}, r.Unsupported...), Unread: r.Unread, UnseenPictures: r.UnseenPictures, Cached: r.Cached,
	}
	if r.Err != nil && r.Stop != agent.Answered {
		object.Error = command.Explain(r.Err)
	}
	if r.Structured {
		object.Answer = nil
		if r.Usable() {
			object.Answer = json.RawMessage(r.Answer)
		}
	}
	return object
}

func printJSON(env *command.Env, value any, secrets *strings.Replacer) {
	var line strings.Builder
	_ = ui.WriteJSON(&line, value) // the agent has checked the parts that are raw JSON
	env.Stdout.Printf("%s", secrets.Replace(line.String()))
}

// printAnswer prints an answer only if it is whole, though a person may also
// keep the start of one that they have watched being cut off.
func printAnswer(env *command.Env, r ask.Answer, secrets *strings.Replacer) {
	switch {
	case r.Structured && r.Usable():
		printJSON(env, json.RawMessage(r.Answer), secrets)
	case env.Stdout.TTY && (r.Usable() || r.Stop == agent.Truncated && r.Answer != ""):
		env.Stdout.Printf("%s", ui.Markdown(env.Stdout, secrets.Replace(r.Answer)))
		printSourceList(env, r, secrets)
	case r.Usable():
		env.Stdout.Printf("%s", ui.Markdown(env.Stdout, ui.Clean(secrets.Replace(withSources(r)))))
	}
}
