package cli

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os/exec"
	"testing"

	"docagent/internal/testbin"
)

func TestReadAMemberOfAPipedArchive(t *testing.T) {
	var archive bytes.Buffer
	zipped := zip.NewWriter(&archive)
	member, err := zipped.Create("notes/a.md")
	if err != nil {
		t.Fatal(err)
	}
	_, err = io.WriteString(member, "one\ntwo\n")
	if err := errors.Join(err, zipped.Close()); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(testbin.Path(t), "read", "stdin/notes/a.md:2-2")
	command.Dir, command.Env, command.Stdin = t.TempDir(), testbin.Env(t.TempDir()), &archive
	if output, err := command.CombinedOutput(); err != nil || string(output) != "2\ttwo\n" {
		t.Errorf("got %q, %v", output, err)
	}
}
