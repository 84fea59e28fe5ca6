package lang

import "testing"

func TestItemMarker(t *testing.T) {
	for _, tc := range []struct {
		line, marker string
		place        int
	}{
		{"- a", "-", 0}, {"➢\ta", "➢", 0}, {"12. a", "12.", 12}, {`3\. a`, `3\.`, 3}, {"(c) a", "(c)", 3}, {"B) a", "B)", 0}, {"2.1. a", "2.1.", 0},
		{"-5 is low", "", 0}, {"2021. Then", "", 0}, {"J. Smith", "", 0}, {"3.5 million", "", 0}, {"-", "", 0}, {"() a", "", 0},
	} {
		if marker, place := ItemMarker(tc.line); marker != tc.marker || place != tc.place {
			t.Errorf("%q: got %q, %d", tc.line, marker, place)
		}
	}
}
