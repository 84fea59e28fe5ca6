// Release builds stripped archives of docagent, with their checksums, in dist/.
// Run it at the top of a clone:
//
//	go run ./internal/release                 every platform
//	go run ./internal/release linux/amd64     only those named
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const dist = "dist"

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	if err := release(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(targets []string) error {
	if len(targets) == 0 {
		targets = platforms
	}
	for _, target := range targets {
		if !slices.Contains(platforms, target) {
			return fmt.Errorf("unknown platform %q: choose from %s", target, strings.Join(platforms, ", "))
		}
	}
	manual, err := manualFiles()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dist, 0o755); err != nil {
		return err
	}
	for _, target := range targets {
		goos, goarch, _ := strings.Cut(target, "/")
		binary, err := build(goos, goarch)
		if err != nil {
			return err
		}
		extension, pack := ".tar.gz", packTar
		if goos == "windows" {
			extension, pack = ".zip", packZip
		}
		name := "docagent_" + goos + "_" + goarch
		archive, err := pack(name, append([]file{binary}, manual...))
		if err != nil {
			return err
		}
		path := filepath.Join(dist, name+extension)
		if err := os.WriteFile(path, archive, 0o644); err != nil {
			return err
		}
		fmt.Println(path)
	}
	return writeChecksums(dist)
}

// manualFiles takes only what git tracks, since docs/ is also where people
// drop documents of their own.
func manualFiles() ([]file, error) {
	listed, err := exec.Command("git", "ls-files", "-z", "LICENSE", "README.md", "CHANGELOG.md", "docs", "skills").Output()
	if err != nil || len(listed) == 0 {
		return nil, errors.New("git lists no manual here: run this at the top of a clone")
	}
	var files []file
	for name := range strings.SplitSeq(strings.TrimSuffix(string(listed), "\x00"), "\x00") {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, content})
	}
	return files, nil
}

func build(goos, goarch string) (file, error) {
	dir, err := os.MkdirTemp("", "docagent-release-")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(dir)
	name := "docagent"
	if goos == "windows" {
		name += ".exe"
	}
	path := filepath.Join(dir, name)
	// The tag leaves out a man-page writer that we do not use, and its share of every start.
	command := exec.Command("go", "build", "-buildvcs=true", "-trimpath", "-tags=urfave_cli_no_docs", "-ldflags=-s -w", "-o", path, ".")
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		return file{}, fmt.Errorf("build for %s/%s: %w", goos, goarch, err)
	}
	content, err := os.ReadFile(path)
	return file{name, 0o755, content}, err
}

// writeChecksums lists every archive in dir, in the format of sha256sum.
func writeChecksums(dir string) error {
	archives, err := filepath.Glob(filepath.Join(dir, "docagent_*.*"))
	if err != nil {
		return err
	}
	var sums []byte
	for _, path := range archives {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), filepath.Base(path))
	}
	return os.WriteFile(filepath.Join(dir, "checksums.txt"), sums, 0o644)
}
