package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"docagent/internal/mdcode"

	"github.com/google/jsonschema-go/jsonschema"
)

// A Schema is a JSON Schema that an answer must match. The check is ours
// rather than the server's, because Groq refuses response_format beside tools.
type Schema struct {
	text string
}

// ParseSchema reads a JSON Schema of draft 2020-12 or 7. It fetches no reference.
func ParseSchema(data []byte) (*Schema, error) {
	if err := lintSchema(data); err != nil {
		return nil, err
	}
	// Whatever is wrong with the schema must show now, not after a model call.
	if _, err := validatorFor(data, nil); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := json.Compact(&text, data); err != nil {
		return nil, err
	}
	return &Schema{text.String()}, nil
}

// validatorFor returns a schema's validator for one decoded value.
func validatorFor(data []byte, value any) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // its own text spells out a Go type
			err = fmt.Errorf("a %s stands where it cannot, under %q", wrong.Value, wrong.Field)
		}
		return nil, err
	}
	// People name drafts loosely, and the older ones differ little from 7.
	if strings.Contains(schema.Schema, "draft-0") {
		schema.Schema = "http://json-schema.org/draft-07/schema#"
	} else {
		schema.Schema = ""
	}
	if err := restateKeywords(&schema, scalarsOf(value)); err != nil {
		return nil, err
	}
	return schema.Resolve(nil) // with no loader, it reads neither the network nor files
}

// String returns the schema as JSON, on one line.
func (s *Schema) String() string { return s.text }

// Keys returns the names of an object's properties, in the schema's own order.
func (s *Schema) Keys() (keys []string) {
	var schema struct{ Properties json.RawMessage }
	_ = json.Unmarshal([]byte(s.text), &schema) // a schema may be a bare true, which has none
	decoder := json.NewDecoder(bytes.NewReader(schema.Properties))
	for _, err := decoder.Token(); err == nil && decoder.More(); err = decoder.Decode(new(json.RawMessage)) {
		key, _ := decoder.Token()
		keys = append(keys, fmt.Sprint(key))
	}
	return keys
}

// check returns the reply's JSON on one line, with its numbers as they were written.
func (s *Schema) check(reply string) (string, error) {
	text, ok := soleValue(reply)
	var value any
	if !ok || json.Unmarshal(text, &value) != nil {
		return "", errors.New("it is not one JSON value")
	}
	validator, err := validatorFor([]byte(s.text), value)
	if err != nil {
		return "", err
	}
	if err := validator.Validate(value); err != nil {
		return "", err
	}
	var line bytes.Buffer
	err = json.Compact(&line, text)
	return line.String(), err
}

// soleValue finds the JSON in a reply: all of it, or else the one object or
// array that starts a line. The [1] of a sentence is not an answer.
func soleValue(reply string) (value json.RawMessage, ok bool) {
	if whole := []byte(mdcode.Unwrap(reply)); json.Valid(whole) {
		return whole, true
	}
	for rest := reply; rest != ""; _, rest, _ = strings.Cut(rest, "\n") {
		if rest[0] != '{' && rest[0] != '[' {
			continue
		}
		var found json.RawMessage
		if json.NewDecoder(strings.NewReader(rest)).Decode(&found) != nil {
			return nil, false
		}
		rest = rest[len(found):]
		if after, _, _ := strings.Cut(rest, "\n"); found[0] == '[' && strings.TrimSpace(after) != "" {
			continue // a line of a source list
		}
		if value != nil {
			return nil, false
		}
		value = found
	}
	return value, value != nil
}
