package ask

import "testing"

func TestIsPublicHTTPS(t *testing.T) {
	for address, want := range map[string]bool{
		"https://docs.example.com/mcp": true, "http://docs.example.com/mcp": false, "https://localhost/mcp": false,
		"https://192.168.1.4/mcp": false, "https://[::1]:8080": false, "https://nas.local": false, "https://intranet": false,
	} {
		if isPublicHTTPS(address) != want {
			t.Errorf("%s: got %v", address, !want)
		}
	}
}
