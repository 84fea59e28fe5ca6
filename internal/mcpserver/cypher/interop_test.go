//go:build interop

package cypher

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"docagent/internal/mcpserver/servertest"
)

// A graph is a session on a real database, which starts and ends empty.
type graph struct {
	*testing.T
	config  Config
	session *mcp.ClientSession
}

func newGraph(t *testing.T) graph {
	t.Helper()
	c := Config{
		URI: os.Getenv("NEO4J_URI"), Username: os.Getenv("NEO4J_USERNAME"), Password: os.Getenv("NEO4J_PASSWORD"),
		Database: os.Getenv("NEO4J_DATABASE"), Tools: everything, Timeout: time.Minute,
	}
	if c.URI == "" {
		t.Fatal("NEO4J_URI is not set: run the tests under .ci/neo4j")
	}
	g := graph{T: t}.with(c, servertest.Client{})
	if got := g.ok(readTool, "MATCH (n) RETURN count(n) AS n"); got != `{"rows":[{"n":0}]}` {
		t.Fatalf("the tests delete every node, so they want an empty database: got %s", got)
	}
	g.undo("MATCH (n) DETACH DELETE n")
	return g
}

// with opens another session on the same database.
func (g graph) with(c Config, client servertest.Client) graph {
	g.config, g.session = c, client.Connect(g, service(g.T, c))
	if c.Tools.Admin {
		enable(g.T, g.session)
	}
	return g
}

func (g graph) undo(query string) {
	g.Cleanup(func() {
		result, err := g.session.CallTool(context.Background(), &mcp.CallToolParams{Name: adminTool, Arguments: statement{Query: query}})
		if err != nil || result.IsError {
			g.Errorf("%s: %v, %+v", query, err, result)
		}
	})
}

func (g graph) call(tool, query string, params ...string) *mcp.CallToolResult {
	g.Helper()
	quoted, _ := json.Marshal(query)
	return servertest.Call(g, g.session, tool, fmt.Sprintf(`{"cypherQuery":%s,"params":{%s}}`, quoted, strings.Join(params, ",")))
}

func (g graph) ok(tool, query string, params ...string) string {
	g.Helper()
	result := g.call(tool, query, params...)
	if result.IsError {
		g.Fatalf("%s %s: %s", tool, query, servertest.Text(result))
	}
	return servertest.Text(result)
}

func (g graph) want(tool, query, want string, params ...string) {
	g.Helper()
	if got := g.ok(tool, query, params...); !strings.Contains(got, want) {
		g.Errorf("%s %s:\ngot  %.600s\nwant %s", tool, query, got, want)
	}
}

func (g graph) refuses(tool, query, want string) {
	g.Helper()
	result := g.call(tool, query)
	if got := servertest.Text(result); !result.IsError || !strings.Contains(got, want) {
		g.Errorf("%s %s:\ngot %.300s\nwant an error with %q", tool, query, got, want)
	}
}

func (g graph) wantNodes(count int) {
	g.Helper()
	g.want(readTool, "MATCH (n) RETURN count(n) AS n", fmt.Sprintf(`[{"n":%d}]`, count))
}

func (g graph) schema() string {
	return servertest.Text(servertest.Call(g, g.session, schemaTool, `{}`))
}

