package llm

import (
	"errors"
	"testing"

	"docagent/agent"
	"docagent/internal/llm/llmtest"
)

func TestCallWrittenAsTextIsASlip(t *testing.T) {
	request := agent.Request{Tools: []agent.Definition{{Name: "read_doc"}}}
	for text, want := range map[string]bool{
		`Let me look. <tool_call>[{"name": "read_doc"`:                                true,
		"```json\n{\"name\": \"read_doc\", \"arguments\": {}}\n```":                   true,
		`[{"type":"function","function":{"name":"x","arguments":"{}"}}]`:              true,
		"I will read it.\n```json\n{\"name\": \"read_doc\", \"parameters\": {}}\n```": true,
		`read_doc(path="a.md")`:                     true,
		"Write `<tool_call>{}` to call.":            false,
		`{"name": "Ada"}`:                           false,
		`{"name": "get_weather", "parameters": {}}`: false,
		"read_doc (a tool) reads a file.":           false,
		"Use read_doc(path).":                       false,
	} {
		_, err := normalize(request, agent.Reply{Content: text, Finish: "stop"})
		if _, slipped := errors.AsType[*agent.SlipError](err); slipped != want {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestThinkingIsNoAnswer(t *testing.T) {
	for _, content := range []string{
		`" <think>hm</think>\nYes. "`,
		`"<reasoning>h</reasoning><reasoning>m</reasoning>Yes."`,
		`[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":"Yes"},{"type":"reference","reference_ids":[1]},{"type":"text","text":"."}]`,
	} {
		server := llmtest.Start(t, stream(`{"choices":[{"delta":{"content":`+content+`},"finish_reason":"eos"}]}`))
		reply, _, err := complete(t, hasty(server.URL), hello)
		if err != nil || reply.Content != "Yes." || reply.Reasoning != "hm" || !reply.Complete() {
			t.Errorf("%s gave %+v, %v", content, reply, err)
		}
	}
}
