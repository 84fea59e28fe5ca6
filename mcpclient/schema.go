package mcpclient

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// An object is a JSON Schema, or part of one. Servers use keywords without
// number, which must pass through, so no struct can stand in for it.
type object = map[string]any

// child returns the object at key, or nil.
func child(parent any, key string) object {
	fields, _ := parent.(object)
	value, _ := fields[key].(object)
	return value
}

// modelSchema loosens a schema. Groq refuses some keywords outright, and fails
// the whole request when a model's arguments miss one of the others, whereas
// the tool's own complaint is something that the model can act on.
func modelSchema(schema any) json.RawMessage {
	root, _ := schema.(object)
	root = loosen(root, true)
	root["type"] = "object"
	if root["properties"] == nil {
		root["properties"] = object{}
	}
	return encodeSchema(root)
}

// loosen returns a loosened copy. With nullable, optional properties come to
// accept null, which models like to send; that reaches as deep as [dropNulls].
func loosen(schema object, nullable bool) object {
	loose := make(object, len(schema))
	var limits []string
	for keyword, value := range schema {
		switch keyword {
		case "$schema", "$id", "$comment", "title", "x-mcp-header":
		case "pattern", "format", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
			"minLength", "maxLength", "minItems", "maxItems":
			limits = append(limits, keyword+" "+strings.Trim(string(compactJSON(value)), `"`))
		case "$ref":
			if target, _ := value.(string); strings.HasPrefix(target, "#") {
				loose[keyword] = value
			}
		case "properties":
			loose[keyword] = loosenEach(value, nullable)
		case "$defs", "definitions":
			loose[keyword] = loosenEach(value, false)
		case "items":
			loose[keyword] = loosenAny(value, nullable)
		case "anyOf", "oneOf", "allOf", "not", "prefixItems", "propertyNames", "if", "then", "else", "contains":
			loose[keyword] = loosenAny(value, false)
		case "additionalProperties":
			if _, isSchema := value.(object); isSchema {
				loose[keyword] = loosenAny(value, false)
			}
		case "patternProperties", "required": // the first holds patterns; the second follows
		default:
			loose[keyword] = value
		}
	}
	// Without its limits, a value may match more than one branch.
	if branches := loose["oneOf"]; branches != nil && loose["anyOf"] == nil {
		loose["anyOf"] = branches
		delete(loose, "oneOf")
	}
	if len(limits) > 0 {
		slices.Sort(limits)
		description, _ := loose["description"].(string)
		loose["description"] = strings.TrimSpace(fmt.Sprintf("%s (%s)", description, strings.Join(limits, ", ")))
	}
	if slices.Contains(types(loose), "array") && loose["items"] == nil {
		loose["items"] = object{}
	}

	properties, required := child(loose, "properties"), requiredNames(schema)
	required = slices.DeleteFunc(required, func(name string) bool { return properties[name] == nil })
	if len(required) > 0 {
		loose["required"] = required
	}
	for name, property := range properties {
		if property, ok := property.(object); ok && nullable && !slices.Contains(required, name) {
			properties[name] = withNull(property)
		}
	}
	return loose
}

func loosenEach(schemas any, nullable bool) object {
	named, _ := schemas.(object)
	loose := make(object, len(named))
	for name, schema := range named {
		loose[name] = loosenAny(schema, nullable)
	}
	return loose
}

func loosenAny(value any, nullable bool) any {
	switch value := value.(type) {
	case object:
		return loosen(value, nullable)
	case []any:
		loose := make([]any, len(value))
		for i, schema := range value {
			loose[i] = loosenAny(schema, false)
		}
		return loose
	}
	return value
}

// withNull makes a loosened schema accept null.
func withNull(schema object) object {
	if !refusesNull(schema) {
		return schema
	}
	if schema["$ref"] != nil || schema["const"] != nil || schema["allOf"] != nil {
		return object{"anyOf": []any{schema, object{"type": "null"}}}
	}
	if named := types(schema); len(named) > 0 && !slices.Contains(named, "null") {
		schema["type"] = append(named, "null")
	}
	if choices, ok := schema["enum"].([]any); ok {
		schema["enum"] = append(slices.Clip(choices), nil)
	}
	if branches, ok := schema["anyOf"].([]any); ok {
		schema["anyOf"] = append(branches, object{"type": "null"})
	}
	return schema
}

// refusesNull reports whether a schema restricts its values, and does not name null among them.
func refusesNull(schema object) bool {
	if choices, ok := schema["enum"].([]any); ok {
		return !slices.Contains(choices, nil)
	}
	if named := types(schema); len(named) > 0 {
		return !slices.Contains(named, "null")
	}
	if alternatives := branches(schema); len(alternatives) > 0 {
		return !slices.ContainsFunc(alternatives, func(branch object) bool { return !refusesNull(branch) })
	}
	return schema["$ref"] != nil || schema["const"] != nil || schema["allOf"] != nil
}

// types returns the names under the "type" keyword.
func types(schema object) []string {
	if name, ok := schema["type"].(string); ok {
		return []string{name}
	}
	return only[string](schema["type"])
}

func branches(schema object) []object {
	return slices.Concat(only[object](schema["anyOf"]), only[object](schema["oneOf"]))
}

func requiredNames(schema object) []string { return only[string](schema["required"]) }

// only returns the elements of a JSON array that are of type T.
func only[T any](array any) []T {
	if typed, ok := array.([]T); ok {
		return slices.Clone(typed)
	}
	elements, _ := array.([]any)
	var kept []T
	for _, element := range elements {
		if element, ok := element.(T); ok {
			kept = append(kept, element)
		}
	}
	return kept
}

// dropNulls takes out the nulls that only [modelSchema] allowed. Other values
// are never decoded, so that large integers stay exact.
func dropNulls(arguments json.RawMessage, schema any) json.RawMessage {
	if !bytes.Contains(arguments, []byte("null")) {
		return arguments
	}
	var elements []json.RawMessage
	if items := child(schema, "items"); items != nil && json.Unmarshal(arguments, &elements) == nil {
		for i := range elements {
			elements[i] = dropNulls(elements[i], items)
		}
		return compactJSON(elements)
	}
	var fields map[string]json.RawMessage
	properties := child(schema, "properties")
	if properties == nil || json.Unmarshal(arguments, &fields) != nil {
		return arguments
	}
	required := requiredNames(schema.(object))
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool {
		property := child(properties, name)
		return string(value) == "null" && refusesNull(property) && !slices.Contains(required, name)
	})
	for name, value := range fields {
		fields[name] = dropNulls(value, properties[name])
	}
	return compactJSON(fields)
}
