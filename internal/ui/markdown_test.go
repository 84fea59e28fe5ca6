package ui

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"docagent/internal/ptytest"
)

var markdownCases = []struct{ name, source, want string }{
	{"prose", "# Title\n\nSome **bold** and `code` in a line that has to wrap.", "Title\n\nSome bold and code in a line\nthat has to wrap."},
	{"lists", "9. nine\n10. ten, which is long enough to wrap\n    - inner", " 9. nine\n10. ten, which is long enough\n    to wrap\n    • inner"},
	{"quote", "> one\n>\n> two", "│ one\n│\n│ two"},
	{"code", "```sh\nfind . -name '*.go' -o -name '*.md' | wc\n\n\tx\n```", "  find . -name '*.go' -o -name '*.md' | wc\n\n      x"},
	{"wide", "see 日本語の文章はどこでも折り返すことができます", "see 日本語の文章はどこでも折り\n返すことができます"},
	{"hyphens", "it is described in the file how-to-run.md", "it is described in the file\nhow-to-run.md"},
	{"sources", "Yes [1][2].\n\n[1] a/__init__.py:1-3\n[2] b_c_d.md:4-9\n\n[3]: notes.md", "Yes [1][2].\n\n[1] a/__init__.py:1-3\n[2] b_c_d.md:4-9\n\n[3]: notes.md"},
	{"not markup", "<name> 2*3*4 2**3**4\nsrc/*/*.go ~5 ~6\n\n<div>x</div>", "<name> 2*3*4 2**3**4\nsrc/*/*.go ~5 ~6\n\n<div>x</div>"},
	{"link", "[bank](http://evil.test)", "[bank](http://evil.test)"},
	{"controls", "a\x1b[2Jb &#27;[2Jc &amp; d", "ab [2Jc & d"},
	{"table", "| 名前 | n |\n|---|--:|\n| a | 100 |\n| `b\\|c` | 2 |", "名前    n\n────  ───\na     100\nb|c     2"},
	{"wrapped table", "|k|v|\n|-|-|\n|a|one two three four five six seven|\n|b|x<br>y|", "k  v\n─  ───────────────────────────\na  one two three four five six\n   seven\n\nb  x\n   y"},
	{"untidy table", "Two:\na | b\n:-|:-:\n1 | 2 | 3\n| - x |", "Two:\na    b\n───  ─  ─\n1    2  3\n- x"},
	{"table too wide", "|first column|second column|third column|\n|-|-|-|\n|a|b|c|", "first column: a\nsecond column: b\nthird column: c"},
}

func TestMarkdownLayout(t *testing.T) {
	for _, test := range markdownCases {
		styled := strings.Join(renderMarkdown(&Stream{Color: true}, test.source, 30), "\n")
		if diff := cmp.Diff(test.want, ansi.Strip(styled)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestMarkdownWithoutColourKeepsItsMarks(t *testing.T) {
	got := renderMarkdown(&Stream{}, "## Title\nRun `ls`, **now**.", 30)
	if diff := cmp.Diff([]string{"## Title", "", "Run `ls`, now."}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, test := range markdownCases {
		f.Add(test.source, uint8(30))
	}
	f.Fuzz(func(t *testing.T, source string, width uint8) {
		for _, line := range renderMarkdown(&Stream{}, source, int(width)) {
			if line != Clean(line) || strings.ContainsAny(line, "\n\t") {
				t.Errorf("the line %q holds a control character", line)
			}
		}
	})
}

func TestAPipeGetsOnlyTheFinishedAnswer(t *testing.T) {
	var out strings.Builder
	pipe := NewStream(&out)
	answer := NewLiveAnswer(pipe)
	answer.Write("Let me look")
	answer.Discard()
	if got := out.String() + Markdown(pipe, "**Yes** [1]"); got != "**Yes** [1]\n" {
		t.Errorf("got %q", got)
	}
}

func TestATallAnswerIsShownLiveAndLeftOnce(t *testing.T) {
	var text, want strings.Builder
	for n := range 3 * ptytest.Rows {
		fmt.Fprintf(&text, "- item **%d**\n", n)
		fmt.Fprintf(&want, "• item %d\n", n)
	}
	p := atTerminal(t, func() {
		awaitEnter := func() { _, _ = io.ReadFull(os.Stdin, make([]byte, 1)) }
		fmt.Println("before")
		screen := NewStream(os.Stdout)
		answer := NewLiveAnswer(screen)
		answer.Write(strings.Repeat("commentary\n", 2*ptytest.Rows))
		awaitEnter()
		answer.Discard()
		for line := range strings.Lines(text.String()) {
			answer.Write(line)
		}
		awaitEnter()
		answer.Discard()
		fmt.Print(Markdown(screen, text.String()+"\n[1] a.md:1-2"))
	})
	p.Expect("commentary")
	p.Type(ptytest.Enter)
	p.Expect("• item 71")
	p.Type(ptytest.Enter)
	p.Wait()
	if diff := cmp.Diff("before\n"+want.String()+"\n[1] a.md:1-2", p.Screen()); diff != "" {
		t.Error(diff)
	}
}
