package cypher

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// vet has the database plan the statement without running it, and applies the policy.
func (s *Server) vet(ctx context.Context, tx neo4j.ExplicitTransaction, a access, st statement) (neo4j.ResultSummary, error) {
	records, err := tx.Run(ctx, "EXPLAIN\n"+st.Query, st.Params)
	if mistake, ok := errors.AsType[*neo4j.Neo4jError](err); ok {
		mistake.Msg = oneLineUp(mistake.Msg)
	}
	if err != nil {
		return nil, err
	}
	explained, err := records.Consume(ctx)
	if err != nil {
		return nil, err
	}
	return explained, s.policy.check(a, explained.StatementType(), explained.Plan())
}

var errorPosition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\(line (\d+), column (\d+) \(offset: \d+\)\)`)
})

// oneLineUp makes the position in an error count from the caller's first line,
// and not from our EXPLAIN.
func oneLineUp(message string) string {
	position := errorPosition().FindStringSubmatch(message)
	if position == nil {
		return message
	}
	line, _ := strconv.Atoi(position[1]) // digits
	return strings.Replace(message, position[0], fmt.Sprintf("(line %d, column %s)", max(line-1, 1), position[2]), 1)
}

// run vets the statement and runs it. A read is never committed.
func (s *Server) run(ctx context.Context, a access, st statement) (result, error) {
	var res result
	err := s.db.transact(ctx, a, func(ctx context.Context, tx neo4j.ExplicitTransaction) error {
		explained, err := s.vet(ctx, tx, a, st)
		if err != nil {
			return err
		}
		records, err := tx.Run(ctx, st.Query, st.Params)
		if err != nil {
			return err
		}
		var rows table
		for !rows.full && records.Next(ctx) {
			if err := rows.add(records.Record()); err != nil {
				return err
			}
		}
		if err := records.Err(); err != nil {
			return err
		}
		res = rows.result()
		if res.Truncated != "" && explained.StatementType() != neo4j.StatementTypeReadOnly {
			res.Truncated = cutAfterChange
		}
		res.Warnings = unknownNames(explained)
		if a == reading && rows.full {
			return nil
		}

		summary, err := records.Consume(ctx)
		if err != nil {
			return err
		}
		if plan := summary.Plan(); plan != nil { // the caller's own EXPLAIN
			drawing, _ := plan.Arguments()["string-representation"].(string)
			res.Plan = shorten(drawing)
		}
		if a == reading {
			return nil
		}
		res.Counters = newCounters(summary.Counters())
		return commit(ctx, tx)
	})
	return res, err
}
