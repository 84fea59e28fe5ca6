//go:build unix

package cli

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"docagent/internal/llm/llmtest"
	"docagent/internal/ptytest"
)

// talk starts a conversation, and returns a way to enter a line and wait for what it shows.
func talk(t *testing.T, cmd *exec.Cmd) (p *ptytest.Terminal, say func(line, want string)) {
	p = ptytest.Start(t, cmd)
	return p, func(line, want string) {
		t.Helper()
		p.Expect("\n>\n")
		p.Type(line, ptytest.Enter)
		p.Expect(want)
	}
}

func TestSourcesAtATerminal(t *testing.T) {
	d := newDesk(t, llmtest.Script(llmtest.Reply{Text: "The deposit is 450 euros [1]."}))
	filler := strings.Repeat("Tenants undertake miscellaneous responsibilities. ", 6)
	d.write("lease/_a_ é.md", "# Lease\n\n"+filler+"The deposit is 450 euros. \x1b[2J"+filler+"\nSigned.\n")

	p, say := talk(t, d.command("-d", "lease"))
	say("What is the deposit?", "[1] lease/_a_ é.md:1-4\n    3  …")
	p.Expect("deposit is 450 euros.\n       Tenants")
	say("/sources", "  Signed.")
	if raw := p.Raw(); !strings.Contains(raw, "\x1b]8;;file://") || !strings.Contains(raw, "/lease/_a_%20%C3%A9.md\a") || strings.Contains(raw, "\x1b[2J") {
		t.Errorf("no safe link in %q", raw)
	}
	search := ptytest.Start(t, d.command("search", "-d", "lease", "deposit"))
	search.Wait()
	for _, screen := range []string{p.Screen(), search.Screen()} {
		for _, word := range regexp.MustCompile(`\w*(?:aneous|lities)\b|\b(?:misc|resp)\w*`).FindAllString(screen, -1) {
			if word != "miscellaneous" && word != "responsibilities" {
				t.Errorf("%q is a broken word in\n%s", word, screen)
			}
		}
	}
	if got, want := d.output("ask", "-d", "lease", "What is the deposit?"), "The deposit is 450 euros [1].\n\nSources:\n[1] lease/_a_ é.md:1-4\n"; got != want {
		t.Errorf("a pipe got %q, want %q", got, want)
	}
}

func TestOpen(t *testing.T) {
	const text = "Terms\nThe deposit is 450 euros.\n"
	var archive bytes.Buffer
	zipped := zip.NewWriter(&archive)
	member, _ := zipped.Create("terms.txt")
	_, _ = member.Write([]byte(text))
	zipped.Close()

	for _, tc := range []struct{ name, content, want string }{
		{"-c $(date);.txt", text, "edit <-R> <+2> </…/-c $(date);.txt> key= The deposit is 450 euros."},
		{"run.sh", text, "edit <-R> <+2> </…/run.sh>"},
		{"terms.html", "<p>The deposit is 450 euros.</p>", "view </…/terms.html>"},
		{"terms.zip", archive.String(), ".txt> key= The deposit is 450 euros."},
	} {
		t.Run(tc.name, func(t *testing.T) {
			d := newDesk(t, llmtest.Script(llmtest.Reply{Text: "It is 450 euros [1]."}))
			d.write(tc.name, tc.content)
			d.write("bin/edit", "#!/bin/sh\necho \"edit <$1> <$2> </…/${3##/*/}> key=$DOCAGENT_API_KEY $(sed -n 2p \"$3\")\" >opened\n")
			for _, viewer := range []string{"bin/xdg-open", "bin/open"} {
				d.write(viewer, "#!/bin/sh\necho \"view </…/${1##/*/}>\" >opened\n")
			}
			cmd, temporary := d.command("--docs="+tc.name), t.TempDir()
			cmd.Env = append(cmd.Env, "EDITOR=edit -R", "DOCAGENT_API_KEY=k3y-0f-0ur-0wn", "TMPDIR="+temporary, "PATH="+filepath.Join(d.dir, "bin")+":"+os.Getenv("PATH"))

			p, say := talk(t, cmd)
			say("/open 1", "no answer with sources yet")
			say("What is the deposit?", "Sources:")
			say("/open 7", "has no source 7")
			say("/open [1]", "/open [1]\n")
			p.Until("the program has run", func(string) bool {
				opened, _ := os.ReadFile(filepath.Join(d.dir, "opened"))
				return strings.Contains(string(opened), tc.want)
			})
			say("exit", "exit")
			if p.Wait(); len(entries(temporary)) > 0 {
				t.Errorf("left behind: %v", entries(temporary))
			}
		})
	}
}

