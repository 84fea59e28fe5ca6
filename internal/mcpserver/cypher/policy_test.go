package cypher

import (
	"fmt"
	"strings"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// recordedPlan is an operator as Neo4j 5.26 reports it.
type recordedPlan struct {
	operator, details string
	children          []neo4j.Plan
}

func (p recordedPlan) Operator() string          { return p.operator + "@neo4j" }
func (p recordedPlan) Arguments() map[string]any { return map[string]any{"Details": p.details} }
func (p recordedPlan) Identifiers() []string     { return nil }
func (p recordedPlan) Children() []neo4j.Plan    { return p.children }

func TestLeastAccessNeeded(t *testing.T) {
	const never = administering + 1
	const r, w, s = neo4j.StatementTypeReadOnly, neo4j.StatementTypeWriteOnly, neo4j.StatementTypeSchemaWrite
	for _, test := range []struct {
		kind              neo4j.StatementType
		operator, details string
		want              access
	}{
		{r, "AllNodesScan", "n", reading},
		{r, "ShowIndexes", "", reading},
		{r, "ProcedureCall", "db.labels() :: (label :: STRING)", reading},
		{r, "Projection", "n.`LOAD CSV FROM` AS `CALL me()`", reading},
		{r, "Projection", "[x IN l | COLLECT { ResolvedCall(db.labels() :: label :: STRING) }]", reading},
		{w, "Create", "(n)", writing},
		{w, "ProcedureCall", "db.createLabel($autostring_0) :: ()", writing},
		{s, "CreateIndex", "", administering},
		{r, "ShowSettings", "", administering},
		{r, "TerminateTransactions", "", administering},
		{r, "ProcedureCall", "apoc.load.json($url) :: (value :: MAP)", administering},
		{r, "ProcedureCall", "db.labelsAndMore() :: ()", administering},
		{r, "Projection", "[x IN l | COLLECT { ResolvedCall(apoc.load.json(url :: STRING)) }]", administering},
		{r, "LoadCSV", "row", never},
		{r, "Filter", `any(x IN l WHERE EXISTS { LOAD CSV FROM "file:///a.csv" AS r RETURN r AS r })`, never},
		{w, "TransactionForeach", "", never},
		{neo4j.StatementTypeUnknown, "Projection", "", never},
	} {
		plan := recordedPlan{operator: "ProduceResults", children: []neo4j.Plan{recordedPlan{operator: test.operator, details: test.details}}}
		for have := reading; have <= administering; have++ {
			if err := (policy{tools: everything}).check(have, test.kind, plan); (err == nil) != (have >= test.want) {
				t.Errorf("%s with %s %q: got %v", have.tool(), test.operator, test.details, err)
			}
		}
	}
}

func TestRefusalNamesOnlyAToolOnOffer(t *testing.T) {
	for tools, want := range map[Toolset]string{
		everything:                "use write-cypher",
		{Read: true, Admin: true}: "use admin-cypher, which enable-admin-cypher switches on",
		{Read: true}:              "needs write-cypher, which this server does not offer",
	} {
		err := policy{tools: tools}.check(reading, neo4j.StatementTypeReadWrite, recordedPlan{operator: "Create"})
		if !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("%+v: got %v, want %q", tools, err, want)
		}
	}
}
