// Package config resolves docagent's settings. A flag beats the environment,
// which beats ./.env, which beats the config file. Each value knows where it
// came from, since a cloned repository can bring a .env, and [Value.trust] limits
// what such a file may decide.
package config

import (
	"os"
	"strings"
)

// The defaults that the help text shows.
const (
	DefaultDocs          = "./docs"
	DefaultMaxIterations = 8
	DefaultJobs          = 4
)

// A Key names a setting. It is the long name of the setting's flag, if it has one.
type Key string

// The settings.
const (
	Profile Key = "profile"

	Docs     Key = "docs"
	Exclude  Key = "exclude"
	In       Key = "in"
	Since    Key = "since"
	Until    Key = "until"
	MaxPages Key = "max-pages"
	Refresh  Key = "refresh"
	CacheDir Key = "cache-dir"
	LogDir   Key = "log-dir"
	NoLog    Key = "no-log"
	NoMask   Key = "no-mask"
	OCR      Key = "ocr"

	ModelName       Key = "model"
	VisionModel     Key = "vision-model"
	BaseURL         Key = "base-url"
	APIKeyEnv       Key = "api-key-env"
	Budget          Key = "budget"
	MaxTokens       Key = "max-tokens"
	Temperature     Key = "temperature"
	ReasoningEffort Key = "reasoning-effort"

	EmbedModel  Key = "embed-model"
	EmbedURL    Key = "embed-url"
	EmbedKeyEnv Key = "embed-key-env"
	EmbedAll    Key = "embed-all"

	MaxIterations Key = "max-iterations"
	Timeout       Key = "timeout"
	System        Key = "system"
	Tools         Key = "tools"
	Allow         Key = "allow"
	NoPrefetch    Key = "no-prefetch"
	Jobs          Key = "jobs"

	Remote      Key = "remote"
	Stdio       Key = "stdio"
	Server      Key = "server"
	MCPConfig   Key = "mcp-config"
	Header      Key = "header"
	ToolTimeout Key = "tool-timeout"
	Transport   Key = "transport"
)

// variables names the environment variable behind each setting that has one.
var variables = map[Key]string{
	Docs: "DOCAGENT_DOCS", CacheDir: "DOCAGENT_CACHE_DIR", LogDir: "DOCAGENT_LOG_DIR",
	ModelName: "DOCAGENT_MODEL", BaseURL: "DOCAGENT_BASE_URL", Budget: "DOCAGENT_BUDGET",
	VisionModel: "DOCAGENT_VISION_MODEL", EmbedModel: "DOCAGENT_EMBED_MODEL", EmbedURL: "DOCAGENT_EMBED_URL",
	ToolTimeout: "DOCAGENT_TOOL_TIMEOUT",
}

// Settings are the values that one command runs with. They are checked only
// when they are asked for, so that a bad budget does not stop a search.
type Settings struct {
	values map[Key][]Value
	dotenv map[string]string
	file   file
	// profile is the one in use, if any.
	profile table
}

// Load resolves the settings from the flags and their defaults, the environment
// and the .env file at dotenvPath, which need not exist.
func Load(flags []Value, dotenvPath string) (*Settings, error) {
	dotenv, err := ReadDotenv(dotenvPath)
	s := &Settings{values: map[Key][]Value{}, dotenv: dotenv}
	for _, flag := range flags {
		s.values[flag.Key] = append(s.values[flag.Key], flag)
	}
	for key, name := range variables {
		if value := s.Variable(name); value.IsSet() && !s.isGiven(key) {
			value.Key = key
			s.values[key] = []Value{value}
		}
	}
	return s, err
}

// isGiven reports whether a setting has a value so far. An empty flag is what a script
// passes for a shell variable that is unset, but it must not lead to other documents or servers.
func (s *Settings) isGiven(key Key) bool {
	value := s.Get(key)
	return value.IsSet() && (value.Text != "" || key == Docs || key == Remote)
}

// DefaultTo gives a value to a setting that has none.
func (s *Settings) DefaultTo(key Key, text string) {
	if len(s.values[key]) == 0 {
		s.values[key] = []Value{{Key: key, Name: string(key), Text: text}}
	}
}

// All returns every value of a setting that may be repeated.
func (s *Settings) All(key Key) []Value { return s.values[key] }

// Get returns a setting's value: the last, if it was repeated.
func (s *Settings) Get(key Key) Value {
	if values := s.values[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return Value{Key: key, Name: string(key)}
}

// Bool reports whether a switch is on.
func (s *Settings) Bool(key Key) bool { return s.Get(key).Bool() }

// List reads a setting that may be repeated, or written as A,B.
func (s *Settings) List(key Key) (items []string) {
	for _, value := range s.values[key] {
		items = append(items, strings.FieldsFunc(value.Text, func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	return items
}

// Variable looks a name up in the environment, and then in .env. An empty variable counts as unset.
func (s *Settings) Variable(name string) Value {
	if text := strings.TrimSpace(os.Getenv(name)); text != "" {
		return Value{Name: name, Text: text, Origin: Environment}
	}
	if text := s.dotenv[name]; text != "" {
		return Value{Name: name, Text: text, Origin: Dotenv}
	}
	return Value{Name: name}
}
