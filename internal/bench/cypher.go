package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

func init() {
	suites["cypher"] = suite{"the Cypher server beside Neo4j's mcp-neo4j-cypher; run it under .ci/neo4j", benchCypher}
}

const cypherPeer = "mcp-neo4j-cypher"

// A cypherJob is one call, with the peer's name for the tool if it has it.
// The peer's schema tool needs APOC, which this Neo4j lacks.
type cypherJob struct {
	name, tool, peerTool, query string
	rounds                      int
}

var cypherJobs = []cypherJob{
	{"read one node", "read-cypher", "read_neo4j_cypher", "MATCH (p:Person {id: 7}) RETURN p", 300},
	{"read 500 rows", "read-cypher", "read_neo4j_cypher", "MATCH (p:Person)-[:KNOWS]->(q) RETURN p.id, p.name, q.name LIMIT 500", 100},
	{"read every node (we stop at the cap)", "read-cypher", "read_neo4j_cypher", "MATCH (p:Person) RETURN p", 3},
	{"write a property", "write-cypher", "write_neo4j_cypher", "MATCH (p:Person {id: 7}) SET p.seen = timestamp()", 100},
	{"admin: list users", "admin-cypher", "", "SHOW USERS", 50},
	{"schema", "get-schema", "", "", 20},
}

func benchCypher(b *bench) error {
	ctx := context.Background()
	db, err := openBenchGraph(ctx)
	if err != nil {
		return err
	}
	defer db.empty(ctx)

	ours := func(args ...string) *exec.Cmd {
		return withNeo4j(b.docagent(append([]string{"serve", "cypher"}, args...)...))
	}
	peers := func() *exec.Cmd { return withNeo4j(b.command(cypherPeer)) }
	starts, err := race(5, firstAnswer(ctx, func() *exec.Cmd { return ours() }, cypherCall("read-cypher", "cypherQuery", "RETURN 1")),
		firstAnswer(ctx, peers, cypherCall("read_neo4j_cypher", "query", "RETURN 1")))
	if err != nil {
		return err
	}
	table("job", "docagent", cypherPeer, "ratio")
	row("start, answer one query, exit", starts[0], starts[1], ratio(starts[1], starts[0]))

	stdio, err := connectCypher(ctx, &mcp.CommandTransport{Command: ours()})
	if err != nil {
		return err
	}
	defer stdio.Close()
	peer, err := connectCypher(ctx, &mcp.CommandTransport{Command: peers(), MaxLineLength: 1 << 30})
	if err != nil {
		return err
	}
	defer peer.Close()
	url, stop, err := listenCypher(ours)
	if err != nil {
		return err
	}
	defer stop()
	http, err := connectCypher(ctx, &mcp.StreamableClientTransport{Endpoint: url})
	if err != nil {
		return err
	}
	defer http.Close()
	enable := cypherCall("enable-admin-cypher", "permission", "write")
	if err := errors.Join(callingCypher(ctx, stdio, enable)(), callingCypher(ctx, http, enable)()); err != nil {
		return err
	}

	table("nodes", "job", "docagent, stdio", "docagent, HTTP", cypherPeer+", stdio", "ratio on stdio")
	for _, size := range []int{1000, 100_000} {
		if err := db.grow(ctx, size); err != nil {
			return err
		}
		for _, job := range cypherJobs {
			call := cypherCall(job.tool, "cypherQuery", job.query)
			jobs := []func() error{callingCypher(ctx, stdio, call), callingCypher(ctx, http, call)}
			if job.peerTool != "" {
				jobs = append(jobs, callingCypher(ctx, peer, cypherCall(job.peerTool, "query", job.query)))
			}
			times, err := race(job.rounds, jobs...)
			switch {
			case err != nil:
				return err
			case job.peerTool == "":
				row(size, job.name, times[0], times[1], "", "")
			default:
				row(size, job.name, times[0], times[1], times[2], ratio(times[2], times[0]))
			}
		}
	}
	return nil
}

