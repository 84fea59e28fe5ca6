package cypher

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// fill offers a table the same one-column row until it is full, or count times.
func fill(t *testing.T, value any, count int) result {
	t.Helper()
	var rows table
	for i := 0; i < count && !rows.full; i++ {
		if err := rows.add(&neo4j.Record{Keys: []string{"v"}, Values: []any{value}}); err != nil {
			t.Fatal(err)
		}
	}
	return rows.result()
}

func repeat(item any, count int) []any {
	items := make([]any, count)
	for i := range items {
		items[i] = item
	}
	return items
}

func TestValues(t *testing.T) {
	moment := time.Date(2024, 1, 2, 3, 4, 5, 6e8, time.FixedZone("Offset", -90*60))
	a, b := neo4j.Node{ElementId: "a"}, neo4j.Node{ElementId: "b", Labels: []string{"B"}}
	link := neo4j.Relationship{ElementId: "r", Type: "T", StartElementId: "a", EndElementId: "b"}
	const (
		jsonA    = `{"elementId":"a","labels":[],"properties":{}}`
		jsonB    = `{"elementId":"b","labels":["B"],"properties":{}}`
		jsonLink = `{"elementId":"r","type":"T","startElementId":"a","endElementId":"b","properties":{}}`
	)
	for _, test := range []struct {
		value any
		want  string
	}{
		{[]any{nil, true, int64(math.MaxInt64), 1.0, 0.25, 1e30, "<é>"}, `[null,true,9223372036854775807,1.0,0.25,1e+30,"<é>"]`},
		{map[string]any{"x": []any{math.NaN(), math.Inf(1), math.Inf(-1)}}, `{"x":["NaN","Infinity","-Infinity"]}`},
		{[]byte{0, 255}, `"AP8="`},
		{moment, `"2024-01-02T03:04:05.6-01:30"`},
		{neo4j.Date(moment.AddDate(10000, 0, 0)), `"+12024-01-02"`},
		{neo4j.Point3D{X: 1, Y: 2.5, SpatialRefId: 9157}, `{"srid":9157,"x":1.0,"y":2.5,"z":0.0}`},
		{
			neo4j.Path{Nodes: []neo4j.Node{a, b}, Relationships: []neo4j.Relationship{link, link}},
			`{"nodes":[` + jsonA + `,` + jsonB + `,` + jsonA + `],"relationships":[` + jsonLink + `,` + jsonLink + `]}`,
		},
		{strings.Repeat("é", maxCharacters), `"` + strings.Repeat("é", maxCharacters) + `"`},
		{strings.Repeat("é", maxCharacters+2), `"` + strings.Repeat("é", maxCharacters) + `… (2 more characters)"`},
		{repeat(int64(1), maxItems+1), `[` + strings.Repeat("1,", maxItems) + `"… (1 more items)"]`},
		{repeat(0.5, 1536), `[0.5,0.5,0.5,0.5,0.5,"… (1531 more items)"]`},
	} {
		got := fill(t, test.value, 1)
		if want := `[{"v":` + test.want + `}]`; string(got.Rows) != want {
			t.Errorf("got  %.300s\nwant %.300s", got.Rows, want)
		}
		if shortened := strings.Contains(test.want, "…"); shortened != (got.Truncated != "") {
			t.Errorf("%.40s: truncated = %q", test.want, got.Truncated)
		}
	}
}

func TestCaps(t *testing.T) {
	page := strings.Repeat("x", 991) // makes a row and its comma 1,000 bytes
	for _, test := range []struct {
		value         any
		offered, want int
		note          string
	}{
		{true, 0, 0, ""},
		{true, maxRows, maxRows, ""},
		{true, maxRows + 1, maxRows, "only the first 1000 rows"},
		{page, 60, 50, "only the first 50 rows"},
		{repeat(page, 60), 1, 0, "the first row alone"},
	} {
		got := fill(t, test.value, test.offered)
		var rows []any
		if err := json.Unmarshal(got.Rows, &rows); err != nil || rows == nil {
			t.Fatalf("rows are %.80s: %v", got.Rows, err)
		}
		if len(rows) != test.want || !strings.HasPrefix(got.Truncated, test.note) || (test.note == "") != (got.Truncated == "") {
			t.Errorf("of %d rows got %d and %q, want %d and %q", test.offered, len(rows), got.Truncated, test.want, test.note)
		}
	}
}
