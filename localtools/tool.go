package localtools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"docagent/agent"
)

// A tool is a function of typed arguments, offered to the model.
type tool[Arguments any] struct {
	definition agent.Definition
	run        func(context.Context, Arguments) (agent.Result, error)
}

func (t tool[Arguments]) Definition() agent.Definition { return t.definition }

func (t tool[Arguments]) Call(ctx context.Context, raw json.RawMessage) (agent.Result, error) {
	var arguments Arguments
	if len(raw) > 0 {
		err := json.Unmarshal(raw, &arguments)
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
			return agent.Result{}, fmt.Errorf("%s must be %s", mismatch.Field, describeKind(mismatch.Type.Kind()))
		}
		if err != nil {
			return agent.Result{}, fmt.Errorf("the arguments of %s must be one JSON object", t.definition.Name)
		}
	}
	return t.run(ctx, arguments)
}

func describeKind(kind reflect.Kind) string {
	switch kind {
	case reflect.Int:
		return "a whole number"
	case reflect.Bool:
		return "true or false"
	default:
		return "a " + kind.String()
	}
}

// An integer is an argument that models also write as "12", 12.0, "" or null.
// Refusing those would cost a model call.
type integer int

func (n *integer) UnmarshalJSON(raw []byte) error {
	text := strings.Trim(string(raw), `"`)
	if text == "" || text == "null" {
		return nil
	}
	value, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	if err != nil {
		return &json.UnmarshalTypeError{Value: text, Type: reflect.TypeFor[int]()}
	}
	*n = integer(value)
	return nil
}
