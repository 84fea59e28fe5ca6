package query

import "testing"

func TestAsksAboutPicture(t *testing.T) {
	for question, want := range map[string]bool{
		"Which bar is tallest in the chart?":     true,
		"What does Figure 3 show?":               true,
		"Who is in the picture?":                 true,
		"Which region on the map is largest?":    true,
		"¿Qué muestra el gráfico?":               true,
		"Что показано на рисунке?":               true,
		"图中有几个人？":                                true,
		"How do I figure out the fare?":          false,
		"What is the revenue figure for 2020?":   false,
		"How can I improve the picture quality?": false,
		"How do I map a port?":                   false,
	} {
		if got := AsksAboutPicture(question); got != want {
			t.Errorf("%q: got %t", question, got)
		}
	}
}
