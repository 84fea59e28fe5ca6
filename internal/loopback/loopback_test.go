package loopback

import "testing"

func TestIsHost(t *testing.T) {
	for host, want := range map[string]bool{
		"LocalHost": true, "127.0.0.2": true, "::1": true,
		"": false, "0.0.0.0": false, "localhost.example.com": false, "127.0.0.1.example.com": false,
	} {
		if IsHost(host) != want {
			t.Errorf("IsHost(%q) is %v", host, !want)
		}
	}
}
