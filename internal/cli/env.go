package cli

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"

	"github.com/joho/godotenv"

	"docagent/internal/plaintext"
)

const maxDotenvBytes = 1 << 20

// environment is the process's variables, with those of ./.env behind them.
type environment struct {
	dotenv map[string]string
}

// Get returns a variable's value. An empty variable counts as unset.
func (e environment) Get(name string) string {
	if value := strings.TrimSpace(os.Getenv(name)); value != "" {
		return value
	}
	return e.dotenv[name]
}

// FromDotenv reports whether only .env names the variable. A cloned
// repository can bring such a value, so it is trusted less.
func (e environment) FromDotenv(name string) bool {
	return strings.TrimSpace(os.Getenv(name)) == "" && e.dotenv[name] != ""
}

// secrets returns a replacer that blots out our keys, and any others given.
func (e environment) secrets(others ...string) *strings.Replacer {
	for _, name := range []string{"GROQ_API_KEY", "DOCAGENT_API_KEY", "DOCS_MCP_TOKEN", "DOCAGENT_SERVE_TOKEN", "NEO4J_PASSWORD"} {
		others = append(others, e.Get(name), e.dotenv[name])
	}
	var pairs []string
	for _, secret := range others {
		if !isStandIn(secret) {
			quoted, _ := json.Marshal(secret) // as it stands in a log
			pairs = append(pairs, secret, "[redacted]", string(quoted[1:len(quoted)-1]), "[redacted]")
		}
	}
	return strings.NewReplacer(pairs...)
}

// isStandIn reports whether a key is as short as "x" or as plain as "password".
// Blotting that out would garble ordinary text, and give the key away.
func isStandIn(key string) bool {
	return len(key) < 8 || len(key) < 11 && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz") == ""
}

func loadEnvironment(path string) (environment, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // a Python virtualenv is often named .env
		return environment{}, nil
	}
	if info.Size() > maxDotenvBytes {
		return environment{}, usageError("%s is larger than 1 MB; it should hold only NAME=value lines", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return environment{}, usageError("%w", err)
	}
	text, err := plaintext.Decode(data)
	if err != nil {
		return environment{}, usageError("%s: %w", path, err)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) + "\n"
	values, err := parseDotenv(text)
	if err != nil { // its text quotes the rest of the file, keys and all
		return environment{}, usageError("%s line %d is not NAME=value, or has an unclosed quote; fix it or put # before it", path, firstBadLine(text))
	}
	return environment{values}, nil
}

// parseDotenv hides from godotenv what it would misread: "$" in a password,
// "\" in a Windows path, and a comment after an empty value.
func parseDotenv(text string) (map[string]string, error) {
	const dollar, backslash = "\ue000", "\ue001"
	hide := strings.NewReplacer("${", "${", `\"`, `\"`, `\$`, dollar, "$", dollar, `\`, backslash)
	// A name that the file does not define stays as written, and does not vanish from a path.
	text = regexp.MustCompile(`\$\{\w*`).ReplaceAllStringFunc(text, func(reference string) string {
		if strings.Contains(text, reference[2:]+"=") {
			return reference
		}
		return dollar + reference[1:]
	})
	reveal := strings.NewReplacer(dollar, "$", backslash, `\`)
	comments := regexp.MustCompile(`(?m)^([^'"\n]*?)[ \t]#.*$`)

	values, err := godotenv.Unmarshal(comments.ReplaceAllString(hide.Replace(text), "$1"))
	for name, value := range values {
		values[name] = reveal.Replace(value)
	}
	return values, err
}

// firstBadLine finds where the entry that never parses begins.
func firstBadLine(text string) int {
	const longestEntry = 200 // lines; room for a quoted certificate
	lines := strings.SplitAfter(text, "\n")
	start := 0
	for end := 1; end <= min(len(lines), start+longestEntry); end++ {
		if _, err := parseDotenv(strings.Join(lines[start:end], "")); err == nil {
			start = end
		}
	}
	return start + 1
}
