package cli

import (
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

	database, err := a.settings.Neo4j()
	if err != nil {
		return err
	}
	if c.Duration("query-timeout") < time.Millisecond {
		return usageError("--query-timeout must be a duration such as 30s or 5m")
	}
	tools, err := cypher.ParseToolset(database.Toolset, database.ReadOnly)
	if err != nil {
		return withStatus(statusUsage, err)
	}
	server, err := cypher.New(cypher.Config{
		URI:      database.URI,
		Username: database.Username,
		Password: database.Password,
		Database: database.Database,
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
	return a.serve(c.Context, transportOf(c), server.Service())
}
