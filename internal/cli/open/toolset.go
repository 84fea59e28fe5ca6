package open

import (
	"context"
	"errors"
	"slices"

	"docagent/internal/ask"
	"docagent/internal/cli/command"
	"docagent/internal/config"
)

// Toolset opens the sources and names the servers. With piped context, a missing ./docs is no error.
// Without it, a person is offered the working folder.
func Toolset(ctx context.Context, env *command.Env, hasContext bool) (t *ask.Toolset, err error) {
	t = &ask.Toolset{Mask: env.Settings.Masker(), Masked: env.Masking.Happened}
	if t.Targets, err = Targets(env); err != nil {
		return nil, err
	}
	if len(t.Targets) > 0 {
		if t.Options, err = ClientOptions(env); err != nil {
			return nil, err
		}
	}
	served := slices.Contains(env.Settings.List(config.Server), "docs")
	local := len(t.Targets) == 0 || env.Settings.Get(config.Docs).Origin == config.Flag && !served
	if local {
		t.Docs, err = docsToAsk(ctx, env)
	}
	if errors.Is(err, config.ErrNoDefaultDocs) {
		if hasContext {
			err = nil
		} else {
			t.Docs, err = offerWorkingFolder(ctx, env, err)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case t.Docs != nil:
		t.Folder = t.Docs.Root()
	case unscoped(env, served) != "":
		return nil, command.UsageError("--%s narrows only the sources that docagent reads itself; name them with -d", unscoped(env, served))
	case served:
		names, _ := env.Settings.Sources() // Targets has met any error
		if len(names) == 1 && IsFolder(names[0]) {
			t.Folder = names[0]
		}
	}
	return t, nil
}

// unscoped returns a flag that would do nothing without local documents. The built-in docs server is given the dates.
func unscoped(env *command.Env, served bool) config.Key {
	keys := []config.Key{config.In, "page", "section"}
	if !served {
		keys = append(keys, config.Since, config.Until)
	}
	for _, key := range keys {
		if env.Settings.Get(key).Text != "" {
			return key
		}
	}
	return ""
}
