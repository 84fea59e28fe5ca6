package cli

import (
	"os"
	"strings"
	"testing"
)

func TestRestOfLoop(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, dir := range []string{"2023", "2024"} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct{ piped, question, source, want string }{
		{"Who pays?\nHow long is the warranty\n", "When does it open?", "", "questions"},
		{"Who pays?", "When does it open?", "", "questions"},
		{"Wer zahlt?\nWann öffnet es?", "Garantie", "", "questions"},
		{"b.pdf\nc.pdf", "Summarise a.pdf.", "", "paths"},
		{"2024", "What was the total?", "2023", "paths"},

		{"Who pays?\nWhy?", "Which of these are about billing?", "", ""},
		{"Who pays?\nWhy?", "Translate to French", "", ""},
		{"Why is the sky blue?", "Is this covered?", "", ""},
		{"Who pays?\nThe buyer.\nWhen?\nAt once.", "Who pays?", "", ""},
		{"--- a.go\n+++ a.go\n+why?", "What changed in a.go?", "", ""},
		{"a.go\nb.go", "Which are tests?", "", ""},
		{"a.go\nb.go", "Is a.go there?", "", ""},
	} {
		if got := restOfLoop(test.piped, test.question, append(strings.Fields(test.question), test.source)); got != test.want {
			t.Errorf("%q with %q: got %q", test.piped, test.question, got)
		}
	}
}

func TestMistypedCommand(t *testing.T) {
	for line, want := range map[string]string{
		"serach warranty": "search", "raed a.md": "read", "lst docs": "list",
		"what is the warranty": "", "last release date": "", "Search engines?": "", "model prices": "",
	} {
		if got := mistypedCommand(strings.Fields(line), commandNames((&app{}).root().Commands)); got != want {
			t.Errorf("%q: got %q", line, got)
		}
	}
}
