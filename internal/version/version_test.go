package version

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAnExactVersionOutlivesItsExecutable(t *testing.T) {
	for version, wantSame := range map[string]bool{"v1.2.0": true, "v1.2.0+dirty": false, "devel": false} {
		path := filepath.Join(t.TempDir(), "docagent")
		var builds []string
		for _, code := range []string{"old", "newer"} {
			if err := os.WriteFile(path, []byte(code), 0o600); err != nil {
				t.Fatal(err)
			}
			builds = append(builds, buildOf(version, path))
		}
		if same := builds[0] == builds[1]; same != wantSame {
			t.Errorf("%s: got %q", version, builds)
		}
	}
}
