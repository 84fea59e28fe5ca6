package cypher

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

const (
	maxRows     = 1000
	maxRowBytes = 50_000 // of all rows together
	maxWarnings = 5
)

// cutAfterChange replaces the advice on paging, which would have a model
// repeat the change for each page.
const cutAfterChange = "the statement ran in full, and only its result is cut: do not run it again, but fetch the rest with a query that only reads"

// A result is the JSON that a statement's caller gets. The rows come last, so
// that a client which cuts long results keeps what is said about them.
type result struct {
	Truncated string          `json:"truncated,omitempty"`
	Warnings  []string        `json:"warnings,omitempty"`
	Counters  *counters       `json:"counters,omitempty"`
	Plan      string          `json:"plan,omitempty"`
	Rows      json.RawMessage `json:"rows"`
}

type counters struct {
	NodesCreated         int `json:"nodesCreated,omitempty"`
	NodesDeleted         int `json:"nodesDeleted,omitempty"`
	RelationshipsCreated int `json:"relationshipsCreated,omitempty"`
	RelationshipsDeleted int `json:"relationshipsDeleted,omitempty"`
	PropertiesSet        int `json:"propertiesSet,omitempty"`
	LabelsAdded          int `json:"labelsAdded,omitempty"`
	LabelsRemoved        int `json:"labelsRemoved,omitempty"`
	IndexesAdded         int `json:"indexesAdded,omitempty"`
	IndexesRemoved       int `json:"indexesRemoved,omitempty"`
	ConstraintsAdded     int `json:"constraintsAdded,omitempty"`
	ConstraintsRemoved   int `json:"constraintsRemoved,omitempty"`
	SystemUpdates        int `json:"systemUpdates,omitempty"`
}

func newCounters(c neo4j.Counters) *counters {
	return &counters{
		c.NodesCreated(), c.NodesDeleted(), c.RelationshipsCreated(), c.RelationshipsDeleted(),
		c.PropertiesSet(), c.LabelsAdded(), c.LabelsRemoved(), c.IndexesAdded(), c.IndexesRemoved(),
		c.ConstraintsAdded(), c.ConstraintsRemoved(), c.SystemUpdates(),
	}
}

// unknownNames lists the labels, types and properties that the statement uses
// and the database lacks: the usual reason for an empty result.
func unknownNames(explained neo4j.ResultSummary) []string {
	var warnings []string
	for _, n := range explained.Notifications() {
		if n.RawCategory() == "UNRECOGNIZED" && len(warnings) < maxWarnings {
			// The name comes in brackets, after two lines of general advice.
			warning := n.Description()
			if _, name, ok := strings.Cut(warning, " (the "); ok {
				warning = "the " + strings.TrimSuffix(name, ")")
			}
			warnings = append(warnings, shorten(warning))
		}
	}
	return warnings
}

// A jsonBuffer writes JSON without the \u003c escapes, which only cost tokens.
type jsonBuffer struct{ bytes.Buffer }

func (b *jsonBuffer) encode(value any) error {
	encoder := json.NewEncoder(b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	b.Truncate(b.Len() - len("\n"))
	return nil
}

// A table gathers records as JSON objects, in column order, up to the caps.
type table struct {
	json      jsonBuffer
	rows      int
	full      bool
	shortened bool
}

// add appends the record, or sets full if there is no room for it.
func (t *table) add(record *neo4j.Record) error {
	if t.rows == maxRows {
		t.full = true
		return nil
	}
	before := t.json.Len()
	if t.rows > 0 {
		t.json.WriteByte(',')
	}
	var convert converter
	t.json.WriteByte('{')
	for i, key := range record.Keys {
		if i > 0 {
			t.json.WriteByte(',')
		}
		if err := t.json.encode(key); err != nil {
			return err
		}
		t.json.WriteByte(':')
		if err := t.json.encode(convert.value(record.Values[i])); err != nil {
			return err
		}
	}
	t.json.WriteByte('}')
	if t.json.Len() > maxRowBytes {
		t.json.Truncate(before)
		t.full = true
		return nil
	}
	t.rows++
	t.shortened = t.shortened || convert.shortened
	return nil
}

func (t *table) result() result {
	var cuts []string
	switch {
	case t.full && t.rows == 0:
		cuts = append(cuts, fmt.Sprintf("the first row alone is over %d bytes: return fewer or smaller values", maxRowBytes))
	case t.full:
		cuts = append(cuts, fmt.Sprintf("only the first %d rows are shown: read the rest with ORDER BY and SKIP, or filter or aggregate", t.rows))
	}
	if t.shortened {
		cuts = append(cuts, "long strings and lists end in a … marker: read the rest with substring() or UNWIND")
	}
	return result{Truncated: strings.Join(cuts, "; "), Rows: json.RawMessage("[" + t.json.String() + "]")}
}
