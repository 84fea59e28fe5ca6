package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"docagent/internal/mcpserver/servertest"
	"docagent/internal/testbin"
)

func init() {
	suites["serve"] = suite{"serve docs beside FastMCP, and each call of serve docs and serve users (Linux)", func(b *bench) error {
		for _, part := range []func(*bench) error{besideFastMCP, docsCalls, usersCalls} {
			if err := part(b); err != nil {
				return err
			}
		}
		return nil
	}}
}

// servedNote is the path of note n in a folder made by writeServedNotes.
func servedNote(n int) string { return fmt.Sprintf("shelf%d/note%d.md", n/500, n) }

// noteText makes up a Markdown document whose title is "Note n".
func noteText(n, size int, random *rand.Rand) []byte {
	words := rand.NewZipf(random, 1.1, 2, 20_000)
	text := fmt.Appendf(nil, "# Note %d\n\n", n)
	for count := 1; len(text) < size; count++ {
		text = fmt.Appendf(text, "word%d ", words.Uint64())
		if count%12 == 0 {
			text = append(text, '\n')
		}
	}
	return text
}

func writeServedNotes(dir string, count, size int) error {
	random := rand.New(rand.NewPCG(1, 1))
	for n := range count {
		path := filepath.Join(dir, servedNote(n))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, noteText(n, size, random), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

func readNote(n int) wireCall {
	return toolCall("read_doc", fmt.Sprintf(`{"path":%q}`, servedNote(n)), fmt.Sprintf("# Note %d", n))
}

func besideFastMCP(b *bench) error {
	dir := filepath.Join(b.work, "peer")
	if err := writeServedNotes(dir, 10, 4000); err != nil {
		return err
	}
	ours := func() *exec.Cmd { return b.docagent("serve", "docs", "-d", dir) }
	theirs := func() *exec.Cmd {
		return b.command("python", filepath.Join(testbin.Root(), "internal", "bench", "testdata", "fastmcp_docs.py"), dir)
	}
	starts, err := race(7, firstReply(ours, handshake), firstReply(theirs, handshake))
	if err != nil {
		return err
	}
	table("Beside FastMCP", "docagent", "FastMCP", "Ratio")
	row("First reply on stdio", starts[0], starts[1], ratio(starts[1], starts[0]))

	servers, urls := [2]*exec.Cmd{ours(), theirs()}, [2]string{}
	for i, launch := range []func(*exec.Cmd) (string, error){servertest.Launch, launchFastMCP} {
		if urls[i], err = launch(servers[i]); err != nil {
			return err
		}
		defer servertest.Kill(servers[i])
	}
	for _, version := range []string{servertest.Legacy, servertest.Current} {
		var rates [2][]int
		var costs [2][]time.Duration
		for turn := range 6 {
			i := turn % 2
			rate, cost, err := underLoad(servers[i], urls[i], version)
			if err != nil {
				return err
			}
			rates[i], costs[i] = append(rates[i], rate), append(costs[i], cost)
		}
		row("read_doc of 4 kB, 16 in flight, "+version+": calls a second", median(rates[0]), median(rates[1]), ratio(median(rates[0]), median(rates[1])))
		row("The same: server CPU a call", median(costs[0]), median(costs[1]), ratio(median(costs[1]), median(costs[0])))
	}
	for _, memory := range [][2]string{{"VmHWM", "Peak resident memory, MB"}, {"RssAnon", "Memory after the load, program files aside, MB"}} {
		our, their := statusMB(servers[0].Process.Pid, memory[0]), statusMB(servers[1].Process.Pid, memory[0])
		row(memory[1], our, their, ratio(their, our))
	}
	return nil
}

// firstReply is a job that starts a stdio server and waits for one reply.
func firstReply(server func() *exec.Cmd, call wireCall) func() error {
	return func() error {
		wire, err := startWire(server())
		if err != nil {
			return err
		}
		defer wire.stop()
		return wire.call(call)
	}
}

func launchFastMCP(server *exec.Cmd) (string, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	free.Close()
	server.Args = append(server.Args, strconv.Itoa(free.Addr().(*net.TCPAddr).Port))
	if err := server.Start(); err != nil {
		return "", err
	}
	url := "http://" + free.Addr().String() + "/mcp"
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		var wire *httpWire
		if wire, err = dialWire(url, servertest.Legacy); err == nil {
			return url, wire.Close()
		}
	}
	servertest.Kill(server)
	return "", err
}

// underLoad has 16 clients read notes for three seconds, and returns their
// calls a second and the server's CPU time for each.
func underLoad(server *exec.Cmd, url, version string) (int, time.Duration, error) {
	var clients errgroup.Group
	var calls atomic.Int64
	start, cpuBefore := time.Now(), cpuTimeOf(server.Process.Pid)
	for client := range 16 {
		clients.Go(func() error {
			wire, err := dialWire(url, version)
			if err != nil {
				return err
			}
			defer wire.Close()
			for call := readNote(client % 10); err == nil && time.Since(start) < 3*time.Second; calls.Add(1) {
				err = wire.call(context.Background(), call)
			}
			return err
		})
	}
	err := clients.Wait()
	rate := float64(calls.Load()) / time.Since(start).Seconds()
	return int(rate), (cpuTimeOf(server.Process.Pid) - cpuBefore) / time.Duration(max(calls.Load(), 1)), err
}

// statusMB reads one of a process's memory figures, or 0 if there is no /proc.
func statusMB(pid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kilobytes int
	_, _ = fmt.Sscan(rest, &kilobytes)
	return (kilobytes + 512) / 1024
}

// cpuTimeOf is a running process's CPU time so far, or 0 if there is no /proc.
func cpuTimeOf(pid int) (total time.Duration) {
	const userTicks, systemTicks, tick = 13, 14, 10 * time.Millisecond
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	for i, field := range strings.Fields(string(stat)) {
		if ticks, _ := strconv.Atoi(field); i == userTicks || i == systemTicks {
			total += time.Duration(ticks) * tick
		}
	}
	return total
}

func docsCalls(b *bench) error {
	table("serve docs", "Call", "First call of a process", "stdio", "HTTP")
	for _, count := range []int{10, 100_000} {
		dir := filepath.Join(b.work, "notes"+strconv.Itoa(count))
		if err := writeServedNotes(dir, count, 1000); err != nil {
			return err
		}
		err := timeCalls(b, fmt.Sprint(count, " files"), []string{"docs", "-d", dir},
			toolCall("list_docs", `{}`, "shelf0/"),
			readNote(7),
			toolCall("search_docs", `{"query":"word30 word300 word3000"}`, "start_line"),
			wireCall{method: "resources/list", want: servedNote(0)},
			resourceRead("docs:///"+servedNote(7), "# Note 7"))
		if err != nil {
			return err
		}
	}
	dir := filepath.Join(b.work, "long")
	if err := writeServedNotes(dir, 1, 50<<20); err != nil {
		return err
	}
	late := toolCall("read_doc", fmt.Sprintf(`{"path":%q,"start_line":500000}`, servedNote(0)), `"start_line":500000`)
	return timeCalls(b, "one file of 50 MB, at line 500,000", []string{"docs", "-d", dir}, late)
}

func usersCalls(b *bench) error {
	// The second half of a sampling call, so that no model is timed.
	sampled := func(call wireCall) wireCall {
		answer := `{"name":"Max Made","email":"max@example.com","address":"1 Elm St","phone":"555"}`
		call.params += fmt.Sprintf(`,"inputResponses":{"details":{"role":"assistant","model":"m","content":{"type":"text","text":%q}}}`, answer)
		return call
	}
	table("serve users", "Call", "First call of a process", "stdio", "HTTP")
	for _, count := range []int{10, 100_000} {
		users := make([]string, count)
		for i := range users {
			users[i] = fmt.Sprintf(`{"id": %d, "name": "User %[1]d", "email": "user%[1]d@example.com", "address": "%[1]d Elm Street, Leeds", "phone": "555-%06[1]d"}`, i+1)
		}
		path := filepath.Join(b.work, "user.json")
		yesterday := time.Now().Add(-24 * time.Hour)
		if err := cmp.Or(os.WriteFile(path, []byte("[\n"+strings.Join(users, ",\n")+"\n]\n"), 0o600), os.Chtimes(path, yesterday, yesterday)); err != nil {
			return err
		}
		err := timeCalls(b, fmt.Sprint(count, " users"), []string{"users", "--db", path},
			resourceRead("users://7/profile", "User 7"),
			resourceRead("users:/all", fmt.Sprint("User ", count)),
			toolCall("create-user", `{"name":"Ada","email":"ada@example.com"}`, "Created"),
			sampled(toolCall("create-user-from-name", `{"name":"Ada"}`, "Created")),
			sampled(toolCall("create-random-user", `{}`, "Created")))
		if err != nil {
			return err
		}
	}
	return nil
}

// timeCalls prints a row for each call: its median time as the first call of a
// process, start included, and on a running server of each transport.
func timeCalls(b *bench, size string, args []string, calls ...wireCall) error {
	server := func() *exec.Cmd { return b.docagent(append([]string{"serve"}, args...)...) }
	child, err := startWire(server())
	if err != nil {
		return err
	}
	defer child.stop()
	listener := server()
	url, err := servertest.Launch(listener)
	if err != nil {
		return err
	}
	defer servertest.Kill(listener)

	for _, call := range calls {
		// They take no turns: each would then find a file that another had changed.
		first, firstErr := race(9, firstReply(server, call.inCurrentEra()))
		stdio, stdioErr := race(9, func() error { return child.call(call.inCurrentEra()) })
		remote, dialErr := dialWire(url, servertest.Current)
		if err := cmp.Or(firstErr, stdioErr, dialErr); err != nil {
			return err
		}
		overHTTP, err := race(9, func() error { return remote.call(context.Background(), call) })
		remote.Close()
		if err != nil {
			return err
		}
		row(size, cmp.Or(call.name, call.method), first[0], stdio[0], overHTTP[0])
	}
	return nil
}
