package mcpserver

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"docagent/internal/remedy"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"
)

// shutdownGrace is how long calls in progress get to finish.
const shutdownGrace = 5 * time.Second

// HTTPOptions say where a server listens and whom it lets in.
type HTTPOptions struct {
	Addr string // HOST:PORT
	// AllowHosts are the names of tunnels and proxies that lead here.
	AllowHosts []string
	// Token, if set, is required of every client.
	Token string
	// NoAuth lets other machines in without a token.
	NoAuth bool
	// Explain words the refusals that clients get.
	Explain remedy.Explainer
	// Listening, if set, is told the endpoint's URL once it takes requests.
	Listening func(url string)
}

// An OptionError reports [HTTPOptions] that are unsafe or cannot be met.
type OptionError string

func (e OptionError) Error() string { return string(e) }

func badOption(fix remedy.Remedy, format string, args ...any) error {
	return remedy.Suggest(OptionError(fmt.Sprintf(format, args...)), fix)
}

// ServeHTTP serves Streamable HTTP at /mcp, and a health check at /healthz,
// until ctx ends. Calls in progress then get a few seconds to finish.
func ServeHTTP(ctx context.Context, service Service, opts HTTPOptions, log *zap.Logger) error {
	host, _, err := net.SplitHostPort(opts.Addr)
	if err != nil {
		return badOption(remedy.ChooseAddress, "%q is not HOST:PORT, such as 127.0.0.1:8080", opts.Addr)
	}
	guard, err := newGuard(opts, host)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", opts.Addr)
	if err != nil {
		return badOption(remedy.ChooseAddress, "%v", err)
	}

	sessions := newSessionTable(maxSessions)
	defer func() { sessions.endIdle(time.Now()) }()
	server := &http.Server{
		Handler:           routes(guarded(guard, opts.Explain, log, withStreams(ctx, bothEras(service, sessions, log)))),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          zap.NewStdLog(log),
	}
	closeUnusedOnShutdown(server)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()

	url := "http://" + listener.Addr().String() + "/mcp"
	log.Info("listening", zap.String("url", url), zap.Bool("token_required", guard.token != ""))
	if opts.Listening != nil {
		opts.Listening(url)
	}
	for sweep := time.Tick(time.Minute); ; {
		select {
		case err := <-failed:
			return err
		case now := <-sweep:
			sessions.endIdle(now.Add(-sessionIdleTime))
		case <-ctx.Done():
			return shutDown(server, log)
		}
	}
}

func routes(endpoint http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/mcp", endpoint)
	mux.Handle("/mcp/{$}", endpoint)
	// Load balancers probe under any name and with no token.
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "ok\n")
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "not found: the MCP endpoint is /mcp", http.StatusNotFound)
	})
	return mux
}

func guarded(guard *guard, explainer remedy.Explainer, log *zap.Logger, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, err := guard.refusal(r)
		if err == nil {
			next.ServeHTTP(w, r)
			return
		}
		if status == http.StatusUnauthorized {
			w.Header().Set("WWW-Authenticate", "Bearer")
		}
		reason := explainer.Explain(err)
		log.Warn("refused a request", zap.String("from", r.RemoteAddr), zap.String("reason", reason))
		http.Error(w, reason, status)
	})
}

// bothEras picks one of the SDK's two handlers for each request. The stateful
// one cannot speak the current protocol, and the stateless one can neither ask
// nor notify a legacy client.
func bothEras(service Service, sessions *sessionTable, log *zap.Logger) http.Handler {
	newServer := service.servers(log, sessions.admit)
	handler := func(stateless bool) http.Handler {
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return newServer() }, &mcp.StreamableHTTPOptions{
			Stateless:                    stateless,
			MaxRequestBodyBytes:          maxMessageBytes,
			PropagateRequestCancellation: true,
			DisableLocalhostProtection:   true, // the guard does this, and knows the allowed hosts
		})
	}
	stateful, stateless := sessions.track(handler(false)), handler(true)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if service.Sessionless || service.PerSession == nil && r.Header.Get(versionHeader) >= currentEra {
			stateless.ServeHTTP(w, r)
		} else {
			stateful.ServeHTTP(w, r)
		}
	})
}

func shutDown(server *http.Server, log *zap.Logger) error {
	log.Info("shutting down")
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) == nil {
		return nil
	}
	log.Warn("cutting off the calls that are still running")
	return server.Close()
}

// closeUnusedOnShutdown spares Shutdown from waiting five seconds on
// connections that clients opened ahead of need and never used.
func closeUnusedOnShutdown(server *http.Server) {
	var unused sync.Map
	server.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateNew {
			unused.Store(conn, nil)
		} else {
			unused.Delete(conn)
		}
	}
	server.RegisterOnShutdown(func() {
		for conn := range unused.Range {
			conn.(net.Conn).Close()
		}
	})
}
