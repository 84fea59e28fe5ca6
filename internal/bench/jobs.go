package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"docagent/internal/lang"
	"docagent/internal/llm/llmtest"
)

func init() {
	suites["jobs"] = suite{"check, diff, sql, scopes, pictures and reports, from a shell and through serve docs", jobsSuite}
}

// A job is a command that ends with a status, and the tool call that does the same, if there is one.
type job struct {
	name, input string
	args        []string
	status      int
	tool        string
	arguments   map[string]any
}

func jobsSuite(b *bench) error {
	pdfs, _, err := b.dataset("long-pdfs")
	if err != nil {
		return err
	}
	const report, other = "NETFLIX_2015_10K.pdf", "ADOBE_2015_10K.pdf"
	dir := filepath.Join(b.work, "jobs")
	err = errors.Join(os.Mkdir(dir, 0o700),
		os.Rename(filepath.Join(pdfs, report), filepath.Join(dir, "report.pdf")),
		os.Rename(filepath.Join(pdfs, other), filepath.Join(dir, "other.pdf")))
	if err != nil {
		return err
	}
	draft, err := b.draftFrom(filepath.Join(dir, "report.pdf"), 30)
	if err != nil {
		return err
	}
	model := llmtest.NewServer(func(r llmtest.Request) llmtest.Reply {
		if strings.Contains(r.Last().Text(), "<claims>") {
			return llmtest.Reply{Text: "1 not_found\n2 not_found\n3 not_found\n4 not_found\n5 not_found\n6 not_found\n7 not_found\n8 not_found\n9 not_found\n10 not_found"}
		}
		return llmtest.Reply{Text: "It rose [1]."}
	})
	defer model.Close()

	const pages, both, statement = "a PDF of 72 pages", "unrelated PDFs of 72 and 116 pages", "SELECT * FROM report_7"
	type object = map[string]any
	table("Job", "Input", "Command", "`serve docs`")
	for _, j := range []job{
		{"`search --explain`", pages, []string{"search", "--explain", "revenue", "report.pdf"}, 0, "search_docs", object{"query": "revenue", "path": "report.pdf"}},
		{"`read --section`", pages, []string{"read", "--section", "Risk factors", "report.pdf"}, 0, "read_doc", object{"path": "report.pdf", "section": "Risk factors"}},
		{"`outline`", pages, []string{"outline", "report.pdf"}, 0, "outline_doc", object{"path": "report.pdf"}},
		{"`read --image`", pages, []string{"read", "--page", "40", "--image", "report.pdf"}, 0, "view_page", object{"path": "report.pdf", "page": 40, "question": "What is it?"}},
		{"`sql`, one table", pages, []string{"sql", statement, "report.pdf"}, 0, "query_tables", object{"sql": statement}},
		{"`diff`", both, []string{"diff", "report.pdf", "other.pdf"}, 1, "compare_docs", object{"old": "report.pdf", "new": "other.pdf"}},
		{"`diff --out`", both, []string{"diff", "--out", "../out.html", "report.pdf", "other.pdf"}, 1, "", nil},
		{"`check --offline`, 30 claims", "those two PDFs", []string{"check", "--offline", "../draft.md", "."}, 1, "check_text", object{"text": draft}},
		{"`check`, 30 claims", "those two PDFs", []string{"check", "--refresh", "--base-url", model.URL, "../draft.md", "."}, 1, "", nil},
		{"`ask --out`", pages, []string{"ask", "--out", "../out.html", "--base-url", model.URL, "Did revenue rise?", "report.pdf"}, 0, "", nil},
	} {
		if err := b.timeJob(dir, j); err != nil {
			return err
		}
	}
	return nil
}

// draftFrom writes draft.md with so many of a document's sentences that have a figure, and one that is untrue.
func (b *bench) draftFrom(path string, claims int) (draft string, err error) {
	numbered, err := run(b.docagent("read", path))
	if err != nil {
		return "", err
	}
	var words, sentences []string
	for line := range strings.Lines(numbered) {
		_, text, _ := strings.Cut(line, "\t")
		words = append(words, strings.Fields(text)...)
	}
	for sentence := range strings.SplitSeq(strings.Join(words, " "), ". ") {
		if 60 < len(sentence) && len(sentence) < 300 && strings.ContainsFunc(sentence, lang.IsDigit) && !strings.ContainsAny(sentence, "|#") {
			sentences = append(sentences, sentence)
		}
	}
	draft = "Revenue was $987,654 million.\n\n"
	for i := 1; i < claims; i++ {
		draft += sentences[i*len(sentences)/claims] + ".\n\n"
	}
	return draft, os.WriteFile(filepath.Join(b.work, "draft.md"), []byte(draft), 0o600)
}

// timeJob times a job whose documents have been read before, and a server that is already running.
func (b *bench) timeJob(dir string, j job) error {
	timed := []func() error{func() error {
		command := b.docagent(j.args...)
		command.Dir = dir
		if _, err := run(command); command.ProcessState.ExitCode() != j.status {
			return errors.Join(fmt.Errorf("%s did not end with status %d", command, j.status), err)
		}
		return nil
	}}
	if j.tool != "" {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
		defer cancel()
		client := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil)
		session, err := client.Connect(ctx, &mcp.CommandTransport{Command: b.docagent("serve", "docs", "-d", dir)}, nil)
		if err != nil {
			return err
		}
		defer session.Close()
		timed = append(timed, func() error {
			result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: j.tool, Arguments: j.arguments})
			if err == nil && result.IsError {
				content, _ := json.Marshal(result.Content) // it came as JSON
				err = fmt.Errorf("%s failed: %s", j.tool, content)
			}
			return err
		})
	}
	times, err := race(5, timed...)
	if err != nil {
		return err
	}
	served := ""
	if j.tool != "" {
		served = roughly(times[1])
	}
	row(j.name, j.input, times[0], served)
	return nil
}