func TestInteropTheDatabaseClassifies(t *testing.T) {
	g := newGraph(t)
	for _, write := range []string{"CREATE ()", "INSERT (:A)", "merge (n:A) return n", "/* RETURN */ CALL () { CREATE () } RETURN 1", `CR\u0045ATE ()`} {
		g.refuses(readTool, write, "use write-cypher")
	}
	for _, read := range []string{
		"RETURN 'Create' AS x", "// DELETE\nRETURN 'Create' AS x;", "CYPHER 5 RETURN 'Create' AS x",
		"RETURN [y IN [1] | 'Create'][0] AS x, 'LOAD CSV FROM', COUNT { () } AS n",
	} {
		g.want(readTool, read, `{"rows":[{"x":"Create"`)
	}
	g.want(readTool, "EXPLAIN MATCH (n) RETURN n", "AllNodesScan")
	g.want(readTool, "MATCH (n:Persno) RETURN n", `{"warnings":["the missing label name is: Persno"],"rows":[]}`)
	g.refuses(writeTool, "RETURN 1; CREATE ()", "SyntaxError")
	g.refuses(readTool, "RETURN m", "not defined (line 1, column 8)\n\"RETURN m\"\n        ^")
	g.refuses(readTool, "// first\nCYPHER 5 RETURN m", "not defined (line 2, column 17)")
	g.refuses(readTool, "RETURN $absent", "ParameterMissing")
	g.refuses(writeTool, "UNWIND [1, 0] AS i CREATE ({x: 1 / i})", "/ by zero")
	g.wantNodes(0)
}

func TestInteropGapProcedures(t *testing.T) {
	g := newGraph(t)
	g.want(readTool, "CALL db.ping()", `"success":true`)
	g.want(readTool, "RETURN [x IN [1] | COLLECT { CALL db.ping() YIELD success RETURN success }] AS x", `[[true]]`)
	g.refuses(readTool, "CALL db.createLabel('A')", "use write-cypher")
	// Like apoc.load.json, this one declares itself a read.
	for _, tool := range []string{readTool, writeTool} {
		g.refuses(tool, "CALL db.stats.status()", "the procedure db.stats.status is not on the list")
		g.refuses(tool, "RETURN [x IN [1] | COLLECT { CALL `db`.stats.status() YIELD status RETURN status }] AS x", "the procedure db.stats.status")
	}
	g.want(adminTool, "CALL db.stats.status()", `"status"`)
}

// A function can hide a write from the plan. The transaction must stop it.
func TestInteropGapFunctions(t *testing.T) {
	g := newGraph(t)
	db, err := openDatabase(g.config)
	if err != nil {
		t.Fatal(err)
	}
	defer db.driver.Close(t.Context())
	err = db.transact(t.Context(), reading, func(ctx context.Context, tx neo4j.ExplicitTransaction) error {
		records, err := tx.Run(ctx, "CREATE ()", nil)
		_, err = neo4j.CollectWithContext(ctx, records, err)
		return err
	})
	if !strings.Contains(fmt.Sprint(err), "AccessMode") {
		t.Errorf("a write in a reading transaction: got %v", err)
	}
	g.wantNodes(0)
}

