package mcpclient

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"docagent/agent"
	"docagent/internal/remedy"
)

// An oauthServer guards the fixture, and issues the tokens that open it.
// Each refresh token works once, and every request for a token must name the resource.
type oauthServer struct {
	url, resource string
	deny          bool

	mu              sync.Mutex
	issued          int
	access, refresh string
	pages           atomic.Int32
}

func newOAuthServer(t *testing.T, kind string) *oauthServer {
	s, mux, next := &oauthServer{}, http.NewServeMux(), handlerFor(kind, newFixture())
	s.url = serve(t, mux).URL
	s.resource = s.url + "/mcp"
	metadata := func(body string) http.Handler { return respond(200, "application/json", fmt.Sprintf(body, s.url)) }
	// The metadata is at the root if the resource is the whole site.
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/resource" && s.resource != s.url || r.URL.Path == "/.well-known/oauth-protected-resource" {
			metadata(`{"resource":"`+s.resource+`","authorization_servers":["%[1]s"]}`).ServeHTTP(w, r)
			return
		}
		http.NotFound(w, r)
	})
	mux.Handle("/.well-known/oauth-authorization-server", metadata(`{"issuer":"%[1]s","authorization_endpoint":"%[1]s/authorize",
		"token_endpoint":"%[1]s/token","registration_endpoint":"%[1]s/register","code_challenge_methods_supported":["S256"]}`))
	mux.Handle("/register", respond(201, "application/json", `{"client_id":"c","token_endpoint_auth_method":"none"}`))
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		s.pages.Add(1)
		outcome := "code=good"
		if s.deny {
			outcome = "error=access_denied"
		}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+outcome+"&state="+r.FormValue("state"), http.StatusFound)
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.FormValue("code") != "good" && r.FormValue("refresh_token") != s.refresh {
			respond(400, "application/json", `{"error":"invalid_grant"}`)(w, r)
			return
		}
		if r.FormValue("resource") != s.resource {
			respond(400, "application/json", `{"error":"invalid_target"}`)(w, r)
			return
		}
		s.issued++
		s.access, s.refresh = fmt.Sprint("a", s.issued), fmt.Sprint("r", s.issued)
		respond(200, "application/json", fmt.Sprintf(`{"access_token":%q,"refresh_token":%q,"token_type":"Bearer"}`, s.access, s.refresh))(w, r)
	})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		valid := s.access != "" && r.Header.Get("Authorization") == "Bearer "+s.access
		s.mu.Unlock()
		if !valid {
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+s.url+`/resource"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
	return s
}

func (s *oauthServer) revoke(token *string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*token = "revoked"
}

func followRedirect(_, address string) {
	if response, err := http.Get(address); err == nil {
		response.Body.Close()
	}
}

func TestOneSignInServesLaterRuns(t *testing.T) {
	for _, kind := range []string{"modern", "legacy", "sse"} {
		t.Run(kind, func(t *testing.T) {
			guard := newOAuthServer(t, kind)
			target, unattended := Target{URL: guard.url + "/mcp"}, Options{TokenDir: filepath.Join(t.TempDir(), "tokens")}
			_, err := Connect(t.Context(), target, unattended)
			wantRemedy(t, err, remedy.SignIn)

			first := connect(t, target, Options{TokenDir: unattended.TokenDir, Browse: followRedirect})
			stored, err := os.Stat(newTokenStore(unattended.TokenDir, target.URL).path)
			if err != nil || stored.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
				t.Fatalf("the token's file: %v, %v", stored, err)
			}

			guard.revoke(&guard.access)
			toolNamed(t, connect(t, target, unattended), "echo") // refreshes
			toolNamed(t, first, "echo")                          // whose refresh token is now spent
			if pages := guard.pages.Load(); pages != 1 {
				t.Errorf("the browser opened %d times", pages)
			}

			guard.revoke(&guard.access)
			guard.revoke(&guard.refresh)
			_, err = Connect(t.Context(), target, unattended)
			wantRemedy(t, err, remedy.SignIn)
		})
	}
}

func TestARefreshNamesTheResourceOfTheSignIn(t *testing.T) {
	guard := newOAuthServer(t, "modern")
	guard.resource = guard.url
	target, tokens := Target{URL: guard.url + "/mcp"}, t.TempDir()
	connect(t, target, Options{TokenDir: tokens, Browse: followRedirect, OneShot: true})
	for range 2 {
		guard.revoke(&guard.access)
		toolNamed(t, connect(t, target, Options{TokenDir: tokens, OneShot: true}), "echo")
	}
}

func TestAGrantWithoutAResourceIsRefreshedForTheServersAddress(t *testing.T) {
	guard := newOAuthServer(t, "modern")
	guard.refresh = "r"
	target, tokens := Target{URL: guard.url + "/mcp"}, t.TempDir()
	stored := `{"token":{"access_token":"old","refresh_token":"r"},"token_url":"` + guard.url + `/token","auth_style":1,"client_id":"c"}`
	if err := os.WriteFile(newTokenStore(tokens, target.URL).path, []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	toolNamed(t, connect(t, target, Options{TokenDir: tokens}), "echo")
}

func TestADeniedSignInIsNotAskedForAgain(t *testing.T) {
	guard := newOAuthServer(t, "modern")
	guard.deny = true
	_, err := Connect(t.Context(), Target{URL: guard.url + "/mcp"}, Options{Browse: followRedirect})
	wantError(t, err, agent.Unavailable, "access_denied")
	if pages := guard.pages.Load(); pages != 1 {
		t.Errorf("the browser opened %d times", pages)
	}
}

func TestAServerWithoutOAuthAsksForAToken(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/mcp", respond(401, "text/plain", "no bearer token"))
	_, err := Connect(t.Context(), Target{URL: serve(t, mux).URL + "/mcp"}, Options{Browse: func(string, string) { t.Error("a browser opened") }})
	wantError(t, err, agent.Unavailable, "no bearer token")
	wantRemedy(t, err, remedy.GiveToken)
}
