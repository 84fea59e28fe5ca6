package llmtest

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// A Kind is a make of server. Its rules follow its documents, its source and its users' reports.
type Kind string

// The kinds of server that can be imitated.
const (
	Groq       Kind = "Groq"
	Mistral    Kind = "Mistral"
	DeepSeek   Kind = "DeepSeek"
	OpenRouter Kind = "OpenRouter" // with a Gemini model
	Gemini     Kind = "Gemini"
	LlamaCpp   Kind = "llama.cpp" // with a Gemma model
	LMStudio   Kind = "LM Studio"
	OpenAI     Kind = "OpenAI"
)

// LocalContext is the size, in tokens, of the context of [LlamaCpp] and [LMStudio].
const LocalContext = 4096

const geminiSignature = `{"google":{"thought_signature":"c2lnbmVk"}}`

var listOfTypes = regexp.MustCompile(`"type":\s*(\[|"null")`)

// refusal returns the kind's answer to a request that breaks its rules, or else the zero Reply.
func (k Kind) refusal(r Request) Reply {
	switch tooLong := r.PromptTokens() > LocalContext; {
	case k == Mistral && r.MaxCompletionTokens > 0:
		return mistralForbids("max_completion_tokens")
	case k == Mistral && r.StreamOptions != nil:
		return mistralForbids("stream_options")
	case k == OpenAI && r.MaxTokens > 0:
		return Failure(http.StatusBadRequest, "unsupported_parameter", "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
	case k == Gemini && listOfTypes.Match(r.Body):
		return geminiRefuses(`Invalid JSON payload received. Unknown name "type" at 'tools[0].function_declarations[0].parameters.properties[0].value': Proto field is not repeating, cannot start list.`)
	case k == LlamaCpp && listOfTypes.Match(r.Body):
		return Reply{Status: http.StatusInternalServerError, Body: `{"error":{"code":500,"message":"Unknown (built-in) filter 'upper' for type Array","type":"server_error"}}`}
	case k == LlamaCpp && tooLong:
		return Reply{Status: http.StatusBadRequest, Body: fmt.Sprintf(`{"error":{"code":400,"message":"the request exceeds the available context size","type":"exceed_context_size_error","n_ctx":%d}}`, LocalContext)}
	case k == LMStudio && tooLong:
		return Reply{Status: http.StatusOK, Body: fmt.Sprintf("event: error\n"+`data: {"error":{"message":"The model is loaded with context length of only %d tokens, which is not enough."}}`+"\n\n", LocalContext)}
	}
	for i := range r.Messages {
		if reply := k.refusalOfMessage(r, i); reply.Status != 0 {
			return reply
		}
	}
	return Reply{}
}

func (k Kind) refusalOfMessage(r Request, i int) Reply {
	m := r.Messages[i]
	refuse := func(message string) Reply { return Failure(http.StatusBadRequest, "", message) }
	switch calls := len(m.ToolCalls) > 0; {
	case k == Groq && len(m.Images) > 0 && strings.Contains(r.Model, "gpt-oss"):
		return refuse(fmt.Sprintf("messages[%d].content must be a string", i))
	case k == Groq && m.ReasoningContent != nil:
		return refuse("property 'reasoning_content' is unsupported")
	case k == Groq && m.ReasoningDetails != nil:
		return refuse("property 'reasoning_details' is unsupported")
	case k == Groq && calls && m.ToolCalls[0].Extra != nil:
		return refuse("property 'extra_content' is unsupported")
	case k == Groq && m.Reasoning != "" && strings.Contains(r.Model, "llama"):
		return refuse("reasoning is not supported with this model")
	case k == Mistral && m.Reasoning != "":
		return mistralForbids("reasoning")
	case k == Mistral && m.Role == "user" && i > 0 && r.Messages[i-1].Role == "tool":
		return Reply{Status: http.StatusBadRequest, Body: `{"object":"error","message":"Unexpected role 'user' after role 'tool'"}`}
	case k == DeepSeek && calls && m.ReasoningContent == nil:
		return refuse("The `reasoning_content` in the thinking mode must be passed back to the API.")
	case k == OpenRouter && calls && !bytes.Contains(m.ReasoningDetails, []byte(`"data":"c2lnbmVk"`)):
		return Reply{Status: http.StatusBadRequest, Body: `{"error":{"code":400,"message":"Provider returned error","metadata":{"raw":"Function call is missing a thought_signature"}}}`}
	case k == Gemini && calls && !bytes.Contains(m.ToolCalls[0].Extra, []byte("thought_signature")):
		return geminiRefuses("Function call is missing a thought_signature in functionCall parts.")
	default:
		return Reply{}
	}
}

func mistralForbids(field string) Reply {
	return Reply{Status: http.StatusUnprocessableEntity, Body: fmt.Sprintf(
		`{"object":"error","message":{"detail":[{"type":"extra_forbidden","loc":["body",%q],"msg":"Extra inputs are not permitted"}]},"type":"invalid_request_error"}`, field)}
}

func geminiRefuses(message string) Reply {
	return Reply{Status: http.StatusBadRequest, Body: `[{"error":{"code":400,"message":` + quote(message) + `,"status":"INVALID_ARGUMENT"}}]`}
}

// reasoningDeltas returns the pieces in which the kind streams a model's reasoning.
func (k Kind) reasoningDeltas(reasoning string) (deltas []string) {
	switch {
	case k == OpenRouter:
		for word := range strings.SplitAfterSeq(reasoning, " ") {
			deltas = append(deltas, fmt.Sprintf(`{"reasoning":%s,"reasoning_details":[{"type":"reasoning.text","text":%[1]s,"index":0}]}`, quote(word)))
		}
		return append(deltas, `{"reasoning_details":[{"type":"reasoning.encrypted","data":"c2lnbmVk","index":0}]}`)
	case reasoning == "":
		return nil
	case k == Groq:
		return []string{`{"reasoning":` + quote(reasoning) + `,"channel":"analysis"}`}
	case k == DeepSeek, k == LlamaCpp, k == LMStudio:
		return []string{`{"reasoning_content":` + quote(reasoning) + `}`}
	default:
		return nil
	}
}