func TestOpenAWebPage(t *testing.T) {
	d := newDesk(t, llmtest.Script(llmtest.Reply{Text: "It is 450 euros [1]."}))
	d.write("site/index.html", `<h1 id="terms">Terms</h1><p>The deposit is 450 euros.</p>`)
	d.write("browser", "#!/bin/sh\necho \"$1\" >opened\n")
	site := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(d.dir, "site"))))
	defer site.Close()
	cmd := d.command("-d", site.URL)
	cmd.Env = append(cmd.Env, "BROWSER="+filepath.Join(d.dir, "browser"))

	p, say := talk(t, cmd)
	say("What is the deposit?", "Sources:")
	say("/open", "Opening "+site.URL)
	p.Until("the browser has the page", func(string) bool {
		opened, _ := os.ReadFile(filepath.Join(d.dir, "opened"))
		return string(opened) == site.URL+"/#terms\n"
	})
	if !strings.Contains(p.Raw(), "\x1b]8;;"+site.URL+"/#terms\a") {
		t.Errorf("no link in %q", p.Raw())
	}
}

func entries(dir string) []os.DirEntry {
	found, _ := os.ReadDir(dir)
	return found
}

func TestTypedLinesAreRecalled(t *testing.T) {
	d := newDesk(t, llmtest.Script(llmtest.Reply{Text: "Heard."}))
	for _, run := range [][]string{{"Kept?"}, {"Is k3y-0f-0ur-0wn my key?"}, {"Off the record?", "--no-log"}} {
		cmd := d.command(run[1:]...)
		cmd.Env = append(cmd.Env, "DOCAGENT_API_KEY=k3y-0f-0ur-0wn")
		p, say := talk(t, cmd)
		say(run[0], "Heard.")
		say("exit", "exit")
		p.Wait()
	}
	if kept, err := os.ReadFile(filepath.Join(d.dir, ".local/state/docagent/history")); string(kept) != "\"Kept?\"\n" {
		t.Errorf("the history is %q, %v", kept, err)
	}
	p, _ := talk(t, d.command())
	p.Expect("\n>\n")
	p.Type(ptytest.Up)
	p.Expect("> Kept?")
}

func TestPreviewLeavesOutTheNotFoundPrefix(t *testing.T) {
	d := newDesk(t, llmtest.Script(llmtest.Reply{Text: "**NOT FOUND:** The lease is silent ", Then: "hang"}))
	p := ptytest.Start(t, d.command("ask", "Pets?"))
	p.Expect("The lease is silent")
	if strings.Contains(p.Raw(), "NOT") {
		t.Errorf("the terminal got %q", p.Raw())
	}
}

func TestAddASource(t *testing.T) {
	d := newDesk(t, llmtest.Script(
		llmtest.Reply{Text: "The deposit is 450 euros [1]."},
		llmtest.Reply{Text: "It was 450 euros [lease/terms.md:1], and is 500 euros [new terms.md:1]."},
	))
	d.write("lease/terms.md", "The deposit is 450 euros.\n")
	d.write("new terms.md", "The deposit rises to 500 euros.\n")

	p, say := talk(t, d.command("-d", "lease"))
	say("What is the deposit?", "[1] lease/terms.md:1-1")
	say("/add missing.md", "missing.md")
	p.Expect("\n>\n")
	p.Type("/s", "\t")
	p.Expect("> /s\n/sources  /save")
	p.Type("\x7f", "a", "\t", "ne", "\t")
	p.Expect("> /add new terms.md")
	p.Type(ptytest.Enter)
	p.Expect("Ask about lease, new terms.md.")
	say("/sources", "[1] lease/terms.md:1-1\n  The deposit")
	say("Does the deposit rise?", "It was 450 euros [1], and is 500 euros [2].")
	p.Expect("[2] new terms.md:1-1")
	if screen := p.Screen(); strings.Contains(screen, "unverified") || strings.Contains(screen, "lease/lease") {
		t.Errorf("an earlier source was lost:\n%s", screen)
	}
	say("/save new terms.md", "docagent: ")
	say("/save talk.md", "The report is in talk.md")
	saved, _ := os.ReadFile(filepath.Join(d.dir, "talk.md"))
	for _, want := range []string{"What is the deposit?", "Does the deposit rise?", "lease/terms.md", "The deposit rises to"} {
		if !strings.Contains(string(saved), want) {
			t.Errorf("the report lacks %q:\n%s", want, saved)
		}
	}
	if kept, _ := os.ReadFile(filepath.Join(d.dir, "new terms.md")); string(kept) != "The deposit rises to 500 euros.\n" {
		t.Errorf("a source became %q", kept)
	}
}

func TestAPreviewIsPlainText(t *testing.T) {
	d := newDesk(t, llmtest.Script(llmtest.Reply{Text: "In 2024 the deposit is 450 euros [1]."}))
	d.write("lease/terms.md", "# Deposit for 2024\n\n+ The **deposit** is [450 euros](https://bank.test/)\\.\n")
	p, say := talk(t, d.command("-d", "lease"))
	say("What is the deposit?", "Sources:")
	p.Expect("    3  The deposit is 450 euros.\n")
}
