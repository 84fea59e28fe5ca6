package site

import (
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// routes maps a path, with its query, to what serves it.
type routes map[string]http.HandlerFunc

// A fixture is a site on loopback, and a cache for it.
type fixture struct {
	*httptest.Server
	t        *testing.T
	cacheDir string
	warnings []string

	mu       sync.Mutex
	routes   routes
	requests []*http.Request
}

func serve(t *testing.T, routes routes) *fixture {
	f := &fixture{t: t, routes: routes, cacheDir: t.TempDir()}
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		f.requests = append(f.requests, r)
		handler := f.routes[r.RequestURI]
		f.mu.Unlock()
		if handler == nil {
			handler = http.NotFound
		}
		handler(w, r)
	}))
	t.Cleanup(f.Close)
	return f
}

func (f *fixture) set(path string, handler http.HandlerFunc) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.routes[path] = handler
}

// asked returns the requests since its last call.
func (f *fixture) asked() (requests []*http.Request, paths []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	requests, f.requests = f.requests, nil
	for _, r := range requests {
		paths = append(paths, r.RequestURI)
	}
	return requests, paths
}

func (f *fixture) wantUnasked(unwanted ...string) {
	f.t.Helper()
	_, paths := f.asked()
	for _, path := range unwanted {
		if slices.Contains(paths, path) {
			f.t.Errorf("%s was requested: %q", path, paths)
		}
	}
}

// typed serves body with an ETag, and with ORIGIN replaced by the site's own.
func typed(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(body))))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(strings.ReplaceAll(body, "ORIGIN", "http://"+r.Host)))
	}
}

func plain(body string) http.HandlerFunc { return typed("text/plain", body) }

func markup(body string) http.HandlerFunc { return typed("text/html", body) }

// linking serves a page that has the given text and links.
func linking(text string, links ...string) http.HandlerFunc {
	for _, link := range links {
		text += `<a href="` + link + `">more</a>`
	}
	return markup("<p>" + text)
}

func redirect(to string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to, http.StatusFound) }
}

func failing(status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

func urlset(paths ...string) string {
	return "<urlset><url><loc>ORIGIN" + strings.Join(paths, "</loc></url><url><loc>ORIGIN") + "</loc></url></urlset>"
}

// open stands for a new run of the program.
func (f *fixture) open(path string, options Options) *Site {
	f.t.Helper()
	f.warnings = nil
	options.CacheDir = f.cacheDir
	options.Warn = func(err error) { f.warnings = append(f.warnings, strings.ReplaceAll(err.Error(), f.URL, "")) }
	s, err := Open(f.URL+path, options)
	if err != nil {
		f.t.Fatal(err)
	}
	s.backoff = time.Millisecond
	f.t.Cleanup(func() { s.Close() })
	return s
}

// wantPages compares a walk with paths, each followed by any reason for skipping it.
func (f *fixture) wantPages(s *Site, want ...string) {
	f.t.Helper()
	files, err := s.Walk(f.t.Context())
	if err != nil {
		f.t.Fatal(err)
	}
	var got []string
	for _, file := range files {
		got = append(got, strings.ReplaceAll(strings.TrimSuffix(file.Path+": "+file.Skipped, ": "), f.URL, ""))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Errorf("pages (-want +got):\n%s", diff)
	}
}

func (f *fixture) wantWarnings(want ...string) {
	f.t.Helper()
	if diff := cmp.Diff(want, f.warnings); diff != "" {
		f.t.Errorf("warnings (-want +got):\n%s", diff)
	}
}

func (f *fixture) wantError(path, want string) {
	f.t.Helper()
	if _, err := f.open(path, Options{}).Walk(f.t.Context()); err == nil || !strings.Contains(err.Error(), want) {
		f.t.Errorf("%s: got %v, want %q", path, err, want)
	}
}

func (f *fixture) wantContent(s *Site, path, format, text string) {
	f.t.Helper()
	content, err := s.Open(f.URL + path)
	if err != nil {
		f.t.Fatal(path, err)
	}
	defer content.Close()
	if got, _ := io.ReadAll(content); string(got) != text || filepath.Ext(content.Name) != format {
		f.t.Errorf("%s holds %q; want %q as %s", content.Name, got, text, format)
	}
}

// age makes everything in the cache as old as given.
func (f *fixture) age(s *Site, by time.Duration) {
	then := time.Now().Add(-by)
	replies, _ := filepath.Glob(s.cache.path(repliesDir, "*"))
	for _, reply := range replies {
		if err := os.Chtimes(reply, then, then); err != nil {
			f.t.Fatal(err)
		}
	}
	m := loadManifest(s.manifestPath())
	m.Checked = then
	if err := m.save(s.manifestPath()); err != nil {
		f.t.Fatal(err)
	}
}
