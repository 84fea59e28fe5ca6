package cypher

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"docagent/internal/remedy"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// An access is how much a tool may do. Each includes those before it.
type access int

const (
	reading access = iota
	writing
	administering
)

func (a access) tool() string { return [...]string{readTool, writeTool, adminTool}[a] }

// A policy judges a statement by what the database says of it under EXPLAIN,
// never by its text.
type policy struct {
	tools   Toolset
	loadCSV bool
}

// check returns the refusal, if a tool with the given access must not run the
// statement of this type and plan.
func (p policy) check(have access, kind neo4j.StatementType, plan neo4j.Plan) error {
	if kind == neo4j.StatementTypeUnknown || plan == nil {
		return errors.New("the database did not say what this statement does, so it was not run")
	}
	// The type only tells whether the graph changes: a "read" can still open a
	// URL or end someone's transaction.
	for _, step := range steps(plan) {
		if err := p.checkStep(have, step); err != nil {
			return err
		}
	}
	switch kind {
	case neo4j.StatementTypeReadOnly:
		return nil
	case neo4j.StatementTypeReadWrite, neo4j.StatementTypeWriteOnly:
		return p.require(have, writing, "this statement changes the graph")
	default:
		return p.require(have, administering, "this statement administers the database or changes its indexes or constraints")
	}
}

func (p policy) checkStep(have access, s step) error {
	switch op := s.operator; {
	case op == loadCSV && have == reading:
		return errors.New(readTool + " never runs LOAD CSV, which opens files and URLs: pass the data in params")
	case op == loadCSV && !p.loadCSV:
		return remedy.Suggest(errors.New("LOAD CSV opens files and URLs, and is off"), remedy.AllowLoadCSV)
	case strings.HasPrefix(op, "Transaction"):
		return errors.New("CALL … IN TRANSACTIONS is unsupported, as it commits by itself: leave out IN TRANSACTIONS, and repeat the statement with a LIMIT")
	case op == procedureCall:
		return p.require(have, procedureAccess(s.procedure), "the procedure "+s.procedure+" is not on the list for "+have.tool())
	case slices.Contains([]string{"ShowIndexes", "ShowConstraints", "ShowProcedures", "ShowFunctions"}, op):
		return nil
	case strings.HasPrefix(op, "Show"), strings.HasPrefix(op, "Terminate"):
		return p.require(have, administering, "this statement ("+op+") administers the database")
	}
	return nil
}

// procedureAccess goes by name, since a plugin declares its own mode and
// apoc.load.json, for one, declares that it reads.
func procedureAccess(name string) access {
	switch name {
	case "db.labels", "db.relationshipTypes", "db.propertyKeys", "db.info", "db.ping",
		"db.awaitIndex", "db.awaitIndexes",
		"db.schema.nodeTypeProperties", "db.schema.relTypeProperties", "db.schema.visualization",
		"db.index.fulltext.queryNodes", "db.index.fulltext.queryRelationships", "db.index.fulltext.listAvailableAnalyzers",
		"db.index.vector.queryNodes", "db.index.vector.queryRelationships":
		return reading
	case "db.createLabel", "db.createProperty", "db.createRelationshipType",
		"db.create.setNodeVectorProperty", "db.create.setRelationshipVectorProperty":
		return writing
	}
	return administering
}

// require words a refusal as the model's next step.
func (p policy) require(have, need access, reason string) error {
	switch {
	case have >= need:
		return nil
	case need == writing && p.tools.Write:
		return fmt.Errorf("%s: use %s", reason, writeTool)
	case p.tools.Admin:
		return fmt.Errorf("%s: use %s, which %s switches on", reason, adminTool, enableTool)
	default:
		return fmt.Errorf("%s: that needs %s, which this server does not offer", reason, need.tool())
	}
}

const (
	loadCSV       = "LoadCSV"
	procedureCall = "ProcedureCall"
)

// A step is one operator of a plan.
type step struct{ operator, procedure string }

var (
	subqueryStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:COLLECT|COUNT|EXISTS) \{`) })
	nestedCall    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:ResolvedCall\(|\bCALL )([^\s({]+)`) })
)

// steps lists all that a plan would do.
func steps(plan neo4j.Plan) []step {
	operator, _, _ := strings.Cut(plan.Operator(), "@") // LoadCSV@neo4j
	details, _ := plan.Arguments()["Details"].(string)
	all := []step{{operator: operator}}
	if operator == procedureCall {
		all[0].procedure, _, _ = strings.Cut(details, "(")
	}

	// A subquery inside CASE or a list comprehension gets no operators of its
	// own. It shows only in the details, in the database's own spelling.
	if at := subqueryStart().FindStringIndex(details); at != nil {
		nested := details[at[1]:]
		if strings.Contains(nested, "LOAD CSV ") {
			all = append(all, step{operator: loadCSV})
		}
		for _, call := range nestedCall().FindAllStringSubmatch(nested, -1) {
			all = append(all, step{procedureCall, call[1]})
		}
	}

	for _, child := range plan.Children() {
		all = append(all, steps(child)...)
	}
	return all
}
