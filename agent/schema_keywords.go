package agent

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
)

// restateKeywords replaces the two keywords that the validator gets wrong: it
// divides multipleOf in floating point, and it ignores format. Each becomes a
// rule that rejects those of an answer's scalars which fail it, so the
// validator still decides where it applies, under anyOf, not or $ref too.
//
// santhosh-tekuri/jsonschema gets both right, but compiles its metaschemas at
// start-up, which adds 3 ms to every command.
func restateKeywords(schema *jsonschema.Schema, scalars []any) error {
	for _, child := range subschemas(schema) {
		if err := restateKeywords(child, scalars); err != nil {
			return err
		}
	}
	if schema.MultipleOf != nil {
		step := decimal(*schema.MultipleOf)
		if step.Sign() <= 0 {
			return fmt.Errorf("multipleOf must be above 0, not %v", *schema.MultipleOf)
		}
		require(schema, scalars, fmt.Sprint("a multiple of ", *schema.MultipleOf), func(number float64) bool {
			return new(big.Rat).Quo(decimal(number), step).IsInt()
		})
		schema.MultipleOf = nil
	}
	if description, matches := stringFormat(schema.Format); matches != nil {
		require(schema, scalars, description, matches)
	}
	return nil
}

// require makes a schema reject the scalars of type T that do not pass.
func require[T float64 | string](schema *jsonschema.Schema, scalars []any, description string, passes func(T) bool) {
	var failing []any
	for _, scalar := range scalars {
		if value, ok := scalar.(T); ok && !passes(value) {
			failing = append(failing, value)
		}
	}
	if failing != nil {
		schema.AllOf = append(schema.AllOf, &jsonschema.Schema{
			If:   &jsonschema.Schema{Enum: failing},
			Then: &jsonschema.Schema{Const: new(any(expected{description}))},
		})
	}
}

// An expected equals no JSON value, and completes the validator's message:
// "19.995 does not equal a multiple of 0.01".
type expected struct{ description string }

func (e expected) String() string { return e.description }

// decimal returns a number as it was written, not as floating point holds it.
func decimal(number float64) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(number, 'g', -1, 64)) // JSON has no infinities
	return exact
}

// scalarsOf returns the distinct numbers, strings and keys in a decoded value.
func scalarsOf(value any) []any {
	found := map[any]bool{}
	var visit func(any)
	visit = func(value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, field := range value {
				visit(key)
				visit(field)
			}
		case []any:
			for _, item := range value {
				visit(item)
			}
		case float64, string:
			found[value] = true
		}
	}
	visit(value)
	return slices.Collect(maps.Keys(found))
}

func subschemas(s *jsonschema.Schema) []*jsonschema.Schema {
	all := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems, s.ItemsArray, []*jsonschema.Schema{
		s.Not, s.If, s.Then, s.Else,
		s.Items, s.AdditionalItems, s.UnevaluatedItems, s.Contains,
		s.AdditionalProperties, s.UnevaluatedProperties, s.PropertyNames,
	})
	for _, named := range []map[string]*jsonschema.Schema{
		s.Properties, s.PatternProperties, s.DependentSchemas, s.DependencySchemas, s.Defs, s.Definitions,
	} {
		all = slices.AppendSeq(all, maps.Values(named))
	}
	return slices.DeleteFunc(all, func(child *jsonschema.Schema) bool { return child == nil })
}
