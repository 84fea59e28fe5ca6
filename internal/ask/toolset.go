package ask

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"docagent/agent"
	"docagent/internal/mask"
	"docagent/localtools"
	"docagent/mcpclient"
)

// A Toolset is where a command's tools come from: documents, servers, or both.
type Toolset struct {
	// Docs is nil when the local tools are off.
	Docs *localtools.Docs
	// Folder is where the documents' paths start, as the user wrote it. It is
	// empty if they start from the working folder, or from another machine.
	Folder  string
	Targets []mcpclient.Target
	Options mcpclient.Options
	// Mask applies to piped text. From what servers send, it takes only keys.
	Mask mask.Masker
	// Masked, if set, is called when a server's result has had a secret masked.
	Masked func()

	// The servers are reached inside the first run, so that a failure is in its log.
	mu    sync.Mutex
	group *mcpclient.Group
}

// Servers returns the connections, which are none if no server was named.
func (t *Toolset) Servers(ctx context.Context) (*mcpclient.Group, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.group == nil {
		group, err := mcpclient.ConnectAll(ctx, t.Targets, t.Options)
		if err != nil {
			return nil, err
		}
		t.group = group
	}
	return t.group, nil
}

// Tools returns the tools as they are now.
func (t *Toolset) Tools(ctx context.Context) ([]agent.Tool, error) { return t.toolsWith(ctx, t.Docs) }

// toolsWith returns the tools of docs, which may be nil, and then the servers'.
func (t *Toolset) toolsWith(ctx context.Context, docs *localtools.Docs) ([]agent.Tool, error) {
	connected, err := t.Servers(ctx)
	if err != nil {
		return nil, err
	}
	var local []agent.Tool
	if docs != nil {
		local = docs.Tools(ctx)
	}
	group := mcpclient.Group{Servers: connected.Servers}
	for _, tool := range local {
		group.Reserved = append(group.Reserved, tool.Definition().Name)
	}
	served, err := group.AgentTools(ctx)
	for _, tool := range served {
		local = append(local, maskedTool{tool, t})
	}
	return local, err
}

// Close stops the servers and releases the documents.
func (t *Toolset) Close() {
	if t.group != nil {
		t.group.Close()
	}
	if t.Docs != nil {
		t.Docs.Close()
	}
}

// identity names the sources and servers in a log. Addresses and arguments may
// hold secrets, so they only go into a hash.
func (t *Toolset) identity() string {
	parts := t.serverIdentities()
	if t.Docs != nil {
		parts = append(parts, t.Docs.Identity())
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}

func (t *Toolset) serverIdentities() (parts []string) {
	for _, target := range t.Targets {
		digest := sha256.Sum256(fmt.Append(nil, target.URL, target.Args))
		parts = append(parts, fmt.Sprintf("%s #%.4x", target, digest))
	}
	return parts
}

// secrets returns the keys in the servers' headers and variables.
func (t *Toolset) secrets() []string {
	var secrets []string
	add := func(name, value string) {
		secret := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
		if words := strings.Fields(value); len(words) > 0 && slices.ContainsFunc([]string{"auth", "key", "token", "secret", "passw", "cookie"}, secret) {
			secrets = append(secrets, words[len(words)-1]) // without "Bearer"
		}
	}
	for _, target := range t.Targets {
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

// Name says in a few words where the tools come from.
func (t *Toolset) Name() string {
	var names []string
	if t.Docs != nil {
		names = append(names, t.Docs.Name())
	}
	for _, target := range t.Targets {
		names = append(names, target.String())
	}
	return strings.Join(names, " and ")
}
