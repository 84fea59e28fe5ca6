package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/localtools"
	"docagent/mcpclient"
)

// A toolset is where a command's tools come from: the folder, servers, or both.
type toolset struct {
	// docs is nil when the local tools are off.
	docs *localtools.Docs
	// folder is the documents' folder as the user wrote it, if it is on this machine.
	folder  string
	targets []mcpclient.Target
	options mcpclient.Options

	// The servers are reached inside the first run, so that a failure is in its log.
	mu    sync.Mutex
	group *mcpclient.Group
}

// openToolset reads the folder and server flags. With piped context, a missing ./docs is no error.
func (a *app) openToolset(c *cli.Context, hasContext bool) (t *toolset, err error) {
	t = &toolset{}
	if t.targets, err = a.targets(c); err != nil {
		return nil, err
	}
	if len(t.targets) > 0 {
		if t.options, err = a.clientOptions(); err != nil {
			return nil, err
		}
	}
	served := slices.Contains(c.StringSlice("server"), "docs")
	local := len(t.targets) == 0 || c.IsSet("docs") && !served
	if !local && !served {
		return t, nil
	}
	t.folder, err = a.docsDir(c)
	switch {
	case !local, hasContext && errors.Is(err, errNoDefaultDocs):
		return t, nil
	case err != nil:
		return nil, err
	}
	t.docs, err = a.openFolder(c, t.folder)
	return t, err
}

// servers returns the connections, which are none if no server was named.
func (t *toolset) servers(ctx context.Context) (*mcpclient.Group, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.group == nil {
		group, err := mcpclient.ConnectAll(ctx, t.targets, t.options)
		if err != nil {
			return nil, err
		}
		if t.group = group; t.docs != nil {
			group.Reserved = []string{agent.ListTool, agent.ReadTool, agent.SearchTool}
		}
	}
	return t.group, nil
}

func (t *toolset) tools(ctx context.Context) ([]agent.Tool, error) {
	group, err := t.servers(ctx)
	if err != nil {
		return nil, err
	}
	tools, err := group.AgentTools(ctx)
	if isRefusal(err) {
		err = agent.Fail(agent.Unavailable, err)
	}
	if t.docs != nil {
		tools = append(t.docs.Tools(), tools...)
	}
	return tools, err
}

func (t *toolset) close() {
	if t.group != nil {
		t.group.Close()
	}
	if t.docs != nil {
		t.docs.Close()
	}
}

// source names the folder and servers in a log. Addresses and arguments may
// hold secrets, so they only go into a hash.
func (t *toolset) source() string {
	var parts []string
	if t.docs != nil {
		parts = append(parts, t.docs.Dir())
	}
	for _, target := range t.targets {
		identity := sha256.Sum256(fmt.Append(nil, target.URL, target.Args))
		parts = append(parts, fmt.Sprintf("%s #%.4x", target, identity))
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}

// secrets returns the keys in the servers' headers and variables.
func (t *toolset) secrets() []string {
	var secrets []string
	add := func(name, value string) {
		secret := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
		if words := strings.Fields(value); len(words) > 0 && slices.ContainsFunc([]string{"auth", "key", "token", "secret", "passw", "cookie"}, secret) {
			secrets = append(secrets, words[len(words)-1]) // without "Bearer"
		}
	}
	for _, target := range t.targets {
		for name := range target.Headers {
			add(name, target.Headers.Get(name))
		}
		for _, entry := range target.Env {
			name, value, _ := strings.Cut(entry, "=")
			add(name, value)
		}
	}
	return secrets
}

// name says in a few words where the tools come from.
func (t *toolset) name() string {
	var names []string
	if t.docs != nil {
		names = append(names, t.folder)
	}
	for _, target := range t.targets {
		names = append(names, target.String())
	}
	return strings.Join(names, " and ")
}
