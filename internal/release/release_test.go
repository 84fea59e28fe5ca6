package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var program = []file{{"docagent", 0o755, []byte("code")}}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTarKeepsTheBinaryExecutable(t *testing.T) {
	r := tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(packTar("top", program))))))
	header := must(r.Next())
	if content := must(io.ReadAll(r)); header.Name != "top/docagent" || header.Mode != 0o755 || string(content) != "code" {
		t.Errorf("got %+v holding %q", header, content)
	}
}

func TestZip(t *testing.T) {
	archive := must(packZip("top", program))
	r := must(zip.NewReader(bytes.NewReader(archive), int64(len(archive))))
	if content := must(fs.ReadFile(r, "top/docagent")); string(content) != "code" {
		t.Errorf("got %q", content)
	}
}

func TestChecksums(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "docagent_a_b.zip"), []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := writeChecksums(dir); err != nil {
		t.Fatal(err)
	}
	const want = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  docagent_a_b.zip\n"
	if got := must(os.ReadFile(filepath.Join(dir, "checksums.txt"))); string(got) != want {
		t.Errorf("got %q", got)
	}
}

func TestUnknownPlatform(t *testing.T) {
	if err := release([]string{"linux"}); err == nil || !strings.Contains(err.Error(), "choose from linux/amd64") {
		t.Errorf("got %v", err)
	}
}
