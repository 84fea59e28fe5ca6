package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"docagent/agent"
	"docagent/internal/ui"
	"docagent/mcpclient"
)

// approver decides on the calls that the approval rule holds back.
func approver(allowed []string, mayAsk bool) func(context.Context, agent.ToolCall) error {
	return func(ctx context.Context, call agent.ToolCall) error {
		if isAllowed(allowed, call.Name) {
			return nil
		}
		if !mayAsk || !ui.CanAsk() {
			return agent.Fail(agent.NeedsApproval, fmt.Errorf("the tool %s needs approval, so it did not run; pass --allow %[1]s", call.Name))
		}
		var arguments strings.Builder // with every hidden character spelled out
		if err := ui.WriteJSON(&arguments, json.RawMessage(call.Arguments)); err != nil {
			return err
		}
		yes, err := ui.Confirm(ctx, fmt.Sprintf("Run %s with %s?", call.Name, strings.TrimSpace(arguments.String())))
		if err == nil && !yes {
			err = agent.Fail(agent.NeedsApproval, fmt.Errorf("you declined %s, so it did not run; --allow %[1]s approves it ahead", call.Name))
		}
		return err
	}
}

// isAllowed takes a tool's name as its server spells it, too.
func isAllowed(allowed []string, name string) bool {
	return slices.ContainsFunc(allowed, func(entry string) bool { return mcpclient.ModelName(entry) == name })
}