func TestInteropGapLoadCSV(t *testing.T) {
	g := newGraph(t)
	var fetches atomic.Int32
	source := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fetches.Add(1)
		fmt.Fprintln(w, "Ada")
	}))
	defer source.Close()
	load := "LOAD CSV FROM '" + source.URL + "' AS row "

	for _, tool := range []string{readTool, writeTool, adminTool} {
		g.refuses(tool, load+"RETURN row", "LOAD CSV")
	}
	// In most of these places the subquery has no operator in the plan.
	hidden := "CASE WHEN rand() < 2 THEN COUNT { load /**/ csv WITH HEADERS FROM '" + source.URL + "' AS row RETURN row } END"
	for _, query := range []string{
		"RETURN @",
		"UNWIND [@] AS x RETURN x",
		"MATCH (n {x: @}) RETURN n",
		"MATCH (n) WHERE id(n) = @ RETURN n",
		"MATCH (n) RETURN n ORDER BY n.x + @ LIMIT 1",
		"MATCH (n) RETURN DISTINCT @, sum(@)",
		"MATCH (a), (b) WHERE a.x = b.x + @ RETURN a",
		"MATCH (a) OPTIONAL MATCH (a)-->(b WHERE b.x = @) RETURN b",
		"MATCH (a) WHERE a.x = @ OR (a)-->() RETURN a",
		"MATCH p = (a)-[*1..3]->(b) WHERE all(n IN nodes(p) WHERE n.x = @) RETURN DISTINCT b",
		"MATCH p = (a)-[*1..3]->(b) WHERE all(r IN relationships(p) WHERE r.x = @) RETURN p",
		"MATCH p = shortestPath((a)-[*]->(b)) WHERE all(n IN nodes(p) WHERE n.x = @) RETURN p",
		"MATCH (a)((x)-[r WHERE r.x = @]->(y))+(b) RETURN b",
		"MATCH p = SHORTEST 1 (a)((x)-[r]->(y WHERE y.x = @)-->(z))+(b) RETURN p",
		"MATCH p = SHORTEST 1 (a)((x)-[r WHERE r.x = @]->(y))+(b WHERE b.x = @) RETURN p",
		"MATCH (n:$(toString(@))) RETURN n",
		"CALL db.index.fulltext.queryNodes('names', toString(@)) YIELD node RETURN node",
		"SHOW INDEXES YIELD name WHERE size(name) = @",
		"CREATE ({x: @})",
		"CREATE (:$(toString(@)))",
		"CREATE ()-[:$(toString(@))]->()",
		"CREATE (n) SET n += {x: @}",
		"CREATE (n) SET n[toString(@)] = 1",
		"CREATE (n) SET n:$(toString(@))",
		"CREATE (n) REMOVE n:$(toString(@))",
		"CREATE (n) DELETE [n][@]",
		"FOREACH (x IN [@] | CREATE ())",
	} {
		g.refuses(writeTool, strings.ReplaceAll(query, "@", hidden), "LOAD CSV opens")
	}
	if n := fetches.Load(); n > 0 {
		t.Errorf("the database fetched the file %d times", n)
	}

	c := g.config
	c.LoadCSV = true
	g = g.with(c, servertest.Client{})
	g.refuses(readTool, load+"RETURN row", "never runs LOAD CSV")
	g.want(writeTool, load+"CREATE (n {name: row[0]}) RETURN n.name", `"rows":[{"n.name":"Ada"}]`)
}

func TestInteropGapAdmin(t *testing.T) {
	g := newGraph(t)
	for _, query := range []string{
		"SHOW USERS", "SHOW DATABASES", "SHOW TRANSACTIONS", "SHOW SETTINGS", "CALL dbms.components()",
		"TERMINATE TRANSACTIONS 'neo4j-transaction-999999999'", "CALL dbms.killConnection('bolt-999999999')",
		"CREATE INDEX docagent_test FOR (n:A) ON n.x", "DROP INDEX docagent_test",
		"CREATE USER docagent_test SET PASSWORD 'only for a test'", "DROP USER docagent_test",
	} {
		g.refuses(readTool, query, "use admin-cypher")
		g.refuses(writeTool, query, "use admin-cypher")
		g.ok(adminTool, query) // each DROP works only if its CREATE was committed
	}
	for _, listing := range []string{"INDEXES", "CONSTRAINTS", "PROCEDURES", "FUNCTIONS"} {
		g.ok(readTool, "SHOW "+listing+" YIELD name")
	}
}

func TestInteropGapProfileAndInTransactions(t *testing.T) {
	g := newGraph(t)
	for _, tool := range []string{readTool, writeTool, adminTool} {
		g.refuses(tool, "PROFILE CREATE ()", "PROFILE is unsupported")
		g.refuses(tool, "CYPHER 5 /* first */ profile CREATE ()", "PROFILE is unsupported")
		g.refuses(tool, "CALL () { CREATE () } IN TRANSACTIONS", "IN TRANSACTIONS is unsupported")
		g.refuses(tool, "CALL () { RETURN 1 AS x } IN 2 CONCURRENT TRANSACTIONS RETURN x", "IN TRANSACTIONS is unsupported")
	}
	g.wantNodes(0)
}

// USE reaches other databases, and the same checks apply there.
func TestInteropGapUse(t *testing.T) {
	g := newGraph(t)
	g.want(adminTool, "USE system CALL db.info() YIELD name RETURN name", `"system"`)
	g.refuses(readTool, "USE system CALL db.info()", "use admin-cypher")
	g.ok(readTool, "USE neo4j RETURN 1")
	g.refuses(readTool, "USE neo4j CREATE ()", "use write-cypher")
}

