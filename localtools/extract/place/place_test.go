package place_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"docagent/internal/mask"
	"docagent/localtools/extract/layout"
	"docagent/localtools/extract/place"
)

// hidden returns the drawn words with a * for each that is hidden, or "refused".
func hidden(drawn []string, lines ...string) string {
	var words []place.Word
	for i, text := range drawn {
		words = append(words, place.Word{Text: text, Box: layout.Box{Left: float32(i)}})
	}
	boxes, ok := place.Match(words, lines).Hidden(func(int) bool { return true })
	if !ok {
		return "refused"
	}
	shown := slices.Clone(drawn)
	for _, box := range boxes {
		shown[int(box.Left)] = "*"
	}
	return strings.Join(shown, " ")
}

func TestHidden(t *testing.T) {
	for _, c := range []struct{ drawn, text, want string }{
		{"• the inter- national 10 6 ﬁle - token: abc", "• the international 10^6 file - token: [masked]", "• the inter- national 10 6 ﬁle - token: *"},
		{"admin admin north", "north | admin | [masked]", "* * north"},
		{"pin: !?!? then", "pin: [masked] then", "pin: * then"},
		{"pin:!?!? then", "pin:[masked] then", "* then"},
		{"the old key k9 north gate", "the north gate | old key | [masked]", "the old key * north gate"},
		{"pin: 1234 of 12345", "pin: [masked] of 12345", "pin: * of 12345"},
		{"password:", "password: [masked]", "refused"},
		{"Main Main", "Main | Main\n[masked]", "refused"},
	} {
		if got := hidden(strings.Fields(c.drawn), strings.Split(c.text, "\n")...); got != c.want {
			t.Errorf("%q read as %q gave %q, want %q", c.drawn, c.text, got, c.want)
		}
	}
}

func TestNoOrderOfDrawingShowsASecret(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	vocabulary := strings.Fields("a ab abc 1 12 123 $ key keys quay")
	for range 3000 {
		text, secrets := make([]string, 2+random.IntN(12)), map[int]bool{}
		drawn, order := make([]string, len(text)), random.Perm(len(text))
		for i := range text {
			text[i] = vocabulary[random.IntN(len(vocabulary))]
			drawn[order[i]] = text[i]
			if text[i] != "$" && random.IntN(5) == 0 {
				text[i], secrets[order[i]] = mask.Mark, true
			}
		}
		got := hidden(drawn, strings.Join(text, " "))
		for i, word := range strings.Fields(got) {
			if secrets[i] && word != "*" && got != "refused" {
				t.Fatalf("%q read as %q gave %q", drawn, text, got)
			}
		}
	}
}

func TestAroundHidesTheOtherColumn(t *testing.T) {
	at := func(text string, left, top float32) place.Word {
		return place.Word{Text: text, Box: layout.Box{Left: left, Top: top, Right: left + 0.1, Bottom: top + 0.01}}
	}
	// The cited lines run from the foot of one column to the head of the next, and the text lacks a word of one.
	words := []place.Word{at("earlier", 0.1, 0.1), at("fares", 0.1, 0.9), at("never", 0.21, 0.9), at("rose", 0.6, 0.1), at("later", 0.6, 0.9)}
	page := place.Match(words, []string{"earlier", "fares", "rose", "later"})
	if _, others := page.Around(page.Lines(1, 2), 1, 2); !slices.Equal(others, []layout.Box{words[0].Box, words[4].Box}) {
		t.Errorf("got %v", others)
	}
}
