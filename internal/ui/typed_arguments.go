package ui

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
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
	values := map[string]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		p := property{check: func(json.RawMessage) error { return nil }}
		if i := slices.Index(names, name); i >= 0 {
			p = properties[i]
		} else if len(names) > 0 && !takesOtherProperties(schema) {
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

// takesOtherProperties reports whether the schema says so. One that is silent
// allows them too, but its tool would ignore a misspelt name without a word.
func takesOtherProperties(schema json.RawMessage) bool {
	var keywords struct{ AdditionalProperties json.RawMessage }
	_ = json.Unmarshal(schema, &keywords) // it has been parsed once already
	return keywords.AdditionalProperties != nil && string(keywords.AdditionalProperties) != "false"
}
