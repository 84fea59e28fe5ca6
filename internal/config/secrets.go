package config

import (
	"encoding/json"
	"strings"
)

// Secrets returns the keys that docagent itself holds. One in .env counts even
// when the environment overrides it.
func (s *Settings) Secrets() (secrets []string) {
	for _, name := range []string{groqKey, otherKey, "DOCS_MCP_TOKEN", "DOCAGENT_SERVE_TOKEN", "NEO4J_PASSWORD"} {
		for _, secret := range []string{s.Variable(name).Text, s.dotenv[name]} {
			if !isStandIn(secret) {
				secrets = append(secrets, secret)
			}
		}
	}
	return secrets
}

// Redactor returns a replacer that blots out our keys, and any others given.
func (s *Settings) Redactor(others ...string) *strings.Replacer {
	var pairs []string
	for _, secret := range append(others, s.Secrets()...) {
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
