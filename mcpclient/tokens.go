package mcpclient

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// tokenWait bounds each request to an authorization server.
const tokenWait = 15 * time.Second

// A grant is a token, and what it takes to refresh it.
type grant struct {
	Token        *oauth2.Token    `json:"token"`
	TokenURL     string           `json:"token_url"`
	AuthStyle    oauth2.AuthStyle `json:"auth_style"`
	ClientID     string           `json:"client_id"`
	ClientSecret string           `json:"client_secret,omitempty"`
	// Resource is the server that the token is for, as the sign-in named it.
	Resource string `json:"resource,omitempty"`
}

// A tokenStore keeps one server's grant, in a file if it has a path.
type tokenStore struct {
	address string // of the server
	path    string
	grant   grant
}

func newTokenStore(dir, address string) tokenStore {
	store := tokenStore{address: address}
	if dir != "" {
		store.path = filepath.Join(dir, fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(address))))
		store.load()
	}
	return store
}

// load takes a missing or damaged file for no grant: a sign-in makes a new one.
func (s *tokenStore) load() {
	var stored grant
	if data, err := os.ReadFile(s.path); err == nil && json.Unmarshal(data, &stored) == nil {
		s.grant = stored
	}
}

func (s *tokenStore) access() string {
	if s.grant.Token == nil {
		return ""
	}
	return s.grant.Token.AccessToken
}

// current returns the token to send, refreshed if it has expired, or "".
func (s *tokenStore) current(ctx context.Context) (string, error) {
	if s.grant.Token != nil && !s.grant.Token.Valid() {
		if err := s.refresh(ctx, s.access()); err != nil {
			return "", err
		}
	}
	return s.access(), nil
}

// refresh replaces the spent token, if the grant allows that.
func (s *tokenStore) refresh(ctx context.Context, spent string) error {
	if s.grant.Token == nil || s.grant.Token.RefreshToken == "" {
		return nil
	}
	if s.path != "" {
		// A refresh token may work only once, and another process may have used it.
		lock := flock.New(s.path + ".lock")
		if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
			return &signInError{fmt.Errorf("cannot lock its token: %w", err)}
		}
		defer lock.Close()
		s.load()
	}
	if s.grant.Token == nil || s.access() != spent && s.grant.Token.Valid() {
		return nil
	}
	token, err := s.requestRefresh(ctx)
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.Response.StatusCode < http.StatusInternalServerError {
		s.grant = grant{} // revoked: only a new sign-in helps
		return nil
	}
	if err != nil {
		return &signInError{fmt.Errorf("cannot refresh its token: %s", excerpt(err.Error(), 300))}
	}
	renewed := s.grant
	renewed.Token = token
	return s.save(renewed)
}

// requestRefresh asks for a new token. MCP requires the request to name the
// resource, and of oauth2's flows only clientcredentials takes extra parameters.
func (s *tokenStore) requestRefresh(ctx context.Context) (*oauth2.Token, error) {
	request := clientcredentials.Config{
		ClientID:     s.grant.ClientID,
		ClientSecret: s.grant.ClientSecret,
		TokenURL:     s.grant.TokenURL,
		AuthStyle:    s.grant.AuthStyle,
		EndpointParams: url.Values{
			"grant_type":    {"refresh_token"},
			"refresh_token": {s.grant.Token.RefreshToken},
			"resource":      {cmp.Or(s.grant.Resource, s.address)},
		},
	}
	noRedirects := &http.Client{Timeout: tokenWait, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return request.Token(context.WithValue(ctx, oauth2.HTTPClient, noRedirects))
}

func (s *tokenStore) save(latest grant) error {
	s.grant = latest
	if s.path == "" {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(s.path), 0o700)
	if err == nil {
		err = maybe.WriteFile(s.path, compactJSON(s.grant), 0o600)
	}
	if err != nil {
		return &signInError{fmt.Errorf("cannot store its token: %w", err)}
	}
	return nil
}
