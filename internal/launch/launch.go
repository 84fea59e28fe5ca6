// Package launch shows a file in the user's editor or the system's viewer. It
// uses no shell, and passes only absolute paths, which cannot be taken for options.
package launch

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"docagent/internal/format"
	"docagent/mcpclient"
)

// run lists the extensions of the files that a system runs when it is asked to open them.
const run = ".bat .cmd .com .command .desktop .hta .inetloc .fileloc .js .jse .jnlp .pl .ps1 .py .pyw .rb .reg .scf .scpt " +
	".sh .bash .zsh .terminal .tool .url .vb .vbe .vbs .webloc .wsf .wsh"

// A File is a regular file's absolute path, with links followed, so that its
// extension is the one that the system will go by.
type File string

// Find returns the file at path, if there is one.
func Find(path string) (_ File, ok bool) {
	path, err := filepath.EvalSymlinks(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "", false
	}
	info, err := os.Stat(path)
	return File(path), err == nil && info.Mode().IsRegular()
}

func (f File) endsInOneOf(extensions string) bool {
	return slices.Contains(strings.Fields(extensions), strings.ToLower(filepath.Ext(string(f))))
}

// HasViewer reports whether the file is of a kind that [File.View] shows.
func (f File) HasViewer() bool { return format.Named(filepath.Base(string(f))).HasViewer() }

// URL returns the file's address, or "" if a click on that might run it.
func (f File) URL() string {
	info, err := os.Stat(string(f))
	if err != nil || f.endsInOneOf(run) || filepath.Ext(string(f)) == "" && info.Mode()&0o111 != 0 {
		return ""
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(string(f)), "/")}
	if os.Getenv("SSH_CONNECTION") != "" { // the terminal must not open its own machine's file
		address.Host, _ = os.Hostname()
	}
	return address.String()
}

// URLOfPage is [File.URL] with a page, if the file is a PDF: viewers open it there.
func (f File) URLOfPage(page int) string {
	if page == 0 || format.Named(string(f)) != format.PDF {
		return f.URL()
	}
	return f.URL() + "#page=" + strconv.Itoa(page)
}

// View hands the file to the system's viewer, which runs with the variables of env.
func (f File) View(env []string) error {
	if !f.HasViewer() {
		return fmt.Errorf("%s is no document for a viewer", f)
	}
	command := exec.Command("xdg-open", string(f))
	switch runtime.GOOS {
	case "darwin":
		command = exec.Command("open", string(f))
	case "windows":
		command = exec.Command("rundll32", "url.dll,FileProtocolHandler", f.URL())
	}
	command.Env = env
	ended := make(chan error, 1)
	go func() { ended <- command.Run() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s cannot open it: %w", command.Args[0], err)
		}
	case <-time.After(time.Second): // a viewer may well stay open
	}
	return nil
}

// Edit shows a line of the file in the user's editor, and waits for that to end.
func (f File) Edit(line int, env []string) error {
	words, err := editor()
	if err != nil {
		return err
	}
	command := exec.Command(words[0], append(words[1:], f.editorArguments(words[0], line)...)...)
	command.Env, command.Stdin, command.Stdout, command.Stderr = env, os.Stdin, os.Stdout, os.Stderr
	// Windows runs a batch file, such as VS Code's code.cmd, through its shell.
	if File(command.Path).endsInOneOf(".bat .cmd") && strings.ContainsAny(string(f), "&|<>^%!\"") {
		return fmt.Errorf("%s would read a part of the file's name as a command; set EDITOR to an .exe", words[0])
	}
	if err := command.Run(); err != nil {
		return fmt.Errorf("the editor %s failed: %w; set EDITOR to one that works", words[0], err)
	}
	return nil
}

func editor() ([]string, error) {
	usual := "vi"
	if runtime.GOOS == "windows" {
		usual = "notepad"
	}
	chosen := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), usual)
	if _, err := exec.LookPath(chosen); err == nil { // its path may have spaces
		return []string{chosen}, nil
	}
	words, err := mcpclient.SplitCommand(chosen)
	if err != nil {
		return nil, fmt.Errorf("the editor's command %w", err)
	}
	return words, nil
}

// editorArguments names the file and the line as the editor wants them.
func (f File) editorArguments(editor string, line int) []string {
	path, number := string(f), strconv.Itoa(max(line, 1))
	switch name := strings.ToLower(filepath.Base(editor)); strings.TrimSuffix(name, filepath.Ext(name)) {
	case "code", "code-insiders", "codium", "cursor", "windsurf":
		return []string{"--goto", path + ":" + number}
	case "subl", "zed", "hx", "helix":
		return []string{path + ":" + number}
	case "idea", "goland", "pycharm", "kate", "mate":
		return []string{"--line", number, path}
	case "notepad++":
		return []string{"-n" + number, path}
	case "notepad", "open":
		return []string{path}
	}
	return []string{"+" + number, path}
}
