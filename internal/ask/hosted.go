package ask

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
	"docagent/internal/config"
	"docagent/internal/llm"
	"docagent/internal/remedy"
	"docagent/mcpclient"
)

// host hands the loop to the model's server. That server cannot stop to ask,
// so it is offered only the tools that need no approval, or have it.
func (a *Asker) host(settings *config.Settings, m *model, allowed []string) error {
	targets := a.Toolset.Targets
	if len(targets) == 0 || a.Toolset.Docs != nil || slices.ContainsFunc(targets, func(t mcpclient.Target) bool { return t.URL == "" }) {
		return remedy.Suggest(config.Errorf("the model's server cannot reach a folder or a process here"), remedy.NameRemote)
	}
	for _, target := range targets {
		if len(target.Headers) > 0 {
			if err := settings.ShareToken(target.String()); err != nil {
				return err
			}
		}
		if m.groq && !isPublicHTTPS(target.URL) {
			return remedy.Suggest(config.Errorf("Groq cannot reach %s, which is not public HTTPS", target), remedy.OpenTunnel)
		}
	}
	var noted sync.Once
	a.Agent.Model, a.Agent.Hosted = hostedModel{m.Chain, a.Toolset}, true
	a.Agent.Tools = func(ctx context.Context) ([]agent.Tool, error) {
		tools, err := a.Toolset.Tools(ctx)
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
		withheld := func(which string) error {
			return remedy.Suggest(errors.New(which+" are not offered to the model, since they need approval"), remedy.AllowTools, strings.Join(held, ","))
		}
		if len(tools) == 0 {
			return nil, agent.Fail(agent.NeedsApproval, withheld("the server's tools"))
		}
		noted.Do(func() { a.user.Note(a.user.Explain(withheld("Some tools"))) })
		return tools, err
	}
	return nil
}

// hostedModel tells the model's server where the tools are, at each request.
type hostedModel struct {
	chain   *llm.Chain
	toolset *Toolset
}

func (h hostedModel) Complete(ctx context.Context, request agent.Request, emit func(agent.Event)) (agent.Reply, error) {
	group, err := h.toolset.Servers(ctx)
	if err != nil {
		return agent.Reply{}, err
	}
	tools, err := group.Tools(ctx)
	if err != nil {
		return agent.Reply{}, err
	}
	hosted := llm.Hosted{Chain: h.chain}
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
