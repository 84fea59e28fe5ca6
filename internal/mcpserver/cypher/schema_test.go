package cypher

import "testing"

func TestSpell(t *testing.T) {
	for name, want := range map[string]string{
		"Größe_2":   "Größe_2",
		"2fast":     "`2fast`",
		"two words": "`two words`",
		"a`b":       "`a``b`",
		`a\u0060b`:  "`a\\u005Cu0060b`",
		"a\nb":      "`a\\u000Ab`",
	} {
		if got := spell(name); got != want {
			t.Errorf("spell(%q) = %s, want %s", name, got, want)
		}
	}
}
