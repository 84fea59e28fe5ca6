package config

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"docagent/internal/llm"
	"docagent/internal/mcpserver"
	"docagent/internal/remedy"
)

// leastBudget holds the system prompt, a question and a short reply.
const leastBudget = 300

// The variables that hold a model server's key.
const (
	groqKey  = "GROQ_API_KEY"
	otherKey = "DOCAGENT_API_KEY"
)

// Model says which model to ask, and how much.
type Model struct {
	llm.Config
	// Budget and MaxTokens are 0 for their defaults.
	Budget, MaxTokens int
}

// Model returns the model's settings, with the one key that may go to its server.
func (s *Settings) Model() (m Model, err error) {
	m.Model = cmp.Or(s.Get(ModelName).Text, llm.DefaultModel)
	m.ReasoningEffort = strings.ToLower(s.Get(ReasoningEffort).Text)
	if v := s.Get(Temperature); v.IsSet() {
		temperature, err := strconv.ParseFloat(v.Text, 32)
		if valid := err == nil && temperature >= 0 && temperature <= 2; !valid {
			return m, Errorf("%s is %s; it runs from 0 to 2", v.Name, v.Text)
		}
		m.Temperature = new(float32(temperature))
	}
	if m.Budget, err = s.Get(Budget).Int(leastBudget, 0); err != nil {
		return m, err
	}
	if m.MaxTokens, err = s.Get(MaxTokens).Int(1, 0); err != nil {
		return m, err
	}

	m.BaseURL = s.baseURL()
	key := s.modelKey()
	m.KeyName, m.APIKey = key.Name, key.Text
	if key.Name == groqKey { // it only ever goes to Groq, whoever names the address
		key = Value{}
	}
	switch err := s.trustModelServer(key); {
	case err != nil:
		return m, err
	case llm.IsGroq(m.BaseURL) && m.APIKey == "":
		return m, remedy.Suggest(Errorf("no key"), remedy.SetKey)
	case strings.ContainsFunc(m.APIKey, func(r rune) bool { return r <= ' ' || r > '~' }):
		return m, Errorf("%s holds a space or a character that no key has, such as a curly quote; copy it again", m.KeyName)
	}
	return m, nil
}

func (s *Settings) baseURL() string {
	return strings.TrimSuffix(strings.TrimRight(cmp.Or(s.Get(BaseURL).Text, llm.GroqURL), "/"), "/chat/completions")
}

// modelKey picks Groq's variable for Groq, unless the user has named Groq's
// address and set only the other.
func (s *Settings) modelKey() Value {
	groq, other := s.Variable(groqKey), s.Variable(otherKey)
	if llm.IsGroq(s.baseURL()) && (s.Get(BaseURL).Text == "" || groq.IsSet() || !other.IsSet()) {
		return groq
	}
	return other
}

func (s *Settings) trustModelServer(secret Value) error {
	base := s.Get(BaseURL)
	address, err := url.Parse(s.baseURL())
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return Errorf("%s is not a whole address; give one such as http://127.0.0.1:11434/v1", base.Name)
	}
	elsewhere := !llm.IsGroq(s.baseURL()) && !mcpserver.IsLoopback(address.Hostname())
	return base.trust(place{kind: "the model server", name: address.Redacted(), foreign: elsewhere, secrets: []Value{secret}})
}

// ShareToken reports whether the model's server may be handed an MCP server's
// token, as it must be to run the loop itself.
func (s *Settings) ShareToken(server string) error {
	if llm.IsGroq(s.baseURL()) {
		return nil
	}
	return s.trustModelServer(Value{Name: "the token for " + server, Origin: Flag})
}
