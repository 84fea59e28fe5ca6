package askcmd

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"docagent/internal/ask"
	"docagent/internal/cli/command"
	"docagent/internal/cli/open"
	"docagent/internal/config"
	"docagent/internal/passage"
	"docagent/localtools"
	"docagent/localtools/source"
	"docagent/mcpclient"
)

// addSources opens the sources again, with more. If that fails, the conversation goes on as it was.
func (t *Conversation) addSources(ctx context.Context, typed string) error {
	if t.openAsker == nil {
		return command.UsageError("/add is for conversations that docagent ask begins")
	}
	added, err := namesIn(typed)
	if err != nil || slices.Contains(added, localtools.Stdin) {
		return command.UsageError("/add takes a file, a folder, a glob or an address, as in /add report.pdf")
	}
	settings := t.env.Settings
	var names []string
	if t.asker.Toolset.Docs != nil || slices.Contains(settings.List(config.Server), "docs") {
		if names, err = settings.Sources(); err != nil {
			return err
		}
	}
	t.env.Settings = settings.WithSources(append(names, added...))
	asker, err := t.openAsker(ctx)
	if err != nil {
		t.env.Settings = settings
		return err
	}
	if folder := t.asker.Toolset.Folder; folder != asker.Toolset.Folder {
		t.prefixPaths(filepath.ToSlash(folder))
	}
	t.asker.Toolset.Close()
	t.asker = asker
	t.env.Stdout.Printf("Ask about %s.\n", asker.Toolset.Name())
	return nil
}

// namesIn takes what was typed as one name if a file has it, and otherwise as a shell would.
func namesIn(typed string) ([]string, error) {
	if open.Exists(source.ExpandHome(typed)) {
		return []string{typed}, nil
	}
	return mcpclient.SplitCommand(typed)
}

// prefixPaths puts a folder before the paths that earlier turns cite. They were
// relative to it, which they are only while it is the one source.
func (t *Conversation) prefixPaths(folder string) {
	prefix := func(from passage.Source, own *string, joined []string) {
		if server, _ := from.Server(); from != passage.Local && server != "docs" {
			return
		}
		*own = path.Join(folder, *own)
		for i, other := range joined {
			joined[i] = path.Join(folder, other)
		}
	}
	for i := range t.earlier {
		exchange := &t.earlier[i]
		var renamed []string
		for j := range exchange.Evidence.Passages {
			p := &exchange.Evidence.Passages[j]
			before := p.Path
			p.Joined = slices.Clone(p.Joined)
			prefix(p.Source, &p.Path, p.Joined)
			renamed = append(renamed, "["+before+":", "["+p.Path+":")
		}
		exchange.Answer = strings.NewReplacer(renamed...).Replace(exchange.Answer)
	}
	for i := range t.answers {
		t.answers[i].Folder = ""
		for _, c := range t.answers[i].AllCitations() {
			c.Joined = slices.Clone(c.Joined)
			prefix(c.Source, &c.Path, c.Joined)
		}
	}
}

// readyAsker returns an asker whose servers have answered, so that no question is typed in vain.
func readyAsker(ctx context.Context, env *command.Env, opts options) (*ask.Asker, error) {
	asker, err := openAsker(ctx, env, opts, false)
	if err != nil {
		return nil, err
	}
	if _, err := asker.Toolset.Tools(ctx); err != nil {
		asker.Toolset.Close()
		return nil, err
	}
	return asker, nil
}
