package mask_test

import (
	"testing"

	"docagent/internal/mask"
)

func TestAKeyThatWraps(t *testing.T) {
	const first, masked = "API_KEY=sk-proj-qZyL4tR8wB2m\n", "API_KEY=[masked]\n"
	for rest, want := range map[string]string{
		"oaGFOBQToEDnzI44rOceF2jV2tQ0xRTK\n137JkpnJUdQSvFkTc8YMq47iW0ORB58\nxX4kuh\nThen restart.": "[masked]\n[masked]\n[masked]\nThen restart.",
		"oaGFOBQToEDnzI44rOceF2jV, and restart.":                                                   "[masked], and restart.",
		"Restart the server.":                                                                      "",
		"REGION=euWest1aZone4b9c":                                                                  "",
		"i0VpEBOWfb4ZA7k2Lm | north":                                                               "",
		"\noaGFOBQToEDnzI44rOceF2jV2tQ0xRTK":                                                       "",
	} {
		if want == "" {
			want = rest
		}
		if got := (mask.Masker{}).Text(first + rest); got != masked+want {
			t.Errorf("got %q, want %q", got, masked+want)
		}
	}
}
