package agent

// An Event is something that happened in a run. One stream of them feeds the
// trace and the run log, so these names are a stored format: add, never rename.
type Event struct {
	Kind EventKind `json:"event"`
	// Iteration numbers the model calls from 1. The opening search is 0.
	Iteration int    `json:"iteration,omitempty"`
	Text      string `json:"text,omitempty"`
	// Failed marks a tool result that is an error.
	Failed     bool  `json:"failed,omitempty"`
	DurationMS int64 `json:"duration_ms,omitempty"`

	Question *Question    `json:"question,omitempty"`
	Message  *Message     `json:"message,omitempty"`
	Size     *RequestSize `json:"size,omitempty"`
	Reply    *Reply       `json:"reply,omitempty"`
	Calls    []ToolCall   `json:"calls,omitempty"`
	// Sources are the places of a tool result's passages.
	Sources []string `json:"sources,omitempty"`
	Outcome *Outcome `json:"outcome,omitempty"`
}

// EventKind says which of an event's fields are set.
type EventKind string

// The kinds of event.
const (
	EventStart      EventKind = "start"       // Question
	EventMessage    EventKind = "message"     // Message: one that we wrote joins the history
	EventRequest    EventKind = "request"     // Size
	EventDelta      EventKind = "delta"       // Text: more of a reply that may turn out to be the answer
	EventReply      EventKind = "reply"       // Reply, DurationMS
	EventCalls      EventKind = "tool_calls"  // Calls, and the commentary as Text
	EventResult     EventKind = "tool_result" // Calls (one), Text, Sources, Failed, DurationMS
	EventWait       EventKind = "wait"        // Text: why; DurationMS: how long
	EventCorrection EventKind = "correction"  // Text: why the model is asked again
	EventFallback   EventKind = "fallback"    // Text: why another model is asked, and which
	EventSampling   EventKind = "sampling"    // Text: a server's request; Reply, DurationMS
	EventPlan       EventKind = "plan"        // Text: what reading every part will cost
	EventPart       EventKind = "part"        // Text: which part was read; Reply, Failed
	EventEnd        EventKind = "end"         // Outcome
)

// RequestSize describes a request as it is sent.
type RequestSize struct {
	Messages        int `json:"messages"`
	Tools           int `json:"tools"`
	EstimatedTokens int `json:"estimated_tokens"`
	MaxTokens       int `json:"max_tokens"`
	Budget          int `json:"budget"`
}

// A Question is what a run is asked.
type Question struct {
	Text string `json:"text"`
	// Context is piped text, which goes to the model whole.
	Context string `json:"context,omitempty"`
	// LongContext says that piped text was too long to send, and is behind the tools instead.
	LongContext bool `json:"long_context,omitempty"`
	// Earlier is the conversation so far.
	Earlier []Exchange `json:"earlier,omitempty"`
}
