package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"docagent/agent"
)

const maxErrorBytes = 1 << 20

// An exchange is one HTTP request's state, which go-openai has no place for.
// It travels to the transport in the request's context.
type exchange struct {
	// calls are those whose Extra must be put back into the request.
	calls []agent.ToolCall
	// onHeader is called once the response has begun.
	onHeader func(http.Header)
	header   http.Header
}

type exchangeKey struct{}

func (e *exchange) attach(ctx context.Context) context.Context {
	return context.WithValue(ctx, exchangeKey{}, e)
}

// transport keeps what go-openai would lose: the headers and body of an error,
// and the difference between a stream that ended and one that broke.
type transport struct{ http *http.Client }

func newTransport() transport {
	pool := http.DefaultTransport.(*http.Transport).Clone()
	pool.MaxIdleConnsPerHost = 32 // one for each job of a batch
	return transport{&http.Client{
		Transport: pool,
		// The key and the documents go to the configured address and nowhere else.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (t transport) Do(request *http.Request) (*http.Response, error) {
	e := request.Context().Value(exchangeKey{}).(*exchange)
	if err := restoreExtras(request, e.calls); err != nil {
		return nil, err
	}
	response, err := t.http.Do(request)
	if err != nil {
		return nil, err
	}
	e.header = response.Header
	e.onHeader(response.Header)
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // the status says enough without it
		return nil, parseError(response.StatusCode, response.Header, body)
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	if request.Header.Get("Accept") == "text/event-stream" {
		response.Body = newDataLines(response)
	}
	return response, nil
}

// restoreExtras adds a field that go-openai's ToolCall lacks. Gemini refuses
// a history without it.
func restoreExtras(request *http.Request, calls []agent.ToolCall) error {
	if len(calls) == 0 {
		return nil
	}
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return err
	}
	for _, call := range calls {
		id, _ := json.Marshal(call.ID) // a string always encodes
		start := `{"id":` + string(id)
		body = bytes.Replace(body, []byte(start), []byte(start+`,"extra_content":`+string(call.Extra)), 1)
	}
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.ContentLength = int64(len(body))
	request.Body, err = request.GetBody()
	return err
}
