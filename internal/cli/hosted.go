package cli

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	"docagent/agent"
	"docagent/internal/llm"
	"docagent/mcpclient"
)

// host hands the loop to the model's server. That server cannot stop to ask,
// so it is offered only the tools that need no approval, or have it.
func (k *asker) host(m *model, allowed []string) error {
	targets := k.toolset.targets
	if len(targets) == 0 || k.toolset.docs != nil || slices.ContainsFunc(targets, func(t mcpclient.Target) bool { return t.URL == "" }) {
		return usageError("--hosted works only with --remote URL: the model's server cannot reach a folder or a process here")
	}
	for _, target := range targets {
		if m.fromDotenv && !m.groq && len(target.Headers) > 0 {
			return usageError("only .env names the model server, and --hosted would hand it the token for %s; pass --base-url to allow it", target)
		}
		if m.groq && !isPublicHTTPS(target.URL) {
			return usageError("Groq cannot reach %s, which is not public HTTPS; open a tunnel with `ngrok http 8080`, run `docagent serve docs --transport http --allow-host NAME` with DOCAGENT_SERVE_TOKEN set, and pass --remote https://NAME/mcp", target)
		}
	}
	var noted sync.Once
	k.agent.Model, k.agent.Hosted = hostedModel{m.Client, k.toolset}, true
	k.agent.Tools = func(ctx context.Context) ([]agent.Tool, error) {
		tools, err := k.toolset.tools(ctx)
		var held []string
		tools = slices.DeleteFunc(tools, func(tool agent.Tool) bool {
			definition := tool.Definition()
			hold := definition.NeedsApproval && !isAllowed(allowed, definition.Name)
			if hold {
				held = append(held, definition.Name)
			}
			return hold
		})
		if len(held) == 0 {
			return tools, err
		}
		advice := fmt.Sprintf("not offered to the model, since they need approval: pass --allow %s", strings.Join(held, ","))
		if len(tools) == 0 {
			return nil, agent.Fail(agent.NeedsApproval, errors.New("the server's tools are "+advice))
		}
		noted.Do(func() { k.app.note("Some tools are %s", advice) })
		return tools, err
	}
	return nil
}

// hostedModel tells the model's server where the tools are, at each request.
type hostedModel struct {
	client  *llm.Client
	toolset *toolset
}

func (h hostedModel) Complete(ctx context.Context, request agent.Request, emit func(agent.Event)) (agent.Reply, error) {
	group, err := h.toolset.servers(ctx)
	if err != nil {
		return agent.Reply{}, err
	}
	tools, err := group.Tools(ctx)
	if err != nil {
		return agent.Reply{}, err
	}
	hosted := llm.Hosted{Client: h.client}
	for i, server := range group.Servers {
		target := server.Target()
		remote := llm.Remote{Label: fmt.Sprintf("server%d", i+1), URL: target.URL, Headers: map[string]string{}, Tools: map[string]string{}}
		for name := range target.Headers {
			remote.Headers[name] = target.Headers.Get(name)
		}
		for _, tool := range tools {
			if tool.Server == server {
				remote.Tools[tool.Definition().Name] = tool.Spec.Name
			}
		}
		hosted.Remotes = append(hosted.Remotes, remote)
	}
	return hosted.Complete(ctx, request, emit)
}

// isPublicHTTPS judges by the address alone, and looks nothing up.
func isPublicHTTPS(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" {
		return false
	}
	host := strings.ToLower(strings.TrimSuffix(u.Hostname(), "."))
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsGlobalUnicast() && !ip.IsPrivate()
	}
	dot := strings.LastIndexByte(host, '.')
	return dot > 0 && !slices.Contains([]string{"localhost", "local", "internal", "lan", "arpa"}, host[dot+1:])
}
