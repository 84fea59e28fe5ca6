package agent

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"docagent/prompts"
)

// slipped tells the model that the call it meant to make did not happen.
func (r *run) slipped(slip *SlipError) {
	const mostTokens = 120
	r.slips++
	fault := prefixWithin(slip.Reason, mostTokens)
	if _, _, isCall := writtenCall(slip.Generation); isCall { // anything else may be leaked reasoning
		fault += "\nYou wrote: " + prefixWithin(slip.Generation, mostTokens)
	}
	r.correct("the model's tool call failed: "+slip.Reason, "", fmt.Sprintf(prompts.BadCall, fault))
}

// callMarkup matches the tokens with which chat templates open a call.
var callMarkup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<tool_call>\s*([\[{<]|$)|<function=\w|\[TOOL_CALLS\]|<\|(python_tag|channel|tool_call)|\bto=functions\.\w`)
})

// isWrittenCall reports whether text is a tool call that the server failed to parse.
func (r *run) isWrittenCall(text string) bool {
	if strings.ContainsAny(text, "<=_") && callMarkup().MatchString(withoutCode(text)) {
		return true
	}
	// A call may follow the sentence that the system prompt asks for.
	if start := max(strings.LastIndex(text, "\n{"), strings.LastIndex(text, "\n[{")); start >= 0 && r.isOffered(strings.Trim(text[start:], "`\n ")) {
		return true
	}
	text = unfenced(text)
	if _, hasArguments, ok := writtenCall(text); ok { // with "parameters", it may describe a tool and not call it
		return r.isOffered(text) || hasArguments && r.Schema == nil
	}
	// read_doc("a.md"), or read_doc {"path": "a.md"}
	open := strings.IndexAny(text, "({")
	return open > 0 && r.tools.byName[strings.TrimSpace(text[:open])] != nil &&
		(strings.HasSuffix(text, ")") || strings.HasSuffix(text, "}"))
}

// isOffered reports whether text is, as JSON, a call to one of the run's tools.
func (r *run) isOffered(text string) bool {
	name, _, ok := writtenCall(text)
	return ok && json.Valid([]byte(text)) && r.tools.byName[name] != nil
}

// writtenCall reads JSON in the shape of a call, or of a list of them.
func writtenCall(text string) (name string, hasArguments, ok bool) {
	type call struct {
		Name                  string
		Arguments, Parameters json.RawMessage
	}
	var written struct {
		call
		Function *call
	}
	if json.NewDecoder(strings.NewReader(strings.TrimPrefix(text, "["))).Decode(&written) != nil {
		return "", false, false
	}
	if written.Function != nil {
		written.call = *written.Function
	}
	return written.Name, written.Arguments != nil, written.Name != "" && (written.Arguments != nil || written.Parameters != nil)
}

// unfenced returns what is inside text if all of it is one piece of Markdown code.
func unfenced(text string) string {
	if strings.HasPrefix(text, "```") && strings.HasSuffix(text, "```") {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.Trim(text, "` \r\n")
}
