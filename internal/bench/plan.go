package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"docagent/agent"
	"docagent/internal/llm/llmtest"
)

func init() {
	suites["plan"] = suite{"aws-docs questions against the limits of Groq's free plan", planSuite}
}

const (
	planQuestions = 40
	planTurns     = 20
	planClock     = time.Second
)

// thinking stands for a reasoning model's thoughts: 100 tokens a reply.
var thinking = strings.Repeat("hmm ", 100)

func planSuite(b *bench) error {
	corpus, questions, err := b.dataset("aws-docs")
	if err != nil {
		return err
	}
	questions = questions[:planQuestions]
	answer := llmtest.Reply{Reasoning: thinking, Text: strings.Repeat("A sentence that answers. ", 8) + "[1]"}
	// The plain loop at its best: it lists the folder once, and reads one page of the right document.
	lucky := func(request llmtest.Request) llmtest.Reply {
		i := slices.IndexFunc(questions, func(q question) bool {
			return strings.Join(strings.Fields(q.Question), " ") == request.Messages[1].Text()
		})
		var reply llmtest.Reply
		switch len(request.Messages) {
		case 2:
			reply = llmtest.Calling(agent.ListTool, "{}")
		case 4:
			reply = llmtest.Calling(agent.ReadTool, fmt.Sprintf(`{"path":%q}`, questions[i].Relevant[0]))
		default:
			return answer
		}
		reply.Reasoning = thinking
		return reply
	}
	batch := func(flags ...string) func([]string) (int, error) {
		return func(ask []string) (int, error) {
			outcomes, err := askEach(b.docagent(slices.Concat(ask, flags, []string{"--batch"})...), questions)
			return len(slices.DeleteFunc(outcomes, func(o agent.Outcome) bool { return o.Stop != agent.Answered })), err
		}
	}
	converse := func(ask []string) (int, error) {
		for turn, q := range questions[:planTurns] {
			if _, err := run(b.docagent(append(ask, fmt.Sprintf("--continue=%v", turn > 0), "--", q.Question)...)); err != nil {
				return turn, err
			}
		}
		return planTurns, nil
	}

	table("Run", "Answered", "Model calls", "413s", "429s", "Tokens a question", "Questions a day")
	for _, trial := range []struct {
		name    string
		asked   int
		respond func(llmtest.Request) llmtest.Reply
		run     func(ask []string) (answered int, err error)
	}{
		{"A batch, 4 jobs", planQuestions, llmtest.Script(answer), batch()},
		{"The plain loop, reading just the right page", planQuestions, lucky, batch(plainLoop...)},
		{"A conversation, one process a turn", planTurns, llmtest.Script(answer), converse},
	} {
		plan := &llmtest.FreePlan{Minute: planClock}
		model := llmtest.NewServer(plan.Limit(trial.respond))
		answered, err := trial.run([]string{"ask", "-d", corpus, "--base-url", model.URL, "--log-dir", fmt.Sprint("logs-", trial.asked)})
		model.Close()
		if err != nil {
			return err
		}
		tally := plan.Tally()
		each := tally.Tokens / max(answered, 1)
		row(trial.name, fmt.Sprintf("%d of %d", answered, trial.asked), tally.Served, tally.TooLarge, tally.RateLimited, each, llmtest.TokensPerDay/max(each, 1))
	}
	return nil
}
