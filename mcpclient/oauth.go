package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"docagent/internal/remedy"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// maxSignIns stops a server that rejects every token from opening the browser for ever.
const maxSignIns = 3

// An OAuthClient is one that the user registered with a server beforehand.
type OAuthClient struct {
	ID     string `json:"clientId"`
	Secret string `json:"clientSecret"`
	// Port is that of the registered redirect, http://127.0.0.1:PORT/callback.
	Port int `json:"callbackPort"`
}

// A signInError says that a server wants credentials that we could not get.
type signInError struct{ error }

func (e *signInError) Unwrap() error { return e.error }

func needsSignIn(err error) bool {
	_, ok := errors.AsType[*signInError](err)
	return ok
}

// An authorizer keeps one server's requests supplied with an OAuth token.
type authorizer struct {
	target Target
	browse func(server, address string)

	mu       sync.Mutex // held throughout a sign-in, so that the user sees only one
	tokens   tokenStore
	flow     *auth.AuthorizationCodeHandler
	callback *callbackServer
	signIns  int
	// failure keeps the SDK's next attempt from opening the browser again at once.
	failure  error
	failedAt time.Time
}

func newAuthorizer(target Target, options Options) *authorizer {
	return &authorizer{target: target, browse: options.Browse, tokens: newTokenStore(options.TokenDir, target.URL)}
}

func (a *authorizer) close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.callback != nil {
		a.callback.close()
	}
}

// send makes the request, and again each time that a refusal leads to a new token.
func (a *authorizer) send(base http.RoundTripper, request *http.Request) (*http.Response, error) {
	for attempt := 0; ; attempt++ {
		token, err := a.token(request.Context())
		if err != nil {
			return nil, err
		}
		signed := request.Clone(request.Context())
		if token != "" {
			signed.Header.Set("Authorization", "Bearer "+token)
		}
		if attempt > 0 && request.GetBody != nil {
			if signed.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
		response, err := base.RoundTrip(signed)
		if err != nil || !wantsNewToken(response) || inBackground(request) {
			return response, err
		}
		if err := a.renew(signed, response, token, attempt == 0); err != nil {
			return nil, err
		}
	}
}

func wantsNewToken(response *http.Response) bool {
	return response.StatusCode == http.StatusUnauthorized ||
		response.StatusCode == http.StatusForbidden && strings.Contains(response.Header.Get("WWW-Authenticate"), "insufficient_scope")
}

// inBackground reports whether nobody waits for the request, so that it is no reason to open a browser.
func inBackground(request *http.Request) bool {
	if request.Method == http.MethodPost {
		return request.Header.Get("Mcp-Method") == "subscriptions/listen"
	}
	return request.Header.Get(versionHeader) != ""
}

func (a *authorizer) token(ctx context.Context) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.tokens.current(ctx)
}

// renew replaces the token that the server has rejected.
func (a *authorizer) renew(request *http.Request, response *http.Response, rejected string, mayRefresh bool) error {
	ctx := request.Context()
	reason, _ := readReason(response)
	defer hold(ctx)()
	a.mu.Lock()
	defer a.mu.Unlock()

	if mayRefresh && response.StatusCode == http.StatusUnauthorized {
		if err := a.tokens.refresh(ctx, rejected); err != nil {
			return err
		}
	}
	if token := a.tokens.access(); token != "" && token != rejected {
		return nil
	}
	refused := failedStatus(response.StatusCode, reason)
	switch {
	case a.browse == nil && strings.Contains(response.Header.Get("WWW-Authenticate"), "resource_metadata"):
		return remedy.Suggest(&signInError{errors.New("it wants a sign-in")}, remedy.SignIn)
	case a.browse == nil, a.signIns >= maxSignIns:
		return refused
	case time.Since(a.failedAt) < time.Second:
		return a.failure
	}
	a.signIns++
	err := a.signIn(ctx, request, response)
	if err == nil || ctx.Err() != nil {
		return err
	}
	if a.callback != nil && !a.callback.used { // no sign-in page was reached, so the server has no OAuth that we can use
		err = fmt.Errorf("%w (signing in failed: %s)", refused, excerpt(err.Error(), 200))
	} else {
		err = fmt.Errorf("signing in failed: %s", excerpt(err.Error(), 300))
	}
	a.failure, a.failedAt = &signInError{err}, time.Now()
	return a.failure
}

func (a *authorizer) signIn(ctx context.Context, request *http.Request, response *http.Response) (err error) {
	if a.flow == nil {
		if a.callback, err = listenForCallback(a.target.OAuth.Port); err != nil {
			return err
		}
		if a.flow, err = auth.NewAuthorizationCodeHandler(a.flowConfig()); err != nil {
			return err
		}
	}
	// The token is for the server's address, which an old SSE server's POSTs do not go to.
	resource, err := http.NewRequestWithContext(ctx, request.Method, a.target.URL, nil)
	if err != nil {
		return errors.New("the address is not valid")
	}
	return a.flow.Authorize(ctx, resource, response)
}

func (a *authorizer) flowConfig() *auth.AuthorizationCodeHandlerConfig {
	var resource string // the SDK chooses it, and shows it only in the sign-in page's address
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL:           a.callback.address,
		RequestRefreshToken:   true,
		AcceptUnadvertisedIss: true, // it must still match
		Client:                &http.Client{Timeout: tokenWait},
		AuthorizationCodeFetcher: func(ctx context.Context, page *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			if address, err := url.Parse(page.URL); err == nil { // await reports a bad one
				resource = address.Query().Get("resource")
			}
			return a.callback.await(ctx, page.URL, func() { a.browse(a.target.String(), page.URL) })
		},
		NewTokenSource: func(_ context.Context, client *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			return oauth2.StaticTokenSource(token), a.tokens.save(grant{
				Token:        token,
				TokenURL:     client.Endpoint.TokenURL,
				AuthStyle:    client.Endpoint.AuthStyle,
				ClientID:     client.ClientID,
				ClientSecret: client.ClientSecret,
				Resource:     resource,
			})
		},
	}
	if client := a.target.OAuth; client.ID != "" {
		config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: client.ID}
		if client.Secret != "" {
			config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: client.Secret}
		}
		return config
	}
	config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{
		Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName:              "docagent",
			RedirectURIs:            []string{a.callback.address},
			GrantTypes:              []string{"authorization_code", "refresh_token"},
			ResponseTypes:           []string{"code"},
			TokenEndpointAuthMethod: "none",
		},
	}
	return config
}
