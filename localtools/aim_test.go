package localtools

import (
	"encoding/json"
	"strings"
	"testing"

	"docagent/agent"
)

func TestTheOpeningHoldsWhatAQuestionIsAimedAt(t *testing.T) {
	files := manual()
	files["hr/sick.md"] = "# Sickness\n\nSick leave lasts 9 days.\n"
	files["projects.md"] = "# Projects\n\nThe Falcon migration project is led by Ingrid Olsen.\n"
	files["staff.md"] = "# Staff\n\nIngrid Olsen sits in the Bergen office.\n"
	files["terms.md"] = "# 1 Scope\n\nAll of it.\n\n# 2 Money\n\nPay in a month.\n\nInterest is due after that.\n"
	docs := docsOf(t, files)
	for _, c := range []struct {
		question      string
		earlier, want []string
	}{
		{"Who leads the Falcon migration project, and how long is a backup?", nil, []string{"Ingrid Olsen", "hours"}},
		{"In which office is the person who leads the Falcon migration project?", nil, []string{"led by Ingrid", "Bergen"}},
		{"What does section 2 of terms.md say?", nil, []string{"Pay in a month", "Interest is due"}},
		{"and how long is it?", []string{"Who gets parental leave?"}, []string{"16 weeks"}},
	} {
		arguments, _ := json.Marshal(agent.OpeningSearch{Query: c.question, OpeningBytes: 6000})
		result, err := docs.searchTool().Call(agent.WithHints(t.Context(), agent.Hints{Earlier: c.earlier, SearchBytes: 2400}), arguments)
		for _, want := range c.want {
			if err != nil || !strings.Contains(result.String(), want) {
				t.Errorf("%q lacks %q: %v\n%s", c.question, want, err, result)
			}
		}
	}
}
