package llm

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestServerWithoutAListMayStillAnswer(t *testing.T) {
	for _, status := range []int{http.StatusNotFound, http.StatusMethodNotAllowed} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		defer server.Close()
		_, err := hasty(server.URL).Models(t.Context())
		if _, lasting := errors.AsType[LastingError](err); lasting || !strings.Contains(fmt.Sprint(err), "no list of models") {
			t.Errorf("%d: %v (lasting %v)", status, err, lasting)
		}
	}
}
