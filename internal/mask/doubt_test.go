package mask

import "testing"

func TestDoubtOfOCRHidesNoSecret(t *testing.T) {
	masker := Masker{Known: []string{"own[?]key-12345"}}
	for text, want := range map[string]string{
		"Your temporary password is Hunter2xyz99[?]":                "Your temporary password is [masked]",
		"In 2021[?] the password is Hunter2xyz99[?] until 2023[?].": "In 2021[?] the password is [masked] until 2023[?].",
		"Service | Seats | Password\nChat | 95[?] | Qq77rrt1b[?]\n": "Service | Seats | Password\nChat | 95[?] | [masked]\n",
		"Service | Seats | Password\nMail | 12 | \\| Zx81kkq0a[?]":  "Service | Seats | Password\nMail | 12 | [masked]",
		"PIN: 4417[?]":             "PIN: [masked]",
		"Use own[?]key-12345 here": "Use [masked] here",
		"[?]Revenue was 4,417[?][?] million, and passwords expire in 90[?]": "[?]Revenue was 4,417[?][?] million, and passwords expire in 90[?]",
	} {
		if got := masker.Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