func TestInteropValuesAndParams(t *testing.T) {
	g := newGraph(t)
	for _, test := range [][2]string{
		{"[1.0, 0.0/0.0, -1.0/0.0]", `[1.0,"NaN","-Infinity"]`},
		{"date('2024-02-29')", `"2024-02-29"`},
		{"date('-0044-03-15')", `"-0044-03-15"`},
		{"time('10:11:12.5+05:30')", `"10:11:12.5+05:30"`},
		{"localtime('10:11')", `"10:11:00"`},
		{"localdatetime('2024-01-02T03:04:05.000000006')", `"2024-01-02T03:04:05.000000006"`},
		{"datetime('2024-01-02T03:04Z')", `"2024-01-02T03:04:00Z"`},
		{"datetime('2024-07-02T03:04[Europe/Berlin]')", `"2024-07-02T03:04:00+02:00[Europe/Berlin]"`},
		{"datetime('1850-01-02T03:04[Europe/Berlin]')", `"1850-01-02T03:04:00+00:53:28[Europe/Berlin]"`},
		{"time(datetime('1850-01-02T03:04[Europe/Berlin]'))", `"03:04:00+00:53:28"`},
		{"duration('P1Y2M3DT4S')", `"P14M3DT4S"`},
		{"point({latitude: 52.5, longitude: 13})", `{"srid":4326,"x":13.0,"y":52.5}`},
	} {
		g.want(readTool, "RETURN "+test[0]+" AS v", `{"rows":[{"v":`+test[1]+`}]}`)
	}
	g.want(readTool, "RETURN $id AS z, $f / 4 AS a, $i / 4 AS m LIMIT $i", `[{"z":9007199254740993,"a":2.5,"m":2}]`,
		`"id":9007199254740993`, `"f":10.0`, `"i":10`)

	got := g.ok(writeTool, "CREATE p = (a:A {on: date('2024-01-02')})-[:T {w: 1}]->(:B)<-[:U]-(a) RETURN p")
	ids := map[string]int{}
	got = regexp.MustCompile(`"\d:[-\da-f]+:\d+"`).ReplaceAllStringFunc(got, func(id string) string {
		if ids[id] == 0 {
			ids[id] = len(ids) + 1
		}
		return fmt.Sprint(ids[id])
	})
	const a = `{"elementId":1,"labels":["A"],"properties":{"on":"2024-01-02"}}`
	want := `{"counters":{"nodesCreated":2,"relationshipsCreated":2,"propertiesSet":2,"labelsAdded":2},` +
		`"rows":[{"p":{"nodes":[` + a + `,{"elementId":2,"labels":["B"],"properties":{}},` + a + `],"relationships":[` +
		`{"elementId":3,"type":"T","startElementId":1,"endElementId":2,"properties":{"w":1}},` +
		`{"elementId":4,"type":"U","startElementId":1,"endElementId":2,"properties":{}}]}}]}`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestInteropCaps(t *testing.T) {
	g := newGraph(t)
	const tenBillionRows = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b "
	g.want(readTool, tenBillionRows+"RETURN b", "only the first 1000 rows")

	// A write whose rows are cut is still carried out in full.
	g.want(writeTool, "UNWIND range(1, 3000) AS i CREATE ({i: i}) RETURN i", cutAfterChange+`","counters":{"nodesCreated":3000`)
	g.wantNodes(3000)

	c := g.config
	c.Timeout = 2 * time.Second
	g.with(c, servertest.Client{}).refuses(writeTool, "CREATE () WITH 1 AS one "+tenBillionRows+"RETURN sum(a + b)", "took over 2s")
	g.wantNodes(3000)
}

func TestInteropSchema(t *testing.T) {
	g := newGraph(t)
	if got := g.schema(); got != "The database is empty: it has no nodes or relationships." {
		t.Errorf("an empty database: %s", got)
	}

	g.ok(adminTool, "CREATE CONSTRAINT one_name FOR (p:Person) REQUIRE p.name IS UNIQUE")
	g.undo("DROP CONSTRAINT one_name")
	g.ok(adminTool, "CREATE FULLTEXT INDEX titles FOR (f:Film) ON EACH [f.title]")
	g.undo("DROP INDEX titles")
	g.ok(writeTool, `CREATE (a:Person {name: 'Ada', born: 1815})-[:RATED {stars: 4.5}]->(f:Film {title: 'T', tags: ['x']}),
		(:Person {name: 'Bo', born: date()})-[:RATED]->(f), (a)-[:$($odd)]->(:$($odd))`, `"odd":"x\\u0060) DELETE n //`+"`"+`"`)
	const odd = "`x\\u005Cu0060) DELETE n //```"
	want := `Nodes in all: 4. Properties and directions come from a sample of up to 1000 of each label and type, so rare ones may be missing.

Nodes:
(:Film {tags: LIST<STRING>, title: STRING}) × 1
(:Person {born: DATE | INTEGER, name: STRING}) × 2
(:` + odd + `) × 1

Relationships:
[:RATED {stars: FLOAT}] × 2: (:Person)-->(:Film)
[:` + odd + `] × 1: (:Person)-->(:` + odd + `)

Constraints:
one_name: UNIQUENESS on Person(name)

Indexes:
titles: FULLTEXT on Film(title)`
	if diff := cmp.Diff(want, g.schema()); diff != "" {
		t.Error(diff)
	}

	g.ok(writeTool, "UNWIND range(1, 300) AS i CREATE (n:$('Wide' + i)) FOREACH (k IN range(1, 50) | SET n['property' + k] = k)")
	got := g.schema()
	if len(got) > 2*maxSectionBytes || !strings.Contains(got, "more: CALL db.labels() lists them all") || !strings.Contains(got, "… 10 more}") {
		t.Errorf("a schema of 300 labels, in %d bytes:\n%s", len(got), got)
	}
}

func TestInteropConfirm(t *testing.T) {
	g := newGraph(t)
	c := g.config
	c.Confirm, c.Tools.Admin = true, false
	for created, version := range []string{servertest.Legacy, servertest.Current} {
		asked, answers := make(chan string, 8), make(chan *mcp.ElicitResult, 1)
		g := g.with(c, servertest.Client{Version: version, Options: &mcp.ClientOptions{
			ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				asked <- req.Params.Message
				return <-answers, nil
			},
		}})
		g.refuses(writeTool, "SHOW USERS", "needs admin-cypher")
		for _, no := range []*mcp.ElicitResult{{Action: "decline"}, {Action: "cancel"}, {Action: "accept", Content: map[string]any{}}} {
			answers <- no
			g.refuses(writeTool, "CREATE ()", "did not approve")
		}
		g.wantNodes(created)
		answers <- &mcp.ElicitResult{Action: "accept", Content: map[string]any{"approve": true}}
		g.want(writeTool, "CREATE ()", `"nodesCreated":1`)
		g.wantNodes(created + 1)
		if n, first := len(asked), <-asked; n != 4 || !strings.Contains(first, "CREATE ()") {
			t.Errorf("asked %d times, first %q", n, first)
		}
	}
}

func TestInteropSettings(t *testing.T) {
	g := newGraph(t)
	routed, wrongUser, wrongDatabase := g.config, g.config, g.config
	routed.URI = strings.Replace(routed.URI, "bolt", "neo4j", 1)
	wrongUser.Username = "nobody"
	wrongDatabase.Database = "absent"

	g.with(routed, servertest.Client{}).want(writeTool, "CREATE ()", `"nodesCreated":1`)
	g.with(wrongUser, servertest.Client{}).refuses(readTool, "RETURN 1", "check NEO4J_USERNAME and NEO4J_PASSWORD")
	g.with(wrongDatabase, servertest.Client{}).refuses(readTool, "RETURN 1", "check NEO4J_DATABASE")
}
