// Package testbin builds the real docagent binary for tests and benchmarks.
package testbin

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Path returns the binary's path.
func Path(t testing.TB) string {
	t.Helper()
	path, err := Build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Root returns the checkout's folder. It asks the Go tool, as -trimpath leaves no path in the program.
var Root = sync.OnceValue(func() string {
	list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}")
	list.Dir, list.Env = startingDir, startingEnv
	dir, _ := list.Output() // outside a checkout, Build fails and says why
	return strings.TrimSpace(string(dir))
})

// Build compiles docagent once a process. Packages under test share the
// result, which the Go tool links again only when the source has changed.
var Build = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	dir := filepath.Join(cache, "docagent-test", fmt.Sprintf("%.6x", sha256.Sum256([]byte(Root()))))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	path := filepath.Join(dir, "docagent")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	build := exec.Command("go", "build", "-o", path, ".")
	build.Dir, build.Env = Root(), append(startingEnv, "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build docagent: %w\n%s", err, output)
	}
	return path, nil
})

// These are taken before any test changes its folder, or moves HOME and Go's caches with it.
var (
	startingEnv    = os.Environ()
	startingDir, _ = os.Getwd()
)

// Env returns an environment that holds none of the developer's settings or
// keys, keeps every file under home, and cannot reach a model by accident.
func Env(home string, extra ...string) []string {
	env := []string{
		"HOME=" + home,
		"XDG_STATE_HOME=" + filepath.Join(home, ".local", "state"),
		"DOCAGENT_CACHE_DIR=" + filepath.Join(home, ".cache", "docagent"),
		"DOCAGENT_BASE_URL=http://127.0.0.1:1/v1",
		"HTTPS_PROXY=http://127.0.0.1:1",
		"TERM=xterm-256color",
	}
	for _, entry := range startingEnv {
		switch name, _, _ := strings.Cut(entry, "="); strings.ToUpper(name) {
		case "PATH", "SYSTEMROOT", "TMPDIR", "FASTMCP_CHECK_FOR_UPDATES":
			env = append(env, entry)
		}
	}
	return append(env, extra...)
}
