package cli

import (
	"cmp"
	"time"

	"github.com/urfave/cli/v2"

	"docagent/internal/mcpserver/cypher"
)

func (a *app) serveCypherCommand() *cli.Command {
	return &cli.Command{
		Name:  "cypher",
		Usage: "Cypher queries on a Neo4j database",
		UsageText: `READ_ONLY=true docagent serve cypher
docagent serve cypher --confirm --transport http
docagent mcp call --server cypher read-cypher cypherQuery="MATCH (n) RETURN count(n)"`,
		Description: `The database is named by NEO4J_URI (bolt://localhost:7687), NEO4J_USERNAME (neo4j),
NEO4J_PASSWORD and NEO4J_DATABASE, in the environment or .env. NEO4J_TOOLSET picks from
read-cypher, write-cypher and admin-cypher; READ_ONLY=true leaves only the reading tools.`,
		Flags: append(serveFlags("stdio", "127.0.0.1:3000"),
			boolFlag("confirm", "have the person approve each write and admin statement"),
			boolFlag("load-csv", "let write and admin statements open files and URLs with LOAD CSV"),
			&cli.DurationFlag{Name: "query-timeout", Value: 30 * time.Second, Usage: "stop a statement after `DURATION`"}),
		Action: a.serveCypher,
	}
}

func (a *app) serveCypher(c *cli.Context) error {
	// The driver reads date-times that have no zone in the local one, where an
	// hour that daylight saving skips would come back as the next.
	time.Local = time.UTC

	if err := a.checkNeo4jAddress(); err != nil {
		return err
	}
	if c.Duration("query-timeout") < time.Millisecond {
		return usageError("--query-timeout must be a duration such as 30s or 5m")
	}
	tools, err := cypher.ParseToolset(a.env.Get("NEO4J_TOOLSET"), a.env.Get("READ_ONLY"))
	if err != nil {
		return withStatus(statusUsage, err)
	}
	server, err := cypher.New(cypher.Config{
		URI:      cmp.Or(a.env.Get("NEO4J_URI"), "bolt://localhost:7687"),
		Username: cmp.Or(a.env.Get("NEO4J_USERNAME"), "neo4j"),
		Password: a.env.Get("NEO4J_PASSWORD"),
		Database: a.env.Get("NEO4J_DATABASE"),
		Tools:    tools,
		Explain:  explain,
		Confirm:  c.Bool("confirm"),
		LoadCSV:  c.Bool("load-csv"),
		Timeout:  c.Duration("query-timeout"),
	})
	if err != nil {
		return withStatus(statusUsage, err)
	}
	defer server.Close()
	return a.serve(c, server.Service())
}

// checkNeo4jAddress keeps a cloned repository's .env from collecting the user's own password.
func (a *app) checkNeo4jAddress() error {
	if a.env.FromDotenv("NEO4J_URI") && a.env.Get("NEO4J_PASSWORD") != "" && !a.env.FromDotenv("NEO4J_PASSWORD") {
		return usageError("only .env names NEO4J_URI, so the NEO4J_PASSWORD of your environment is not sent there; export NEO4J_URI to allow it")
	}
	return nil
}
