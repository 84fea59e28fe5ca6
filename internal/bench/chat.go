package main

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/creack/pty"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"docagent/internal/mcpserver/chat"
	"docagent/internal/mcpserver/chat/chattest"
)

func init() {
	suites["chat"] = suite{"the chat room: push, durable sends, a long history", chatSuite}
}

const chatText = "The deploy finished and the dashboards look normal again."

// A chatCall is a tool and its arguments.
type chatCall struct{ tool, arguments string }

var (
	chatSend  = chatCall{"send_message", `{"user":"ada","message":"` + chatText + `"}`}
	chatCount = chatCall{"get_message_count", `{}`}
)

func (c chatCall) on(session *mcp.ClientSession) func() error {
	return func() error {
		result, err := session.CallTool(context.Background(), &mcp.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.arguments)})
		if err == nil && result.IsError {
			err = fmt.Errorf("%s failed: %v", c.tool, result.Content[0])
		}
		return err
	}
}

// A chatRoom is a history of some size, served over each transport.
type chatRoom struct {
	*chattest.Server
	sessions map[string]*mcp.ClientSession
}

var chatTransports = []string{"stdio", "HTTP"}

func chatSuite(b *bench) error {
	small, err := b.openChatRoom(1_000)
	if err != nil {
		return err
	}
	defer small.close()
	large, err := b.openChatRoom(1_000_000)
	if err != nil {
		return err
	}
	defer large.close()

	if err := chatSizes(b, small, large); err != nil {
		return err
	}
	if err := chatRates(large); err != nil {
		return err
	}
	return chatLatency(b, large)
}

func (b *bench) openChatRoom(messages int) (*chatRoom, error) {
	dir := filepath.Join(b.work, fmt.Sprint(messages))
	if err := writeChatHistory(dir, messages); err != nil {
		return nil, err
	}
	server, err := chattest.Launch(dir)
	if err != nil {
		return nil, err
	}
	child := b.docagent("serve", "chat", "--transport", "stdio")
	child.Dir = dir
	room := &chatRoom{server, map[string]*mcp.ClientSession{}}
	for name, transport := range map[string]mcp.Transport{
		"stdio": &mcp.CommandTransport{Command: child},
		"HTTP":  &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}},
	} {
		session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(context.Background(), transport, nil)
		if err != nil {
			room.close()
			return nil, err
		}
		room.sessions[name] = session
	}
	return room, nil
}

func (r *chatRoom) close() {
	for _, session := range r.sessions {
		session.Close()
	}
	r.Kill()
}

// writeChatHistory uses SQL, as a million sends would take minutes.
func writeChatHistory(dir string, messages int) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(dir, chat.FileName)
	room, err := chat.Open(path)
	if err != nil {
		return err
	}
	if err := room.Close(); err != nil {
		return err
	}
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	_, err = db.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO messages SELECT i, ?, 'ada', 1, ?, NULL FROM n`, messages, time.Now().UnixMilli(), chatText)
	return errors.Join(err, db.Close())
}

func chatSizes(b *bench, small, large *chatRoom) error {
	table("Median", "1,000 messages", "1,000,000 messages", "Large / small")
	compare := func(name string, rounds int, job func(*chatRoom) func() error) error {
		times, err := race(rounds, job(small), job(large))
		if err == nil {
			row(name, times[0], times[1], ratio(times[1], times[0]))
		}
		return err
	}
	err := compare("start, answer get_recent_messages, exit", 50, func(room *chatRoom) func() error {
		return func() error {
			command := b.docagent("serve", "chat", "--transport", "stdio")
			command.Dir = room.Dir
			command.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_recent_messages"}}`)
			reply, err := run(command)
			if err == nil && !strings.Contains(reply, chatText) {
				err = fmt.Errorf("unexpected reply %s", reply)
			}
			return err
		}
	})
	if err != nil {
		return err
	}
	for _, call := range []chatCall{chatCount, {"get_recent_messages", `{}`}, {"get_messages_since", `{"since":500}`}, chatSend} {
		for _, transport := range chatTransports {
			if err := compare(call.tool+" over "+transport, 200, func(room *chatRoom) func() error { return call.on(room.sessions[transport]) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func chatRates(room *chatRoom) error {
	const inFlight, each = 16, 100
	burst := func(call func() error) func() error {
		return func() error {
			var callers errgroup.Group
			for range inFlight {
				callers.Go(func() (err error) {
					for i := 0; i < each && err == nil; i++ {
						err = call()
					}
					return err
				})
			}
			return callers.Wait()
		}
	}
	table("Calls a second, 16 in flight", "send_message, synced", "get_message_count", "Sends / counts")
	for _, transport := range chatTransports {
		session := room.sessions[transport]
		times, err := race(5, burst(chatSend.on(session)), burst(chatCount.on(session)))
		if err != nil {
			return err
		}
		row(transport, int(inFlight*each/times[0].Seconds()), int(inFlight*each/times[1].Seconds()), fmt.Sprintf("%.2f", times[1].Seconds()/times[0].Seconds()))
	}
	return nil
}

// chatLatency has two real clients watch the same messages, one of them behind
// a proxy that holds pushes back. The sends cover three poll periods evenly.
func chatLatency(b *bench, room *chatRoom) error {
	const probes, apart = 60, 100 * time.Millisecond
	proxy := room.Proxy(chattest.HoldPushes)
	defer proxy.Close()

	var screens []<-chan time.Time
	for _, url := range []string{room.URL, proxy.URL + "/mcp"} {
		sightings, leave, err := b.watchChat(url, "probe", probes)
		if err != nil {
			return err
		}
		defer leave()
		screens = append(screens, sightings)
	}

	probe := chatCall{"send_message", `{"user":"bob","message":"probe"}`}.on(room.sessions["HTTP"])
	var sent []time.Time
	for tick := time.Tick(apart); len(sent) < probes; <-tick {
		sent = append(sent, time.Now())
		if err := probe(); err != nil {
			return err
		}
	}
	var medians []time.Duration
	for _, sightings := range screens {
		var delays []time.Duration
		for _, start := range sent {
			select {
			case seen := <-sightings:
				delays = append(delays, seen.Sub(start))
			case <-time.After(10 * time.Second):
				return errors.New("a message never reached the screen")
			}
		}
		medians = append(medians, median(delays))
	}
	table("Median", "Push", "2-second poll", "Sooner by")
	row("from send_message to another client's screen", medians[0], medians[1], ratio(medians[1], medians[0]))
	return nil
}

// watchChat runs docagent chat in a terminal until leave is called, and
// reports the time of each of the next count rows that hold word.
func (b *bench) watchChat(url, word string, count int) (_ <-chan time.Time, leave func(), _ error) {
	client := b.docagent("chat", url, "--user", "reader")
	terminal, err := pty.StartWithSize(client, &pty.Winsize{Cols: 100, Rows: 30})
	if err != nil {
		return nil, nil, err
	}
	leave = func() {
		_ = client.Process.Kill() // Wait would only report this
		_ = client.Wait()
		terminal.Close()
	}
	rows := bufio.NewScanner(terminal)
	for !strings.Contains(rows.Text(), "dashboards") { // the backlog comes after the subscription
		if !rows.Scan() {
			leave()
			return nil, nil, errors.New("docagent chat showed no messages")
		}
	}
	sightings := make(chan time.Time, count)
	go func() {
		for rows.Scan() {
			if strings.Contains(rows.Text(), word) {
				sightings <- time.Now()
			}
		}
	}()
	return sightings, leave, nil
}
