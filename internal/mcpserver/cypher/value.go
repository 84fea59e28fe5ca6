package cypher

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"
	_ "time/tzdata" // the driver needs zones by name, and Windows has no such table
	"unicode/utf8"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

const (
	maxCharacters = 4000
	maxItems      = 100
	// embeddingItems is all that is shown of a list of more than maxItems
	// floats. It is an embedding, whose digits tell a reader nothing.
	embeddingItems = 5
)

type node struct {
	ElementID  string         `json:"elementId"`
	Labels     []string       `json:"labels"`
	Properties map[string]any `json:"properties"`
}

type relationship struct {
	ElementID  string         `json:"elementId"`
	Type       string         `json:"type"`
	Start      string         `json:"startElementId"`
	End        string         `json:"endElementId"`
	Properties map[string]any `json:"properties"`
}

type path struct {
	Nodes         []node         `json:"nodes"`
	Relationships []relationship `json:"relationships"`
}

type point struct {
	SRID uint32 `json:"srid"`
	X    any    `json:"x"`
	Y    any    `json:"y"`
	Z    any    `json:"z,omitempty"`
}

// A converter turns the driver's values into ones that encoding/json renders
// faithfully, and remembers whether it shortened any.
type converter struct{ shortened bool }

func (c *converter) value(v any) any {
	switch v := v.(type) {
	case nil, bool, int64:
		return v
	case float64:
		return float(v)
	case string:
		return c.text(v)
	case []byte:
		return c.text(base64.StdEncoding.EncodeToString(v))
	case []any:
		return c.list(v)
	case map[string]any:
		return c.properties(v)
	case neo4j.Node:
		return c.node(v)
	case neo4j.Relationship:
		return c.relationship(v)
	case neo4j.Path:
		return c.path(v)
	case neo4j.Point2D:
		return point{v.SpatialRefId, float(v.X), float(v.Y), nil}
	case neo4j.Point3D:
		return point{v.SpatialRefId, float(v.X), float(v.Y), float(v.Z)}
	case neo4j.Date:
		return yearSign(v.Time()) + v.String()
	case neo4j.LocalDateTime:
		return yearSign(v.Time()) + v.String()
	case neo4j.Time:
		return withOffset(v.Time(), "15:04:05.999999999Z07:00")
	case time.Time:
		return dateTime(v)
	default: // local times and durations print as ISO 8601 by themselves
		return c.text(fmt.Sprint(v))
	}
}

// float keeps the decimal point that tells 1.0 from 1, and spells out the
// values that JSON has no numbers for.
func float(f float64) any {
	switch {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case f == math.Trunc(f) && math.Abs(f) < 1e21:
		return json.Number(strconv.FormatFloat(f, 'f', 1, 64))
	}
	return f
}

func dateTime(t time.Time) string {
	text := yearSign(t) + withOffset(t, time.RFC3339Nano)
	if zone := t.Location().String(); zone != "Offset" { // the driver's name for none
		text += "[" + zone + "]"
	}
	return text
}

// withOffset formats t by a layout that ends in the offset's minutes.
func withOffset(t time.Time, layout string) string {
	if _, offset := t.Zone(); offset%60 != 0 {
		layout += ":00" // the local mean times of old are no whole minutes from UTC
	}
	return t.Format(layout)
}

// yearSign is what ISO 8601 wants before a year of more than four digits.
func yearSign(t time.Time) string {
	if t.Year() > 9999 {
		return "+"
	}
	return ""
}

func (c *converter) text(s string) string {
	short := shorten(s)
	c.shortened = c.shortened || short != s
	return short
}

func shorten(s string) string {
	if len(s) <= maxCharacters {
		return s
	}
	extra := utf8.RuneCountInString(s) - maxCharacters
	if extra <= 0 {
		return s
	}
	return fmt.Sprintf("%.*s… (%d more characters)", maxCharacters, s, extra)
}

func (c *converter) list(items []any) []any {
	shown := len(items)
	if shown > maxItems {
		shown = maxItems
		if _, ok := items[0].(float64); ok {
			shown = embeddingItems
		}
	}
	list := make([]any, shown, shown+1)
	for i := range list {
		list[i] = c.value(items[i])
	}
	if shown < len(items) {
		c.shortened = true
		list = append(list, fmt.Sprintf("… (%d more items)", len(items)-shown))
	}
	return list
}

func (c *converter) properties(values map[string]any) map[string]any {
	converted := make(map[string]any, len(values))
	for key, value := range values {
		converted[key] = c.value(value)
	}
	return converted
}

func (c *converter) node(n neo4j.Node) node {
	return node{n.ElementId, append([]string{}, n.Labels...), c.properties(n.Props)}
}

func (c *converter) relationship(r neo4j.Relationship) relationship {
	return relationship{r.ElementId, r.Type, r.StartElementId, r.EndElementId, c.properties(r.Props)}
}

// path walks the relationships, because the driver lists a node only once
// however often the path comes back to it.
func (c *converter) path(p neo4j.Path) path {
	nodes := make(map[string]node, len(p.Nodes))
	for _, n := range p.Nodes {
		nodes[n.ElementId] = c.node(n)
	}
	at := p.Nodes[0].ElementId
	walked := path{Nodes: []node{nodes[at]}, Relationships: []relationship{}}
	for _, r := range p.Relationships {
		if at == r.StartElementId {
			at = r.EndElementId
		} else {
			at = r.StartElementId
		}
		walked.Nodes = append(walked.Nodes, nodes[at])
		walked.Relationships = append(walked.Relationships, c.relationship(r))
	}
	return walked
}
