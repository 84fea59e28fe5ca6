package cypher

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

const (
	sampleSize      = 1000
	maxSectionBytes = 4000
	maxProperties   = 40 // of one label or type
	maxPatterns     = 10 // pairs of end labels, of one type
)

// These take a quoted label or type. The counts come from the database's
// statistics and the rest from a sample, so the graph's size does not matter.
const (
	sampleProperties = `WITH x LIMIT $sample UNWIND keys(x) AS key
		WITH key, collect(DISTINCT valueType(x[key])) AS types ORDER BY key RETURN [key] + types`
	sampleLabel = `MATCH (:%[1]s) WITH count(*) AS total
		RETURN total, COLLECT { MATCH (x:%[1]s) ` + sampleProperties + ` }`
	sampleType = `MATCH ()-[:%[1]s]->() WITH count(*) AS total
		RETURN total, COLLECT { MATCH ()-[x:%[1]s]->() ` + sampleProperties + ` }, COLLECT {
			MATCH (a)-[:%[1]s]->(b) WITH a, b LIMIT $sample
			WITH [labels(a), labels(b)] AS ends, count(*) AS uses ORDER BY uses DESC, ends RETURN ends }`
)

// schema describes the graph in Cypher's own notation, which is shorter than
// JSON and shows a model how to spell each name.
func (d *database) schema(ctx context.Context) (string, error) {
	var out strings.Builder
	err := d.transact(ctx, reading, func(ctx context.Context, tx neo4j.ExplicitTransaction) error {
		r := schemaReader{tx}
		rows, err := r.query(ctx, "MATCH (n) RETURN count(n)")
		if err != nil {
			return err
		}
		if nodes := rows[0].Values[0]; nodes == int64(0) {
			out.WriteString("The database is empty: it has no nodes or relationships.\n")
		} else {
			fmt.Fprintf(&out, "Nodes in all: %d. Properties and directions come from a sample of up to %d of each label and type, so rare ones may be missing.\n", nodes, sampleSize)
		}
		for _, s := range []section{
			{"Nodes", "CALL db.labels()", " YIELD label RETURN label ORDER BY label", r.label},
			{"Relationships", "CALL db.relationshipTypes()", " YIELD relationshipType AS type RETURN type ORDER BY type", r.relationshipType},
			{"Constraints", "SHOW CONSTRAINTS", " YIELD name, type, labelsOrTypes, properties", rule},
			{"Indexes", "SHOW INDEXES", " YIELD name, type, labelsOrTypes, properties, owningConstraint WHERE type <> 'LOOKUP' AND owningConstraint IS NULL", rule},
		} {
			if err := r.write(ctx, &out, s); err != nil {
				return err
			}
		}
		return nil
	})
	return strings.TrimSuffix(out.String(), "\n"), err
}

// A section has a line for each row that its command and clauses return.
type section struct {
	title, command, clauses string
	line                    func(ctx context.Context, row []any) (string, error)
}

type schemaReader struct{ tx neo4j.ExplicitTransaction }

func (r schemaReader) query(ctx context.Context, query string) ([]*neo4j.Record, error) {
	records, err := r.tx.Run(ctx, query, map[string]any{"sample": sampleSize})
	return neo4j.CollectWithContext(ctx, records, err)
}

func (r schemaReader) write(ctx context.Context, out *strings.Builder, s section) error {
	rows, err := r.query(ctx, s.command+s.clauses)
	if err != nil || len(rows) == 0 {
		return err
	}
	fmt.Fprintf(out, "\n%s:\n", s.title)
	limit := out.Len() + maxSectionBytes
	for i, row := range rows {
		if out.Len() > limit {
			fmt.Fprintf(out, "… and %d more: %s lists them all\n", len(rows)-i, s.command)
			break
		}
		line, err := s.line(ctx, row.Values)
		if err != nil {
			return err
		}
		out.WriteString(shorten(line) + "\n")
	}
	return nil
}

// label gives "(:Person {born: INTEGER, name: STRING}) × 133".
func (r schemaReader) label(ctx context.Context, row []any) (string, error) {
	name := row[0].(string)
	rows, err := r.query(ctx, fmt.Sprintf(sampleLabel, quote(name)))
	if err != nil {
		return "", err
	}
	sample := rows[0].Values
	return fmt.Sprintf("(:%s%s) × %d", spell(name), propertyTypes(sample[1]), sample[0]), nil
}

// relationshipType gives "[:RATED {stars: INTEGER}] × 9: (:Person)-->(:Film)".
func (r schemaReader) relationshipType(ctx context.Context, row []any) (string, error) {
	name := row[0].(string)
	rows, err := r.query(ctx, fmt.Sprintf(sampleType, quote(name)))
	if err != nil {
		return "", err
	}
	sample := rows[0].Values
	patterns := joinSome(sample[2], maxPatterns, func(ends []any) string {
		return fmt.Sprintf("(%s)-->(%s)", labelPattern(ends[0]), labelPattern(ends[1]))
	})
	return fmt.Sprintf("[:%s%s] × %d: %s", spell(name), propertyTypes(sample[1]), sample[0], patterns), nil
}

// rule describes an index or a constraint: "by_name: RANGE on Person(name)".
func rule(_ context.Context, row []any) (string, error) {
	return fmt.Sprintf("%s: %s on %s(%s)", spell(row[0].(string)), row[1],
		strings.Join(spellAll(row[2]), "|"), strings.Join(spellAll(row[3]), ", ")), nil
}

func propertyTypes(properties any) string {
	list := joinSome(properties, maxProperties, func(property []any) string {
		var types []string
		for _, t := range property[1:] {
			types = append(types, strings.ReplaceAll(t.(string), " NOT NULL", ""))
		}
		slices.Sort(types)
		return spell(property[0].(string)) + ": " + strings.Join(types, " | ")
	})
	if list == "" {
		return ""
	}
	return " {" + list + "}"
}

// joinSome renders the first few of a Cypher list of lists, and counts the rest.
func joinSome(lists any, most int, render func([]any) string) string {
	var parts []string
	all := lists.([]any)
	for _, list := range all[:min(most, len(all))] {
		parts = append(parts, render(list.([]any)))
	}
	if len(all) > most {
		parts = append(parts, fmt.Sprintf("… %d more", len(all)-most))
	}
	return strings.Join(parts, ", ")
}

func labelPattern(labels any) string {
	return strings.Join(append([]string{""}, spellAll(labels)...), ":")
}

func spellAll(names any) []string {
	var spelled []string
	for _, name := range names.([]any) {
		spelled = append(spelled, spell(name.(string)))
	}
	return spelled
}

// spell writes a name as a query would, quoted only where it must be.
func spell(name string) string {
	for i, r := range name {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r)) {
			return quote(name)
		}
	}
	return name
}

// quote makes any name safe inside a query. Cypher expands \u0060 to a backtick
// before it parses, so backslashes need escaping as much as backticks do.
func quote(name string) string {
	var out strings.Builder
	out.WriteByte('`')
	for _, r := range name {
		switch {
		case r == '`':
			out.WriteString("``")
		case r == '\\' || unicode.IsControl(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('`')
	return out.String()
}
