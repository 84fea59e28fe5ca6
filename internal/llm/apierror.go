package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"docagent/agent"
)

// An apiError is a server's complaint, as an HTTP error or inside a stream.
type apiError struct {
	// status is 0 for an error in a stream that names none.
	status        int
	header        http.Header
	code, message string
	generation    string
	// details is all else that the body says, since servers put the cause in fields of their own.
	details string
}

func (e *apiError) Error() string {
	if e.status == 0 {
		return e.message
	}
	return fmt.Sprintf("%s (HTTP %d)", e.message, e.status)
}

func parseError(status int, header http.Header, body []byte) *apiError {
	e, ok := decodeError(body)
	if !ok {
		e = &apiError{message: http.StatusText(status)}
		var bare struct{ Message textOrJSON } // Mistral's, and that of older vLLM
		_ = json.Unmarshal(body, &bare)       // else the whole body is the message
		if text := tidy(cmp.Or(string(bare.Message), string(body))); text != "" && text[0] != '<' {
			e.message = text
		}
		e.details = detailsOf(body)
	}
	e.status, e.header = status, header
	return e
}

// decodeError reads the error in a body or a chunk, if it has one.
func decodeError(data []byte) (*apiError, bool) {
	var envelope struct {
		Error json.RawMessage `json:"error"`
		Groq  struct {
			Error string `json:"error"`
		} `json:"x_groq"`
	}
	// Gemini wraps the object in an array.
	_ = json.NewDecoder(bytes.NewReader(bytes.TrimLeft(data, "[ \r\n"))).Decode(&envelope) // no envelope, no error
	var detail struct {
		Message    string     `json:"message"`
		Type       string     `json:"type"`
		Code       textOrJSON `json:"code"`
		Status     int        `json:"status_code"`
		Generation textOrJSON `json:"failed_generation"`
		Metadata   struct {
			Raw textOrJSON `json:"raw"`
		} `json:"metadata"`
	}
	if json.Unmarshal(envelope.Error, &detail) != nil {
		_ = json.Unmarshal(envelope.Error, &detail.Message) // a bare string, or nothing
	}
	message := cmp.Or(detail.Message, envelope.Groq.Error, string(detail.Code), detail.Type)
	if message == "" {
		return nil, false
	}
	if inner, ok := decodeError([]byte(message)); ok { // Ollama quotes the error of the engine behind it
		message = inner.message
	}
	if raw := detail.Metadata.Raw; raw != "" { // OpenRouter's own message says only that its provider failed
		message += ": " + string(raw)
	}
	code := cmp.Or(string(detail.Code), detail.Type)
	if status, err := strconv.Atoi(code); err == nil {
		detail.Status, code = status, detail.Type
	}
	e := newAPIError(detail.Status, code, message)
	if detail.Type == "invalid_request_error" { // inside a stream it may come with no status
		e.status = cmp.Or(e.status, http.StatusBadRequest)
	}
	e.generation, e.details = string(detail.Generation), detailsOf(data)
	return e, true
}

// detailsOf lists the texts and the named numbers of a JSON body, also where one
// is quoted inside another. What the server only repeats of ours or the model's is left out.
func detailsOf(body []byte) string {
	var details strings.Builder
	var add func(name string, value any)
	add = func(name string, value any) {
		if slices.Contains([]string{"failed_generation", "input", "choices"}, name) {
			return
		}
		switch value := value.(type) {
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(value)) {
				add(name, value[name])
			}
		case []any:
			for _, item := range value {
				add(name, item)
			}
		case float64:
			fmt.Fprintf(&details, "%s: %.0f\n", name, value)
		case string:
			var quoted any
			if strings.HasPrefix(value, "{") && json.Unmarshal([]byte(value), &quoted) == nil {
				add(name, quoted)
			} else {
				details.WriteString(tidy(value) + "\n")
			}
		}
	}
	add("", string(bytes.Trim(body, "[] \r\n")))
	return details.String()
}

