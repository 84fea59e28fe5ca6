package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"

	"docagent/agent"
)

// plainLoop turns docagent into the loop that most agents run: list, then read.
var plainLoop = []string{"--no-prefetch", "--tools", "list_docs,read_doc"}

// askEach sends the questions through ask --batch. A question that fails is a result too.
func askEach(batch *exec.Cmd, questions []question) ([]agent.Outcome, error) {
	var lines strings.Builder
	for _, q := range questions {
		lines.WriteString(strings.Join(strings.Fields(q.Question), " ") + "\n")
	}
	batch.Stdin = strings.NewReader(lines.String())
	output, runErr := run(batch)

	var outcomes []agent.Outcome
	for line := range strings.Lines(output) {
		var outcome agent.Outcome
		if err := json.Unmarshal([]byte(line), &outcome); err != nil {
			return nil, err
		}
		outcomes = append(outcomes, outcome)
	}
	if len(outcomes) != len(questions) {
		return nil, fmt.Errorf("%d results for %d questions: %w", len(outcomes), len(questions), runErr)
	}
	return outcomes, nil
}
