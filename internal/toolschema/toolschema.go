// Package toolschema derives the JSON Schemas of our tools from Go structs. A
// field's jsonschema tag is its description, and omitempty makes it optional.
package toolschema

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// Arguments describes T to a model, without the fields named in hidden.
func Arguments[T any](hidden ...string) json.RawMessage {
	schema := derive[T]()
	for name, property := range schema.Properties {
		switch {
		case slices.Contains(hidden, name):
			delete(schema.Properties, name)
		case !slices.Contains(schema.Required, name):
			// Models send null for what they leave out, and Groq fails a call that the schema forbids.
			property.Type, property.Types = "", []string{property.Type, "null"}
		}
	}
	// Our MCP client puts a server's properties in this order too, so a request
	// is the same whether the tools are local or served.
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(schema.Properties)), func(name string) bool { return slices.Contains(schema.Required, name) })
	schema.PropertyOrder = slices.Concat(schema.Required, optional)
	return encode(schema)
}

// Result describes T as a tool's structured result.
func Result[T any]() json.RawMessage { return encode(derive[T]()) }

func derive[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err) // T is one of our own types, and every tool has a test
	}
	simplify(schema)
	return schema
}

// simplify leaves room for fields that are added later, and takes null out of
// the type of a list, which we never send.
func simplify(schema *jsonschema.Schema) {
	schema.AdditionalProperties = nil
	if schema.Items != nil {
		schema.Type, schema.Types = "array", nil
		simplify(schema.Items)
	}
	for _, property := range schema.Properties {
		simplify(property)
	}
}

func encode(schema *jsonschema.Schema) json.RawMessage {
	encoded, err := json.Marshal(schema)
	if err != nil {
		panic(err)
	}
	return encoded
}
