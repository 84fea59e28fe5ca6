package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const defaultCount = 10

type recentArguments struct {
	Count int `json:"count,omitempty" jsonschema:"how many messages"`
}

type sinceArguments struct {
	Since int64 `json:"since" jsonschema:"the last number already seen, or 0 for the start"`
}

type receipt struct {
	Number int64 `json:"number"`
}

type tally struct {
	Count int64 `json:"count"`
}

func addTools(server *mcp.Server, store *store) {
	t := tools{store}
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}

	sendSchema := schemaFor[draft]()
	delete(sendSchema.Properties, "retry_key")
	sendSchema.PropertyOrder, sendSchema.AdditionalProperties = []string{"user", "message", "is_human"}, nil
	sendSchema.Properties["is_human"].Default = json.RawMessage("false")
	addTool(server, t.send, &mcp.Tool{
		Name:        "send_message",
		Description: "Post a message for everyone in the chat room to read. Returns its number.",
		InputSchema: sendSchema,
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(true)},
	})

	recentSchema := schemaFor[recentArguments]()
	recentSchema.Properties["count"].Default = json.RawMessage(strconv.Itoa(defaultCount))
	addTool(server, t.recent, &mcp.Tool{
		Name:        "get_recent_messages",
		Description: "Read the latest messages in the chat room, oldest first.",
		InputSchema: recentSchema,
		Annotations: reads,
	})

	addTool(server, t.since, &mcp.Tool{
		Name:        "get_messages_since",
		Description: "Read the messages after a given number, oldest first, a page at a time.",
		Annotations: reads,
	})

	addTool(server, t.count, &mcp.Tool{
		Name:        "get_message_count",
		Description: "Count the messages in the chat room. This is also the newest one's number.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{},"additionalProperties":false}`),
		Annotations: reads,
	})
}

// addTool adds a tool that answers with a value for programs and a text for
// models. The value bypasses the SDK's check against the output schema, which
// is derived from the same type and would cost two more passes over the JSON.
func addTool[In, Out any](server *mcp.Server, call func(context.Context, In) (Out, string, error), tool *mcp.Tool) {
	tool.OutputSchema = schemaFor[Out]()
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		out, text, err := call(ctx, in)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, StructuredContent: out}, nil, err
	})
}

func schemaFor[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err) // T is one of our own types
	}
	for _, property := range schema.Properties {
		if property.Items != nil { // inferred as "null or array", which some clients reject
			property.Type, property.Types = "array", nil
		}
	}
	return schema
}

type tools struct{ store *store }

func (t tools) send(ctx context.Context, d draft) (receipt, string, error) {
	if err := d.check(); err != nil {
		return receipt{}, "", err
	}
	number, err := t.store.add(ctx, d)
	if err != nil {
		return receipt{}, "", fmt.Errorf("the message was not stored: %w", err)
	}
	return receipt{number}, fmt.Sprintf("Sent as message %d.", number), nil
}

func (t tools) recent(_ context.Context, in recentArguments) (page, string, error) {
	if in.Count < 0 {
		return page{}, "", fmt.Errorf("count is %d; it must be 0 or more", in.Count)
	}
	latest, err := t.store.recent(in.Count)
	text := transcript(latest)
	if wanted := min(int64(in.Count), latest.Total); int64(len(latest.Messages)) < wanted {
		text += fmt.Sprintf("\nOnly the last %d of %d fit; get_messages_since with since=%d starts at the first.",
			len(latest.Messages), wanted, latest.Total-wanted)
	}
	return latest, text, err
}

func (t tools) since(_ context.Context, in sinceArguments) (page, string, error) {
	if in.Since < 0 {
		return page{}, "", fmt.Errorf("since is %d; it must be 0 or more, and 0 reads from the start", in.Since)
	}
	next, err := t.store.since(in.Since)
	text := transcript(next)
	if last := in.Since + int64(len(next.Messages)); last < next.Total {
		text += fmt.Sprintf("\n%d more follow; call get_messages_since with since=%d.", next.Total-last, last)
	}
	return next, text, err
}

func (t tools) count(context.Context, struct{}) (tally, string, error) {
	count, err := t.store.count()
	return tally{count}, strconv.FormatInt(count, 10), err
}

// transcript gives each message one line. Names and texts are quoted, so that
// neither can pass for another message.
func transcript(p page) string {
	if len(p.Messages) == 0 {
		return fmt.Sprintf("No messages to show; the room has %d.", p.Total)
	}
	lines := make([]string, len(p.Messages))
	for i, m := range p.Messages {
		sender := "agent"
		if m.IsHuman {
			sender = "human"
		}
		lines[i] = fmt.Sprintf("#%d %s %s %q: %q", m.Number, m.Time.Format(time.RFC3339), sender, m.User, m.Text)
	}
	return strings.Join(lines, "\n")
}
