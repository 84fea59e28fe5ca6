package cli

import (
	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/internal/runlog"
	"docagent/internal/ui"
)

// earlier returns the conversation that --continue follows up on.
func (k *asker) earlier(c *cli.Context) ([]agent.Exchange, error) {
	if !c.Bool("continue") {
		return nil, nil
	}
	dir, paths, err := k.app.logPaths(c)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		run, err := runlog.Summarize(path)
		if err != nil {
			k.app.warn("%v", err)
			continue
		}
		// A run that failed adds nothing, but may carry the conversation before it.
		earlier := agent.Remember(run.Question.Earlier, run.Outcome)
		if run.Source != k.recorder.header.Source || len(earlier) == 0 {
			continue
		}
		k.app.note("Following up on: %s", ui.OneLine(earlier[len(earlier)-1].Question, 60))
		if run.Question.LongContext {
			k.app.warn("the piped text of that run was too long to keep, so only its cited lines carry over; pipe it in again to ask about the rest")
		}
		return earlier, nil
	}
	return nil, usageError("%s has no answered run over this folder or server to continue; ask without --continue first", dir)
}
