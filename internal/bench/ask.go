package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"docagent/internal/llm/llmtest"
	"docagent/internal/runlog"
	"docagent/internal/testbin"
)

func init() {
	suites["ask"] = suite{"a whole question to an instant server, and the logs", askSuite}
}

const groqScript = `import sys, groq
client = groq.Groq(api_key="x", base_url=sys.argv[1])
print(client.chat.completions.create(model="m", messages=[{"role": "user", "content": sys.argv[2]}]).choices[0].message.content)`

func askSuite(b *bench) error {
	const question, answer = "Who suits the project best?", "The first of them [1]."
	model := llmtest.NewServer(llmtest.Script(llmtest.Reply{Text: answer}))
	defer model.Close()
	if err := b.configureAichat(model.URL); err != nil {
		return err
	}
	ask := []string{"ask", "--base-url", model.URL, "-d", filepath.Join(testbin.Root(), "docs", "example")}
	times, err := race(30,
		printing(answer, func() *exec.Cmd { return b.docagent(append(ask, question)...) }),
		printing(answer, func() *exec.Cmd {
			return b.command("python", "-c", groqScript, strings.TrimSuffix(model.URL, "/v1"), question)
		}),
		printing("Examples", func() *exec.Cmd { return b.docagent("--help") }),
		printing(answer, func() *exec.Cmd { return b.command("aichat", question) }),
	)
	if err != nil {
		return err
	}
	table("Job", "docagent", "Peer", "Its time", "Ratio")
	row("`ask` over docs/example, with its log", times[0], "Python, one call with the `groq` SDK", times[1], ratio(times[1], times[0]))
	row("`--help`", times[2], "aichat, one question", times[3], ratio(times[3], times[2]))

	table("Logs", "`ask --batch` that writes them", "`logs`", "`logs show last`", "`ask --continue`")
	for _, count := range []int{1000, 10_000} {
		if err := b.timeLogs(ask, question, count); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) timeLogs(ask []string, question string, count int) error {
	dir := filepath.Join(b.work, fmt.Sprint("logs-", count))
	in := func(args ...string) func() error {
		return running(func() *exec.Cmd { return b.docagent(append(args, "--log-dir", dir)...) })
	}
	batch := b.docagent(append(ask, "--batch", "--log-dir", dir)...)
	batch.Stdin = strings.NewReader(strings.Repeat(question+"\n", count))
	start := time.Now()
	if _, err := run(batch); err != nil {
		return err
	}
	writing := time.Since(start)
	if paths, err := runlog.Paths(dir); len(paths) != count {
		return fmt.Errorf("%d questions left %d logs: %w", count, len(paths), err)
	}
	times, err := race(5, in("logs"), in("logs", "show", "last"), in(append(ask, "--continue", "Why?")...))
	if err != nil {
		return err
	}
	row(count, writing, times[0], times[1], times[2])
	return nil
}

// configureAichat points aichat, run by [bench.command], at a model server.
func (b *bench) configureAichat(url string) error {
	dir := filepath.Join(b.work, ".config", "aichat")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	config := fmt.Sprintf(`{model: "m:m", clients: [{type: openai-compatible, name: m, api_base: %q, api_key: x, models: [{name: m}]}]}`, url)
	return os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(config), 0o600)
}
