package cli

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/internal/llm"
	"docagent/internal/mcpserver"
)

// leastBudget holds the system prompt, a question and a short reply.
const leastBudget = 300

// A model is the configured model, and the budget that all its callers share.
type model struct {
	*llm.Client
	budget *agent.Budget
	groq   bool
	// fromDotenv says that only .env vouches for the server.
	fromDotenv bool
}

func (a *app) openModel(c *cli.Context) (*model, error) {
	config := llm.Config{
		Model:           a.setting(c, "model", "DOCAGENT_MODEL", llm.DefaultModel).value,
		ReasoningEffort: strings.ToLower(c.String("reasoning-effort")),
	}
	if c.IsSet("temperature") {
		temperature := float32(c.Float64("temperature"))
		if valid := temperature >= 0 && temperature <= 2; !valid {
			return nil, usageError("--temperature is %v; it runs from 0 to 2", temperature)
		}
		config.Temperature = &temperature
	}
	budget, err := a.budget(c)
	if err != nil {
		return nil, err
	}
	base := a.setting(c, "base-url", "DOCAGENT_BASE_URL", "")
	if err := a.chooseServer(base, &config); err != nil {
		return nil, err
	}
	return &model{llm.New(config), budget, llm.IsGroq(config.BaseURL), base.fromDotenv}, nil
}

func (a *app) budget(c *cli.Context) (*agent.Budget, error) {
	limit := 0
	if written := a.setting(c, "budget", "DOCAGENT_BUDGET", "").value; written != "" {
		var err error
		if limit, err = strconv.Atoi(strings.NewReplacer(",", "", "_", "").Replace(written)); err != nil || limit < leastBudget {
			return nil, usageError("the budget is %q; give --budget a whole number of tokens, %d or more", written, leastBudget)
		}
	}
	if c.IsSet("max-tokens") && c.Int("max-tokens") < 1 {
		return nil, usageError("--max-tokens must be 1 or more")
	}
	return agent.NewBudget(limit, c.Int("max-tokens")), nil
}

// chooseServer fills in the address, and the one key that may go there.
func (a *app) chooseServer(base setting, config *llm.Config) error {
	config.BaseURL, config.KeyName = strings.TrimSuffix(strings.TrimRight(base.value, "/"), "/chat/completions"), "DOCAGENT_API_KEY"
	if base.value == "" {
		config.BaseURL = llm.GroqURL
	}
	address, err := url.Parse(config.BaseURL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return usageError("the base URL is not a whole address; give --base-url one such as http://127.0.0.1:11434/v1")
	}
	groq := llm.IsGroq(config.BaseURL)
	if base.fromDotenv && !groq && !mcpserver.IsLoopback(address.Hostname()) {
		return usageError("only .env names the model server %s, which would see your documents; pass --base-url %[1]s to allow it", address.Redacted())
	}

	if groq && (base.value == "" || a.env.Get("GROQ_API_KEY") != "" || a.env.Get(config.KeyName) == "") {
		config.KeyName = "GROQ_API_KEY"
	}
	config.APIKey = a.env.Get(config.KeyName)
	switch {
	case groq && config.APIKey == "":
		return usageError("no key: set GROQ_API_KEY (free at https://console.groq.com/keys), name another server with --base-url, or use --offline, which needs no model")
	case config.APIKey != "" && config.KeyName == "DOCAGENT_API_KEY" && base.fromDotenv && !a.env.FromDotenv(config.KeyName):
		return usageError("only .env names the model server %s, so DOCAGENT_API_KEY does not go there; pass --base-url %[1]s to allow it", address.Redacted())
	case strings.ContainsFunc(config.APIKey, func(r rune) bool { return r <= ' ' || r > '~' }):
		return usageError("%s holds a space or a character that no key has, such as a curly quote; copy it again", config.KeyName)
	}
	return nil
}
