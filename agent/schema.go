package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// A Schema is a JSON Schema that an answer must match. The check is ours
// rather than the server's, because Groq refuses response_format beside tools.
type Schema struct {
	text     string
	resolved *jsonschema.Resolved
}

// ParseSchema reads a JSON Schema of draft 2020-12 or 7. It fetches no reference.
func ParseSchema(data []byte) (*Schema, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		return nil, err
	}
	// People name drafts loosely, and the older ones differ little from 7.
	if strings.Contains(schema.Schema, "draft-0") {
		schema.Schema = "http://json-schema.org/draft-07/schema#"
	} else {
		schema.Schema = ""
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := json.Compact(&text, data); err != nil {
		return nil, err
	}
	return &Schema{text.String(), resolved}, nil
}

// check returns the reply's JSON on one line, with its numbers as they were written.
func (s *Schema) check(reply string) (string, error) {
	text := []byte(unfenced(reply))
	if !json.Valid(text) { // perhaps a sentence stands around it
		start, end := bytes.IndexAny(text, "{["), bytes.LastIndexAny(text, "}]")
		if start < 0 || end < start {
			return "", errors.New("it is not JSON")
		}
		text = text[start : end+1]
	}
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return "", fmt.Errorf("it is not JSON: %w", err)
	}
	if err := s.resolved.Validate(value); err != nil {
		return "", err
	}
	var line bytes.Buffer
	err := json.Compact(&line, text)
	return line.String(), err
}
