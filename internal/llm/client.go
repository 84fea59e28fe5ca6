// Package llm talks to Groq or any OpenAI-compatible server, through go-openai.
package llm

import (
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"docagent/internal/endpoint"
)

// smallerModel is the one to suggest when the default's daily limit is spent.
const smallerModel = "openai/gpt-oss-20b"

// Config says which model to ask, and how.
type Config struct {
	BaseURL string
	APIKey  string
	// KeyName is the variable that a refused key should be fixed in.
	KeyName string
	Model   string
	// Temperature is nil for the server's default.
	Temperature     *float32
	ReasoningEffort string
	// CacheDir is where processes share what they know of the server. If it is empty, nothing is shared.
	CacheDir string
}

// A Client is an [agent.Model] for one model. Its callers share one view of the rate limit.
type Client struct {
	config    Config
	groq      bool
	api       *openai.Client
	transport transport
	ledger    *ledger
	pace      *pacer
	limits    patience

	// The rest is what the replies have shown of the server.

	// refusesLong says that it refuses a long prompt rather than cut it.
	refusesLong atomic.Bool
	ollama      atomic.Bool
	// behindProxy says that the replies are Groq's, whatever the address.
	behindProxy atomic.Bool
}

// patience is how long the client waits for things.
type patience struct {
	firstChunk, nextChunk time.Duration
	// backoff is the first pause after a failure. Each further one is twice as long.
	backoff time.Duration
	// dailyWait is the longest wait for a daily limit to refill.
	dailyWait time.Duration
}

// New returns a client. It connects at the first request.
func New(config Config) *Client {
	c := &Client{config: config, groq: endpoint.IsGroq(config.BaseURL), transport: newTransport(), ledger: newLedger(config)}
	c.pace = newPacer(c.ledger)
	// A model on a CPU sends nothing while it reads the prompt, or while it writes a tool call.
	c.limits = patience{firstChunk: 10 * time.Minute, nextChunk: 2 * time.Minute, backoff: 500 * time.Millisecond, dailyWait: maxRateWait}
	if c.groq {
		c.limits.firstChunk, c.limits.nextChunk = time.Minute, 30*time.Second
	}

	api := openai.DefaultConfig(config.APIKey)
	api.BaseURL, api.HTTPClient = strings.TrimRight(config.BaseURL, "/"), c.transport
	c.api = openai.NewClientWithConfig(api)
	return c
}

// Model returns the model's name.
func (c *Client) Model() string { return c.config.Model }

// server names the other end in messages.
func (c *Client) server() string {
	if u, err := url.Parse(c.config.BaseURL); err == nil && !c.groq {
		return "the model server at " + u.Host
	}
	return "Groq"
}
