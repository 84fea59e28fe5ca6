// Package mask finds secrets in text and puts [Mark] in their place. It never
// adds or removes a line.
package mask

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// Mark stands where a secret stood.
const Mark = "[masked]"

// A Masker says what to mask. The zero value masks whatever looks like a secret.
type Masker struct {
	// Known are secrets to mask wherever they occur, such as the run's own keys.
	// Stand-ins such as "x" or "password" are passed over: masking them would
	// garble ordinary text, and give them away.
	Known []string
	// KeysOnly leaves all but private keys and the known secrets as they are.
	KeysOnly bool
	// ReadsEnvironment has an environment file masked like other settings, and not left out.
	ReadsEnvironment bool
}

// Text masks a text of any number of lines.
func (m Masker) Text(text string) string { return m.Document("").Text(text) }

// Literals returns the spellings of the known secrets that only knowing them
// gives away. Text that another Masker has been through may still hold these.
func (m Masker) Literals() []string {
	blind := Masker{KeysOnly: m.KeysOnly}
	return slices.DeleteFunc(m.spellings(), func(secret string) bool {
		return blind.Text("x"+secret+"x") == "x"+Mark
	})
}

// spellings returns the known secrets as they are, and as JSON and URLs hold them.
func (m Masker) spellings() (all []string) {
	for _, secret := range m.Known {
		if !IsStandIn(secret) {
			quoted, _ := json.Marshal(secret) // a string cannot fail
			all = append(all, secret, string(quoted[1:len(quoted)-1]), url.QueryEscape(secret))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// IsStandIn reports whether a key is as short as "x" or as plain as "password".
func IsStandIn(key string) bool {
	return len(key) < 8 || len(key) < 11 && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz") == ""
}

// A Span is the place of a secret in a line, in bytes.
type Span struct{ Start, End int }

// Apply masks the spans of text, which may overlap. A span that starts before
// the text goes on from an earlier piece of the line, which has its mark.
func Apply(text string, spans []Span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	var out strings.Builder
	done := 0
	for _, span := range spans {
		if span.Start >= done && span.Start < len(text) {
			out.WriteString(text[done:span.Start])
			out.WriteString(Mark)
		}
		if span.Start < len(text) {
			done = max(done, min(span.End, len(text)))
		}
	}
	return out.String() + text[done:]
}
