package cypher

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const statementSchema = `{
	"type": "object",
	"properties": {
		"cypherQuery": {"type": "string", "description": "One Cypher statement."},
		"params": {"type": "object", "description": "Values for the statement's $parameters.", "additionalProperties": true}
	},
	"required": ["cypherQuery"],
	"additionalProperties": false
}`

// A statement is the argument of the three tools that run Cypher.
type statement struct {
	Query  string         `json:"cypherQuery"`
	Params map[string]any `json:"params"`
}

// parseStatement reads the raw arguments, because the SDK's typed ones no
// longer tell 10.0 from 10, and Cypher does.
func parseStatement(arguments json.RawMessage) (statement, error) {
	const usage = `pass {"cypherQuery": "…", "params": {…}}, where params is optional`
	var s statement
	if len(arguments) > 0 {
		decoder := json.NewDecoder(bytes.NewReader(arguments))
		decoder.UseNumber()
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&s); err != nil {
			if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
				return s, fmt.Errorf("%s cannot be a JSON %s: %s", wrong.Field, wrong.Value, usage)
			}
			return s, fmt.Errorf("bad arguments (%w): %s", err, usage)
		}
	}
	s.Query = strings.TrimPrefix(s.Query, "\ufeff") // from a file that Windows saved
	if strings.TrimSpace(s.Query) == "" {
		return s, errors.New("cypherQuery is missing or empty: " + usage)
	}
	_, err := typeNumbers(s.Params)
	return s, err
}

// typeNumbers turns every json.Number into the int64 or float64 that its
// spelling asks for. It changes lists and maps in place.
func typeNumbers(value any) (_ any, err error) {
	switch value := value.(type) {
	case json.Number:
		var number any
		if strings.ContainsAny(value.String(), ".eE") {
			number, err = value.Float64()
		} else {
			number, err = value.Int64()
		}
		if err != nil {
			return nil, fmt.Errorf("the number %.40s in params does not fit in 64 bits: pass it as a string", value)
		}
		return number, nil
	case []any:
		for i := range value {
			if value[i], err = typeNumbers(value[i]); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		for key := range value {
			if value[key], err = typeNumbers(value[key]); err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}