func withNeo4j(command *exec.Cmd) *exec.Cmd {
	for _, name := range []string{"NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD"} {
		command.Env = append(command.Env, name+"="+os.Getenv(name))
	}
	return command
}

func connectCypher(ctx context.Context, transport mcp.Transport) (*mcp.ClientSession, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "0"}, nil)
	return client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: "2025-06-18"})
}

func cypherCall(tool, argument, value string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: tool, Arguments: map[string]string{argument: value}}
}

func callingCypher(ctx context.Context, session *mcp.ClientSession, call *mcp.CallToolParams) func() error {
	return func() error {
		result, err := session.CallTool(ctx, call)
		if err == nil && result.IsError {
			return fmt.Errorf("%s: %+v", call.Name, result.Content[0])
		}
		return err
	}
}

func firstAnswer(ctx context.Context, server func() *exec.Cmd, call *mcp.CallToolParams) func() error {
	return func() error {
		session, err := connectCypher(ctx, &mcp.CommandTransport{Command: server()})
		if err != nil {
			return err
		}
		defer session.Close()
		return callingCypher(ctx, session, call)()
	}
}

func listenCypher(server func(args ...string) *exec.Cmd) (url string, stop func(), err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	addr := free.Addr().String()
	free.Close()
	process := server("--transport", "http", "--addr", addr)
	if err := process.Start(); err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = process.Process.Kill(), process.Wait() }
	for range 500 {
		if probe, err := net.Dial("tcp", addr); err == nil {
			probe.Close()
			return "http://" + addr + "/mcp", stop, nil
		}
		time.Sleep(10 * time.Millisecond)
	}
	stop()
	return "", nil, errors.New("the server did not listen")
}

// A benchGraph is a tree of people, in a database that was empty before.
type benchGraph struct {
	driver neo4j.DriverWithContext
	size   int
}

func openBenchGraph(ctx context.Context) (*benchGraph, error) {
	uri := os.Getenv("NEO4J_URI")
	if uri == "" {
		return nil, errors.New("no NEO4J_URI: run .ci/neo4j go run ./internal/bench cypher")
	}
	driver, err := neo4j.NewDriverWithContext(uri, neo4j.BasicAuth(os.Getenv("NEO4J_USERNAME"), os.Getenv("NEO4J_PASSWORD"), ""))
	if err != nil {
		return nil, err
	}
	g := &benchGraph{driver: driver}
	found, err := g.run(ctx, "MATCH (n) RETURN n LIMIT 1", nil)
	if err != nil {
		return nil, err
	}
	if len(found.Records) > 0 {
		return nil, errors.New("the database at NEO4J_URI is not empty, and this suite would empty it")
	}
	_, err = g.run(ctx, "CREATE CONSTRAINT bench FOR (p:Person) REQUIRE p.id IS UNIQUE", nil)
	return g, err
}

func (g *benchGraph) run(ctx context.Context, query string, params map[string]any) (*neo4j.EagerResult, error) {
	return neo4j.ExecuteQuery(ctx, g.driver, query, params, neo4j.EagerResultTransformer)
}

func (g *benchGraph) grow(ctx context.Context, size int) error {
	_, err := g.run(ctx, `UNWIND range($from, $to) AS id CREATE (p:Person {id: id, name: 'Person ' + id})
		WITH p MATCH (q:Person {id: p.id / 2}) CREATE (p)-[:KNOWS]->(q)`, map[string]any{"from": g.size, "to": size - 1})
	g.size = size
	return err
}

func (g *benchGraph) empty(ctx context.Context) {
	defer g.driver.Close(ctx)
	for _, query := range []string{"MATCH (p:Person) DETACH DELETE p", "DROP CONSTRAINT bench"} {
		if _, err := g.run(ctx, query, nil); err != nil {
			fmt.Fprintln(os.Stderr, "emptying the database:", err)
		}
	}
}
