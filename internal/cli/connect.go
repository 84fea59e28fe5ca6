package cli

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"docagent/internal/ui"
	"docagent/mcpclient"
)

// clientOptions lets servers put questions to the user, if there is one.
func (a *app) clientOptions() (mcpclient.Options, error) {
	var options mcpclient.Options
	if written := a.env.Get("DOCAGENT_TOOL_TIMEOUT"); written != "" {
		var err error
		if options.Timeout, err = time.ParseDuration(written); err != nil || options.Timeout <= 0 {
			return options, usageError("DOCAGENT_TOOL_TIMEOUT is %q; write a duration such as 90s or 10m", written)
		}
	}
	if dir, err := os.UserConfigDir(); err == nil {
		options.TokenDir = filepath.Join(dir, "docagent", "tokens")
	}
	if !a.interactive() {
		options.Elicit = func(_ context.Context, server, message string, _ json.RawMessage) (json.RawMessage, error) {
			a.warn("declined a question from %s, which needs a terminal: %s", server, ui.OneLine(message, 200))
			return nil, nil
		}
		return options, nil
	}

	options.Browse = a.browse
	options.Elicit = func(ctx context.Context, server, message string, schema json.RawMessage) (json.RawMessage, error) {
		answer, err := ui.Form(ctx, server+" asks: "+message, schema)
		if errors.Is(err, ui.ErrBack) {
			return nil, nil
		}
		return answer, err
	}
	return options, nil
}

func (a *app) browse(server, address string) {
	a.stderr.Printf("%s wants you to sign in. If no browser opens, visit\n%s\n", ui.Clean(server), ui.Clean(address))
	if err := mcpclient.OpenBrowser(address); err != nil {
		a.warn("cannot open a browser: %v", err)
	}
}
