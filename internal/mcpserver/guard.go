package mcpserver

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"docagent/internal/loopback"
	"docagent/internal/remedy"
)

// TokenVariable names the setting that holds [HTTPOptions.Token].
const TokenVariable = "DOCAGENT_SERVE_TOKEN"

// A guard decides which HTTP requests reach the server.
type guard struct {
	token string
	// exposed records that the operator expects requests from other machines.
	exposed bool
	hosts   []string // the names that the server answers to, besides loopback's
}

// newGuard refuses options that would open the server to others by accident.
func newGuard(opts HTTPOptions, listenHost string) (*guard, error) {
	g := &guard{token: strings.TrimSpace(opts.Token)}
	g.exposed = g.token != "" || opts.NoAuth
	switch {
	case g.exposed:
	case !loopback.IsHost(hostname(listenHost)):
		return nil, badOption(remedy.ChooseAuth, "other machines can reach %s", opts.Addr)
	case len(opts.AllowHosts) > 0:
		return nil, badOption(remedy.ChooseAuth, "answering to %q lets other machines in", opts.AllowHosts[0])
	}
	for _, allowed := range opts.AllowHosts {
		// A tunnel prints its address as a URL, and people paste it whole.
		if address, err := url.Parse(allowed); err == nil && address.Host != "" {
			allowed = address.Host
		}
		if allowed == "" || strings.ContainsAny(allowed, "*/, ") {
			return nil, badOption(remedy.AllowEachHost, "%q is not a host name", allowed)
		}
		g.hosts = append(g.hosts, hostname(allowed))
	}
	if _, err := netip.ParseAddr(listenHost); err != nil && listenHost != "" { // it listens under a name, not an IP address
		g.hosts = append(g.hosts, hostname(listenHost))
	}
	return g, nil
}

// refusal returns the status and the reason with which to turn a request
// away. The reason is nil for a request that may pass.
func (g *guard) refusal(r *http.Request) (status int, reason error) {
	switch origin := r.Header.Get("Origin"); {
	case !g.answersTo(hostname(r.Host)):
		return http.StatusForbidden, remedy.Suggest(fmt.Errorf("this server does not answer to the host %q", r.Host), remedy.AllowHost)
	case origin != "" && !g.trusts(origin, r.Host):
		return http.StatusForbidden, remedy.Suggest(fmt.Errorf("pages from %q may not call this server", origin), remedy.AllowHost)
	case !g.exposed && cameThroughProxy(r):
		return http.StatusForbidden, remedy.Suggest(errors.New("the request came through a proxy or tunnel"), remedy.ChooseAuth)
	case g.token != "" && !g.bearsToken(r):
		return http.StatusUnauthorized, errors.New(`missing or wrong token: send the header "Authorization: Bearer" with the server's ` + TokenVariable)
	}
	return 0, nil
}

// answersTo defeats DNS rebinding, in which a web page reaches us under a name
// that its author controls. A bare IP address cannot be used that way.
func (g *guard) answersTo(host string) bool {
	if loopback.IsHost(host) || slices.Contains(g.hosts, host) {
		return true
	}
	_, err := netip.ParseAddr(host)
	return err == nil && g.exposed
}

// trusts reports whether a web page may call us. Another port of this machine
// is another program, and is not trusted.
func (g *guard) trusts(origin, host string) bool {
	page, err := url.Parse(origin)
	if err != nil || page.Host == "" {
		return false
	}
	name := hostname(page.Host)
	return strings.EqualFold(page.Host, host) || !loopback.IsHost(name) && slices.Contains(g.hosts, name)
}

func (g *guard) bearsToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Hashing first keeps the token's length out of the timing too.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(g.token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

func cameThroughProxy(r *http.Request) bool {
	for name := range r.Header {
		switch name {
		case "Forwarded", "Via", "X-Real-Ip", "Cf-Connecting-Ip":
			return true
		}
		if strings.HasPrefix(name, "X-Forwarded-") {
			return true
		}
	}
	// A bare proxy_pass in nginx adds no header, but speaks HTTP/1.0, which no
	// MCP client does.
	return !r.ProtoAtLeast(1, 1)
}

// hostname returns the host of "host" or "host:port", in lower case.
func hostname(host string) string {
	if _, err := netip.ParseAddr(host); err != nil {
		host = (&url.URL{Host: host}).Hostname()
	}
	return strings.ToLower(host)
}
