package cli

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/urfave/cli/v2"

	"docagent/internal/cli/command"
	"docagent/internal/llm/llmtest"
	"docagent/internal/testbin"
	"docagent/mcpclient"
)

const skillPage = "skills/docagent/SKILL.md"

var updateManual = flag.Bool("update-manual", false, "rewrite the generated part of docs/commands.md")

func readCheckout(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(testbin.Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func walkCommands(commands []*cli.Command, parent string, visit func(name string, cmd *cli.Command)) {
	for _, cmd := range commands {
		if !cmd.Hidden {
			visit(parent+cmd.Name, cmd)
			walkCommands(cmd.Subcommands, parent+cmd.Name+" ", visit)
		}
	}
}

// reference lists the commands, and each flag once with the commands that take it.
func reference() string {
	var commands, flags strings.Builder
	var rows []string
	takers := map[string][]string{}
	escape := strings.NewReplacer("|", `\|`, "`", "")
	walkCommands(newRoot(&command.Env{}).Commands, "", func(name string, cmd *cli.Command) {
		if len(cmd.Flags) == 0 {
			return
		}
		fmt.Fprintf(&commands, "| `%s` | %s |\n", escape.Replace(strings.TrimSpace(name+" "+cmd.ArgsUsage)), cmd.Usage)
		for _, f := range cmd.Flags[:len(cmd.Flags)-len(command.CommonFlags())] {
			spelling, usage := describeFlag(f)
			row := fmt.Sprintf("| `%s` | %s |", escape.Replace(spelling), escape.Replace(usage))
			if takers[row] == nil {
				rows = append(rows, row)
			}
			takers[row] = append(takers[row], name)
		}
	})
	for _, row := range rows {
		fmt.Fprintf(&flags, "%s %s |\n", row, strings.Join(takers[row], ", "))
	}
	return "\n## Commands\n\n| Command | What it does |\n|---|---|\n" + commands.String() +
		"\n## Flags\n\n| Flag | Meaning | Commands |\n|---|---|---|\n" + flags.String()
}

func TestFlagReferenceIsTrue(t *testing.T) {
	const page, marker = "docs/commands.md", "<!-- The rest is generated: go test ./internal/cli -run FlagReference -update-manual -->\n"
	written, generated, _ := strings.Cut(readCheckout(t, page), marker)
	if *updateManual {
		if err := os.WriteFile(filepath.Join(testbin.Root(), page), []byte(written+marker+reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(generated, reference()); diff != "" {
		t.Errorf("%s is stale; run this test with -update-manual\n%s", page, diff)
	}
}

func TestEveryHelpOpensWithExamples(t *testing.T) {
	walkCommands(newRoot(&command.Env{}).Commands, "", func(name string, _ *cli.Command) {
		help, err := exec.Command(testbin.Path(t), append(strings.Fields(name), "--help")...).Output()
		if _, rest, _ := strings.Cut(string(help), "\n"); err != nil || !strings.HasPrefix(rest, "\nExamples:\n") || !strings.Contains(rest, "docagent "+name) {
			t.Errorf("%s: %v\n%s", name, err, help)
		}
	})
}

func TestReadmeExamplesRun(t *testing.T) {
	d := newDesk(t, func(request llmtest.Request) llmtest.Reply {
		if strings.Contains(request.Messages[0].Text(), `"company"`) {
			return llmtest.Reply{Text: `{"company":null,"year":null,"revenue":null}`}
		}
		if strings.Contains(request.Last().Text(), "<claims>") {
			return llmtest.Reply{Text: "1 supported: chilled cargo must be kept in refrigeration"}
		}
		if strings.Contains(string(request.Body), `\n[1] `) {
			return llmtest.Reply{Text: "It is so [1]."}
		}
		return llmtest.Reply{Text: "It is so."}
	})
	runExamples(t, d, "README.md")
}

func TestSkillExamplesRunWithoutAModel(t *testing.T) {
	d := newDesk(t, func(llmtest.Request) llmtest.Reply {
		t.Error("a command of the skill asked the model")
		return llmtest.Reply{Text: "It is so."}
	})
	runExamples(t, d, skillPage)
}

// runExamples runs each line of a page that is a docagent command.
func runExamples(t *testing.T, d desk, page string) {
	if err := os.CopyFS(filepath.Join(d.dir, "docs"), os.DirFS(filepath.Join(testbin.Root(), "docs"))); err != nil {
		t.Fatal(err)
	}
	// Small files stand in for those that the examples name.
	for name, text := range map[string]string{
		"reports/NETFLIX_2015_10K.pdf": readCheckout(t, "localtools/extract/testdata/terms.pdf"),
		"report.pdf":                   readCheckout(t, "localtools/extract/testdata/terms.pdf"),
		"returned.pdf":                 readCheckout(t, "localtools/extract/testdata/terms.pdf"),
		"sent.docx":                    readCheckout(t, "localtools/extract/testdata/redline.docx"),
		"draft.md":                     "Chilled cargo stays in refrigeration.\n",
		"guide.md":                     "# Cargo\n\nKeep it cold.\n",
		"orders.csv":                   "region,amount\neast,10\nwest,5\n",
		"revenue.md":                   "Revenue rose.\n",
		"seattle-weather.csv":          "date,weather\n2012-01-14,snow\n",
	} {
		file := filepath.Join(d.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	examples := regexp.MustCompile(`(?m)^(?:\$ )?(?:go run \.|docagent) ([^#>\n]*)`).FindAllStringSubmatch(readCheckout(t, page), -1)
	if len(examples) < 5 {
		t.Fatalf("found only %d examples", len(examples))
	}
	for _, example := range examples {
		args, err := mcpclient.SplitCommand(example[1])
		if err != nil {
			t.Fatal(err)
		}
		cmd := d.command(args...)
		output, err := cmd.Output()
		want := 0
		switch {
		case args[0] == "diff":
			want = 1 // the two files differ
		case args[0] == "check" && slices.Contains(args, "--offline"):
			want = 3 // no model judges the claim
		}
		if len(output) == 0 || cmd.ProcessState.ExitCode() != want {
			t.Errorf("%s printed %q, and should end with status %d: %v", example[0], output, want, err)
		}
	}
}

func TestManualAnswersQuestionsAboutItself(t *testing.T) {
	d := newDesk(t, nil)
	for question, page := range map[string]string{
		"how do I use Ollama?":                       "models.md",
		"how do I follow up on an answer?":           "asking.md",
		"how do I ask many questions in a batch?":    "scripting.md",
		"how do I turn the logs off?":                "logs.md",
		"how do I set up completion in zsh?":         "installing.md",
		"how do I add the docs server to Cursor?":    "docs-server.md",
		"how do I make the Neo4j server read-only?":  "cypher-server.md",
		"how do I sign in to a server using OAuth?":  "mcp-clients.md",
		"how do I find out why a file was skipped?":  "formats.md",
		"how do I search for an exact string?":       "search.md",
		"how do I let an agent join the chat room?":  "chat-server.md",
		"how do I put the server behind a proxy?":    "serving.md",
		"how do I install the skill?":                "docs-server.md",
		"how do I get structured JSON from a schema": "scripting.md",
	} {
		_, sources, _ := strings.Cut(d.output("ask", "--offline", "-d", filepath.Join(testbin.Root(), "docs"), question), "\nSources:\n")
		if !strings.Contains(sources, string(filepath.Separator)+page+":") {
			t.Errorf("%q should find %s, but found\n%s", question, page, sources)
		}
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	checkout := os.DirFS(testbin.Root())
	pages, _ := fs.Glob(checkout, "docs/*.md")
	links := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	for _, page := range append(pages, "README.md", "CHANGELOG.md", skillPage) {
		for _, link := range links.FindAllStringSubmatch(readCheckout(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			if _, err := fs.Stat(checkout, target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(readCheckout(t, target)), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

// anchorsOf returns the anchors that GitHub gives to a page's headings.
func anchorsOf(text string) []string {
	punctuation := regexp.MustCompile(`[^\w -]`)
	var anchors []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		title := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(title, " ", "-"))
	}
	return anchors
}
