package ui

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// TypedArguments is [Arguments] for values that were given on the command line:
// each text becomes what its field of the form would have made of it.
func TypedArguments(schema json.RawMessage, texts map[string]string) (json.RawMessage, error) {
	properties, err := propertiesOf(schema)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, p := range properties {
		names = append(names, p.name)
	}
	other, takesOthers := otherProperty(schema)
	values := map[string]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		p := other
		if i := slices.Index(names, name); i >= 0 {
			p = properties[i]
		} else if len(names) > 0 && !takesOthers {
			return nil, fmt.Errorf("there is no argument %q; use %s", name, strings.Join(names, ", "))
		}
		if values[name], err = p.parseArgument(texts[name]); err != nil {
			return nil, fmt.Errorf("%s cannot be %q; %w", name, OneLine(texts[name], 40), err)
		}
	}
	return json.Marshal(values)
}

// parseArgument covers what a form's field settles by other means than text.
func (p property) parseArgument(text string) (json.RawMessage, error) {
	switch {
	case !utf8.ValidString(text):
		return nil, errors.New("it is not UTF-8, so convert it first")
	case text == "null" && cmp.Or(p.kind, "string") != "string" && p.check(json.RawMessage(text)) == nil:
		return json.RawMessage(text), nil
	case text == "" && cmp.Or(p.kind, "string") == "string":
		return quote(""), nil
	case p.kind == "boolean" && !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false"):
		return nil, errors.New("enter true or false")
	case p.kind == "boolean":
		return json.RawMessage(strings.ToLower(text)), nil
	}
	p.required = true // it was named, so it cannot be left out
	return p.parseText(text)
}

// otherProperty describes the properties that schema does not name, and
// reports whether it invites them. One that is silent allows them too, but its
// tool would ignore a misspelt name without a word.
func otherProperty(schema json.RawMessage) (_ property, invited bool) {
	root, _ := decodeNode(json.NewDecoder(bytes.NewReader(schema))) // it has been parsed once already
	others := root.resolve(root).Others
	node, _ := decodeNode(json.NewDecoder(bytes.NewReader(others))) // none, no type
	p := node.describe(root)
	p.check = func(json.RawMessage) error { return nil }
	return p, others != nil && string(others) != "false"
}
