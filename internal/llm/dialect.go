package llm

import (
	"strings"

	"docagent/agent"
)

// normalize puts a whole reply into the one dialect that the agent reads. With
// an error, the reply is still returned: it was paid for, and belongs in the log.
func normalize(request agent.Request, reply agent.Reply) (agent.Reply, error) {
	// Qwen and DeepSeek's small models think aloud at the start of their text.
	if rest, ok := strings.CutPrefix(strings.TrimSpace(reply.Content), "<think>"); ok {
		reply.Reasoning, reply.Content, _ = strings.Cut(rest, "</think>")
	}
	reply.Content = strings.TrimSpace(reply.Content)

	switch strings.ToLower(reply.Finish) {
	case "stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete", "completed":
		reply.Finish = agent.FinishStop
	case "tool_calls", "tool_call", "function_call", "tool_use":
		reply.Finish = agent.FinishCalls
	case "length", "max_tokens", "model_length":
		reply.Finish = agent.FinishLength
	}
	if reply.Complete() && len(reply.Calls) == 0 && isWrittenCall(request, reply.Content) {
		return reply, &agent.SlipError{Reason: "it was a tool call written as text, which runs nothing"}
	}
	return reply, nil
}
