package localtools

import (
	"strings"
	"testing"
)

func repository() map[string]string {
	files := manual()
	files["README.md"] = "# Quince\n\nQuince backs up mail servers.\n" + strings.Repeat("More follows here.\n", 900)
	files["README.de.md"] = "# Quitte\n"
	files["go.mod"] = "module quince"
	files["it/README.md"] = "# Not the root's\n"
	files["testdata/fixture.txt"] = "Give me an overview of this repo."
	return files
}

func TestAQuestionWithNoGoodMatchGetsTheReadme(t *testing.T) {
	docs := docsOf(t, repository())
	for question, wanted := range map[string]bool{
		"Give me an overview of this repo": true, "zebra": true, "Worum geht es bei diesem backup?": true,
		"How long does parental leave last?": false,
	} {
		result := opening(t, docs, question, 11_000)
		if got := strings.Contains(result.String(), "3\tQuince backs up mail servers."); got != wanted {
			t.Errorf("%s:\n%s", question, result)
		}
		if !strings.Contains(result.Text, "At the top: README.md, README.de.md, go.mod. Subfolders: hr/ (1), it/ (81), testdata/ (1).") {
			t.Errorf("the map is %s", result.Text)
		}
	}
}

func TestAbout(t *testing.T) {
	open := workIn(t, map[string]string{
		"quince/docs/README.md": "# Quince\n", "quince/docs/a.md": "", "hr/leave/a.md": "", "hr/pay.md": "# Pay scales\n",
		"x.zip": zipOf(map[string]string{"x-main/README.md": "# Pears", "x-main/b.md": ""}),
	}, Options{})
	for typed, want := range map[string]string{
		"quince/docs": `quince/docs: "Quince"`, "hr": "hr, with leave, pay.md", "hr/pay.md": `pay.md: "Pay scales"`,
		"x.zip quince/docs": `x.zip, quince/docs: "Pears", "Quince"`,
	} {
		if got := must(open(names(typed))).About(t.Context()); got != want {
			t.Errorf("%s: %s", typed, got)
		}
	}
}
