package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

const signInWait = 5 * time.Minute

// OpenBrowser shows a page in $BROWSER, or else in the system's browser.
func OpenBrowser(address string) error {
	words, err := browserCommand()
	if err != nil {
		return fmt.Errorf("$BROWSER %w", err)
	}
	if i := slices.Index(words, "%s"); i > 0 {
		words[i] = address
	} else {
		words = append(words, address)
	}
	command := exec.Command(words[0], words[1:]...)
	command.Env = inheritedEnv()
	if err := command.Start(); err != nil {
		return err
	}
	go func() { _ = command.Wait() }() // a browser may well stay open
	return nil
}

func browserCommand() ([]string, error) {
	switch chosen := strings.TrimSpace(os.Getenv("BROWSER")); {
	case chosen != "":
		return commandWords(chosen)
	case runtime.GOOS == "darwin":
		return []string{"open"}, nil
	case runtime.GOOS == "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler"}, nil
	}
	return []string{"xdg-open"}, nil
}

// A callbackServer receives the browser when it comes back from a sign-in page.
type callbackServer struct {
	address string
	server  *http.Server
	// used says that a sign-in page has been shown.
	used    bool
	state   atomic.Value // the string that the awaited redirect must carry
	arrived chan url.Values
}

func listenForCallback(port int) (*callbackServer, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	c := &callbackServer{address: "http://" + listener.Addr().String() + "/callback", arrived: make(chan url.Values, 1)}
	c.server = &http.Server{Handler: c, ReadHeaderTimeout: tokenWait}
	go func() { _ = c.server.Serve(listener) }() // until close
	return c, nil
}

func (c *callbackServer) close() { c.server.Close() }

func (c *callbackServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if state := query.Get("state"); state == "" || !c.state.CompareAndSwap(state, "") {
		http.Error(w, "docagent is not waiting for this sign-in.", http.StatusBadRequest)
		return
	}
	const page = "You can close this page and return to docagent.\n"
	w.Header().Set("Content-Length", strconv.Itoa(len(page)))
	fmt.Fprint(w, page)
	_ = http.NewResponseController(w).Flush() // before the program can end
	c.arrived <- query
}

// await shows the sign-in page at address, and waits for its outcome.
func (c *callbackServer) await(ctx context.Context, address string, show func()) (*auth.AuthorizationResult, error) {
	page, err := url.Parse(address)
	if err != nil || CheckURL(address) != nil {
		return nil, errors.New("the sign-in page is not a web address")
	}
	c.used = true
	c.state.Store(page.Query().Get("state"))
	defer c.state.Store("")
	show()
	select {
	case query := <-c.arrived:
		if refusal := query.Get("error"); refusal != "" {
			return nil, errors.New(refusal + " " + query.Get("error_description"))
		}
		return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
	case <-time.After(signInWait):
		return nil, fmt.Errorf("the browser did not come back within %s", signInWait)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
