package main

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"docagent/agent"
	"docagent/internal/llm"
	"docagent/internal/llm/llmtest"
)

func init() {
	suites["sharing"] = suite{"eight processes at a time within one free plan", sharingSuite}
}

const sharingProcesses = 8

func sharingSuite(b *bench) error {
	corpus, questions, err := b.dataset("aws-docs")
	if err != nil {
		return err
	}
	questions = questions[:planQuestions]
	if _, err := run(b.docagent("search", "-d", corpus, "index")); err != nil {
		return err
	}
	batch := func(ask []string) (answered int) {
		outcomes, _ := askEach(b.docagent(append(ask, "--batch")...), questions) // a failure shows in the count
		for _, outcome := range outcomes {
			if outcome.Stop == agent.Answered {
				answered++
			}
		}
		return answered
	}
	// The ledger is kept by key, while the scripted plan is one for all keys.
	processes := func(keys int) func([]string) int {
		return func(ask []string) int {
			var answered atomic.Int64
			var running errgroup.Group
			running.SetLimit(sharingProcesses)
			for i, q := range questions {
				command := b.docagent(append(ask, "--", q.Question)...)
				command.Env = append(command.Env, fmt.Sprint("DOCAGENT_API_KEY=key-", i%keys))
				running.Go(func() error {
					if command.Run() == nil {
						answered.Add(1)
					}
					return nil
				})
			}
			_ = running.Wait() // none returns an error
			return int(answered.Load())
		}
	}

	table("Run", "Answered", "429s", "Minutes of the plan")
	for _, trial := range []struct {
		name string
		run  func(ask []string) (answered int)
	}{
		{"`--batch`", batch},
		{"8 processes at a time", processes(1)},
		{"The same, with no ledger in common", processes(len(questions))},
	} {
		plan := &llmtest.FreePlan{Minute: planClock}
		model := llmtest.NewServer(plan.Limit(llmtest.Script(llmtest.Reply{Reasoning: thinking, Text: "It is as the passage says [1]."})))
		start := time.Now()
		answered := trial.run([]string{"ask", "-d", corpus, "--base-url", model.URL, "--no-log"})
		minutes := float64(time.Since(start)) / float64(planClock)
		model.Close()
		row(trial.name, fmt.Sprintf("%d of %d", answered, len(questions)), plan.Tally().RateLimited, fmt.Sprintf("%.1f", minutes))
	}
	return b.timeLedger()
}

// timeLedger times what a new process does for one request, with a cache folder and without.
func (b *bench) timeLedger() error {
	model := llmtest.NewServer(llmtest.Script(llmtest.Reply{Text: "Yes.", Header: map[string]string{
		"X-Ratelimit-Limit-Tokens": "250000", "X-Ratelimit-Remaining-Tokens": "250000",
	}}))
	defer model.Close()
	asking := func(cacheDir string) func() error {
		return func() error {
			client := llm.New(llm.Config{BaseURL: model.URL, Model: "m", CacheDir: cacheDir})
			client.Limits()
			request := agent.Request{Messages: []agent.Message{{Role: agent.RoleUser, Content: "Well?"}}}
			_, err := client.Complete(context.Background(), request, func(agent.Event) {})
			return err
		}
	}
	times, err := race(200, asking(b.work), asking(""))
	if err != nil {
		return err
	}
	table("A request with the ledger", "Without", "Its cost")
	row(times[0], times[1], times[0]-times[1])
	return nil
}