func newAPIError(status int, code, message string) *apiError {
	if code == "rate_limit_exceeded" {
		status = cmp.Or(status, http.StatusTooManyRequests)
	}
	return &apiError{status: status, code: code, message: tidy(message)}
}

// tidy makes one bounded line of a message.
func tidy(message string) string {
	const most = 600
	if strings.Contains(message, ";base64,") { // a server may repeat the picture that it refuses
		message = regexp.MustCompile(`;base64,[\w+/=\\]*`).ReplaceAllString(message, ";base64,…")
	}
	message = strings.Join(strings.Fields(message), " ")
	return strings.ToValidUTF8(message[:min(len(message), most)], "")
}

func (e *apiError) text() string { return e.message + "\n" + e.code + "\n" + e.details }

// says reports whether the error has any of the phrases, which are in lower case.
func (e *apiError) says(phrases ...string) bool {
	text := strings.ToLower(e.text())
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// find returns what the pattern's group matches in the error.
func (e *apiError) find(pattern string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(e.text()); match != nil {
		return match[1]
	}
	return ""
}

func (e *apiError) findNumber(pattern string) int {
	n, _ := strconv.Atoi(e.find(pattern)) // 0 stands for none
	return n
}

// slip returns the error as the model's own mistake, or nil.
func (e *apiError) slip() error {
	if e.says("tool_use_failed", "output_parse_failed", "tool call validation failed", "failed to parse tool call", "error parsing tool call", "failed to call a function") {
		_, _, isCall := writtenCall(e.generation)
		return &agent.SlipError{Reason: e.message, Generation: e.generation, IsCall: isCall}
	}
	return nil
}

// tooLarge returns the error as a call for a smaller request, or nil.
func (e *apiError) tooLarge() error {
	switch {
	case e.status == http.StatusRequestEntityTooLarge || e.says("request too large"):
		return &agent.TooLargeError{
			Reason: "the request is larger than the plan allows",
			Limit:  e.findNumber(`Limit (\d+)`), Requested: e.findNumber(`Requested (\d+)`), Output: e.says("(otpm)"),
		}
	case e.says("context_length_exceeded", "exceed_context_size_error", "maximum context length", "context length of only",
		"than the context length", "exceeds the maximum number of tokens", "`max_new_tokens` must be <=", "prompt is too long"):
		return &agent.TooLargeError{
			Reason: "the request is larger than the model's context",
			Limit: cmp.Or(
				e.findNumber(`(?:context length is|context length of only|n_ctx:|tokens allowed|while limit is|must be <=) \(?(\d+)`),
				e.findNumber(`(\d+) maximum`),
			),
		}
	case e.says("max_completion_tokens` must be less than", "valid range of max_tokens", "tokens is too large"): // Groq, DeepSeek, OpenAI
		return &agent.TooLargeError{
			Reason: "the reply's cap is above the model's",
			Limit:  e.findNumber("(?:equal to `?|at most |\\[\\d+, ?)(\\d+)"), Output: true,
		}
	default:
		return nil
	}
}

// retryAfter returns the wait that the server asks for, or 0.
func (e *apiError) retryAfter() time.Duration {
	value := e.header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(time.Until(when), 0)
	}
	wait, _ := time.ParseDuration(e.find(`(?:try again|retry) in ([\d.hms]*[hms])`)) // 0 stands for none
	return wait
}

// transient reports whether the same request may well succeed in a moment.
func (e *apiError) transient(fromGroq bool) bool {
	const capacityExceeded = 498
	if advice := e.header.Get("X-Should-Retry"); advice != "" {
		return advice == "true"
	}
	switch e.status {
	case http.StatusRequestTimeout, http.StatusConflict, capacityExceeded:
		return true
	case http.StatusUnprocessableEntity: // Groq's may be the model's slip; Mistral's is a fault in the request
		return fromGroq
	case 0, http.StatusInternalServerError:
		return !e.blamesTemplate()
	default:
		return e.status >= http.StatusInternalServerError && e.status != http.StatusNotImplemented
	}
}
