package launch

import (
	"os"
	"strings"
	"testing"
)

func TestEditorArguments(t *testing.T) {
	for editor, want := range map[string]string{
		"/usr/bin/nvim": "+7 /a.md", "Code.cmd": "--goto /a.md:7", "hx": "/a.md:7", "goland": "--line 7 /a.md", "notepad.exe": "/a.md",
	} {
		if got := strings.Join(File("/a.md").editorArguments(editor, 7), " "); got != want {
			t.Errorf("%s: got %q, want %q", editor, got, want)
		}
	}
}

func TestProgramsAreNeitherViewedNorLinked(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"setup.command", "a #1.PDF"} {
		if err := os.WriteFile(name, nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if file, ok := Find("a #1.PDF"); !ok || !file.HasViewer() || !strings.HasSuffix(file.URL(), "/a%20%231.PDF") {
		t.Errorf("a document: %q, %v", file.URL(), ok)
	}
	if file, _ := Find("a #1.PDF"); !strings.HasSuffix(file.URLOfPage(19), "%231.PDF#page=19") || file.URLOfPage(0) != file.URL() {
		t.Errorf("a page: %q", file.URLOfPage(19))
	}
	names := []string{"setup.command"}
	if os.Symlink("setup.command", "report.pdf") == nil { // Windows may not allow it
		names = append(names, "report.pdf")
	}
	for _, name := range names {
		if file, ok := Find(name); !ok || file.URL() != "" || file.HasViewer() {
			t.Errorf("%s: found %v, at %q", name, ok, file.URL())
		}
	}
	if _, ok := Find("."); ok {
		t.Error("a folder is no file")
	}
}
