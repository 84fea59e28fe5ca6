package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// lintSchema refuses what the validator would accept and then misuse: a file
// that constrains nothing, a misspelt type, and references that go in a circle.
func lintSchema(data []byte) error {
	var root map[string]any
	if json.Unmarshal(data, &root) != nil {
		return errors.New("it is not an object")
	}
	has := func(keyword string) bool { return root[keyword] != nil }
	if !slices.ContainsFunc(strings.Fields("type properties required items $ref enum const allOf anyOf oneOf not if"), has) {
		return errors.New(`it would accept anything; start it as {"type": "object", "properties": {…}}`)
	}
	references := references{}
	if err := references.lint(root, "#", "#"); err != nil {
		return err
	}
	return references.findCircle()
}

// references maps a schema's place to the places that it applies to the same value.
type references map[string][]string

// lint checks the schema at a place. It applies to the same value as the one at owner.
func (r references) lint(node any, place, owner string) error {
	schema, _ := node.(map[string]any)
	if target, ok := schema["$ref"].(string); ok {
		r[owner] = append(r[owner], target)
	}
	if name, ok := schema["type"].(string); ok && !slices.Contains(strings.Fields("object array string number integer boolean null"), name) {
		return fmt.Errorf("%q is no type; use object, array, string, number, integer, boolean or null", name)
	}
	var errs []error
	for _, keyword := range slices.Sorted(maps.Keys(schema)) {
		at := place + "/" + keyword
		switch keyword {
		case "allOf", "anyOf", "oneOf":
			branches, _ := schema[keyword].([]any)
			for i, branch := range branches {
				errs = append(errs, r.lint(branch, fmt.Sprint(at, "/", i), owner))
			}
		case "not", "if", "then", "else":
			errs = append(errs, r.lint(schema[keyword], at, owner))
		case "items", "additionalProperties":
			errs = append(errs, r.lint(schema[keyword], at, at))
		case "properties", "$defs", "definitions":
			children, _ := schema[keyword].(map[string]any)
			for name, child := range children {
				if _, isText := child.(string); isText {
					return fmt.Errorf(`%q needs a schema, such as {"type": "string"}`, name)
				}
				errs = append(errs, r.lint(child, at+"/"+name, at+"/"+name))
			}
		}
	}
	return cmp.Or(errs...)
}

func (r references) findCircle() error {
	for start := range r {
		seen := map[string]bool{}
		for queue := slices.Clone(r[start]); len(queue) > 0; queue = queue[1:] {
			if queue[0] == start {
				return fmt.Errorf("$ref %s leads only back to itself", start)
			}
			if !seen[queue[0]] {
				seen[queue[0]], queue = true, append(queue, r[queue[0]]...)
			}
		}
	}
	return nil
}
