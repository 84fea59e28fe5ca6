package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"docagent/internal/mcpserver/servertest"
)

func init() {
	suites["cypher"] = suite{"the Cypher server beside Neo4j's mcp-neo4j-cypher; run it under .ci/neo4j", cypherSuite}
}

const cypherPeer = "mcp-neo4j-cypher"

// A cypherJob is one call, and the same for the peer if it has the tool.
type cypherJob struct {
	name       string
	rounds     int
	ours, peer wireCall
}

// bothServers makes a job of a statement for the "read" or "write" tool.
func bothServers(name string, rounds int, verb, query, want string) cypherJob {
	return cypherJob{name, rounds,
		toolCall(verb+"-cypher", fmt.Sprintf(`{"cypherQuery":%q}`, query), want),
		toolCall(verb+"_neo4j_cypher", fmt.Sprintf(`{"query":%q}`, query), want)}
}

func cypherJobs() []cypherJob {
	return []cypherJob{
		bothServers("read one node", 300, "read", "MATCH (p:Person {id: 7}) RETURN p", "Person 7"),
		bothServers("read 500 rows", 100, "read", "MATCH (p:Person)-[:KNOWS]->(q) RETURN p.id, p.name, q.name LIMIT 500", "q.name"),
		bothServers("read every node (we stop at the cap)", 3, "read", "MATCH (p:Person) RETURN p", "Person"),
		bothServers("write a property", 100, "write", "MATCH (p:Person {id: 7}) SET p.seen = timestamp()", "properties"),
		{name: "admin: list users", rounds: 50, ours: toolCall("admin-cypher", `{"cypherQuery":"SHOW USERS"}`, "user")},
		{name: "schema (the peer's needs APOC)", rounds: 20, ours: toolCall("get-schema", `{}`, "KNOWS")},
	}
}

func cypherSuite(b *bench) error {
	ctx := context.Background()
	db, err := openBenchGraph(ctx)
	if err != nil {
		return err
	}
	defer db.empty(ctx)

	ours := func() *exec.Cmd { return withNeo4j(b.docagent("serve", "cypher")) }
	// On a slow machine, the peer needs more than its default 30 seconds to read every node.
	theirs := func() *exec.Cmd { return withNeo4j(b.command(cypherPeer, "--read-timeout", "600")) }
	starts, err := race(5, firstReply(ours, handshake), firstReply(theirs, handshake))
	if err != nil {
		return err
	}
	table("nodes", "job", "docagent, stdio", "docagent, HTTP", cypherPeer+", stdio", "ratio on stdio")
	row("", "start to first reply", starts[0], "", starts[1], ratio(starts[1], starts[0]))

	child, err := startWire(ours())
	if err != nil {
		return err
	}
	defer child.stop()
	peer, err := startWire(theirs())
	if err != nil {
		return err
	}
	defer peer.stop()
	listener := ours()
	url, err := servertest.Launch(listener)
	if err != nil {
		return err
	}
	defer servertest.Kill(listener)
	remote, err := dialWire(url, servertest.Legacy)
	if err != nil {
		return err
	}
	if err := errors.Join(enableAdmin(ctx, child, remote), peer.call(handshake), initialized(peer)); err != nil {
		return err
	}

	for _, size := range []int{1000, 100_000} {
		if err := db.grow(ctx, size); err != nil {
			return err
		}
		for _, job := range cypherJobs() {
			calls := []func() error{
				func() error { return child.call(job.ours) },
				func() error { return remote.call(ctx, job.ours) },
			}
			if job.peer.name != "" {
				calls = append(calls, func() error { return peer.call(job.peer) })
			}
			switch times, err := race(job.rounds, calls...); {
			case err != nil:
				return err
			case job.peer.name == "":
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

func initialized(w *stdioWire) error {
	_, err := fmt.Fprintln(w.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return err
}

// enableAdmin also reads the list_changed that comes before or after the reply on stdio.
func enableAdmin(ctx context.Context, child *stdioWire, remote *httpWire) error {
	enable := toolCall("enable-admin-cypher", `{"permission":"write"}`, "")
	if err := errors.Join(remote.call(ctx, enable), child.call(enable)); err != nil {
		return err
	}
	_, err := child.out.ReadBytes('\n')
	return err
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
