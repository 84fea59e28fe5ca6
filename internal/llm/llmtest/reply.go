package llmtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// A Reply scripts one response.
type Reply struct {
	Text      string
	Reasoning string
	Calls     []Call
	// Finish replaces the natural finish_reason.
	Finish string
	// PromptTokens replaces the count that the request's size gives.
	PromptTokens int
	CachedTokens int

	// Body replaces the whole response, and Status its 200.
	Body   string
	Status int
	Header map[string]string

	// DelayMS passes before the response starts.
	DelayMS int
	// Then replaces the proper end of the stream: "hang" waits for the client
	// to leave, "drop" breaks the connection, and other text is sent as it is.
	Then string
}

// A Call is a tool call. Arguments that are a JSON string are sent unquoted,
// which is how a script writes broken ones.
type Call struct {
	Name      string
	Arguments json.RawMessage
}

// Calling is a reply that calls one tool.
func Calling(name, arguments string) Reply {
	return Reply{Calls: []Call{{name, json.RawMessage(arguments)}}}
}

// Failure is an error response in Groq's shape.
func Failure(status int, code, message string) Reply {
	return Reply{Status: status, Body: fmt.Sprintf(`{"error":{"message":%s,"type":"invalid_request_error","code":%s}}`, quote(message), quote(code))}
}

// CompletionTokens charges a token for every four bytes that the reply says.
func (r Reply) CompletionTokens() int {
	size := len(r.Text) + len(r.Reasoning)
	for _, call := range r.Calls {
		size += len(call.Name) + len(call.Arguments)
	}
	return size/4 + 1
}

func (r Reply) write(ctx context.Context, w http.ResponseWriter, request Request, kind Kind) {
	if r.DelayMS > 0 {
		select {
		case <-time.After(time.Duration(r.DelayMS) * time.Millisecond):
		case <-ctx.Done():
			return
		}
	}
	for name, value := range r.Header {
		w.Header().Set(name, value)
	}
	prompt, completion := cmp.Or(r.PromptTokens, request.PromptTokens()), r.CompletionTokens()
	usage := fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}`, prompt, completion, prompt+completion)
	if r.CachedTokens > 0 {
		usage = fmt.Sprintf(`%s,"prompt_tokens_details":{"cached_tokens":%d}}`, strings.TrimSuffix(usage, "}"), r.CachedTokens)
	}
	switch {
	case r.Body != "" || r.Status != 0:
		w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
		fmt.Fprint(w, r.Body)
	case request.Stream:
		r.stream(ctx, w, request, kind, usage)
	default: // the benchmarks' peers do not stream
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"id":"1","object":"chat.completion","created":1,"model":"m","choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":%s}}],"usage":%s}`, quote(r.Text), usage)
	}
}

func (r Reply) stream(ctx context.Context, w http.ResponseWriter, request Request, kind Kind, usage string) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(delta, finish, extra string) {
		fmt.Fprintf(w, `data: {"id":"1","object":"chat.completion.chunk","choices":[{"index":0,"delta":%s,"finish_reason":%s}]%s}`+"\n\n", delta, finish, extra)
	}
	send(`{"role":"assistant","content":""}`, "null", "")
	for _, delta := range kind.reasoningDeltas(r.Reasoning) {
		send(delta, "null", "")
	}
	for word := range strings.SplitAfterSeq(r.Text, " ") {
		send(`{"content":`+quote(word)+`}`, "null", "")
	}
	finish := "stop"
	for i, call := range r.Calls {
		arguments := quote(cmp.Or(string(call.Arguments), "{}"))
		if strings.HasPrefix(string(call.Arguments), `"`) {
			arguments = string(call.Arguments)
		}
		lead := `"extra_content":` + geminiSignature // with no index, and then "stop"
		if kind != Gemini {
			lead, finish = fmt.Sprintf(`"index":%d`, i), "tool_calls"
		}
		send(fmt.Sprintf(`{"tool_calls":[{%s,"id":"fc_%d_%d","type":"function","function":{"name":%s,"arguments":%s}}]}`,
			lead, request.Number, i, quote(call.Name), arguments), "null", "")
	}
	switch r.Then {
	case "":
		totals := `,"usage":` + usage
		if kind == Groq {
			totals += `,"x_groq":{"usage":` + usage + `}`
		}
		send("{}", quote(cmp.Or(r.Finish, finish)), totals)
		fmt.Fprint(w, "data: [DONE]\n\n")
	case "hang":
		w.(http.Flusher).Flush()
		<-ctx.Done()
	case "drop":
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	default:
		fmt.Fprint(w, r.Then)
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
