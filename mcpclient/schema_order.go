package mcpclient

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// encodeSchema writes a schema with its required properties first, in the order
// of "required". The SDK's maps lose the author's order, and that is what is
// left of it: a form should ask for a name before it asks for an address.
func encodeSchema(schema any) json.RawMessage {
	var w schemaWriter
	w.leaves = json.NewEncoder(&w.out)
	w.leaves.SetEscapeHTML(false)
	w.write(schema, nil)
	return w.out.Bytes()
}

type schemaWriter struct {
	out    bytes.Buffer
	leaves *json.Encoder
}

// write puts the keys in first before an object's other keys.
func (w *schemaWriter) write(value any, first []string) {
	fields, ok := value.(object)
	if !ok {
		_ = w.leaves.Encode(value) // it came from JSON
		w.out.Truncate(w.out.Len() - len("\n"))
		return
	}
	if first == nil {
		first = []string{"type"}
	}
	w.out.WriteByte('{')
	written := make(map[string]bool, len(fields))
	for _, key := range slices.Concat(first, slices.Sorted(maps.Keys(fields))) {
		field, present := fields[key]
		if !present || written[key] {
			continue
		}
		if len(written) > 0 {
			w.out.WriteByte(',')
		}
		written[key] = true
		w.write(key, nil)
		w.out.WriteByte(':')
		if key == "properties" {
			w.write(field, requiredNames(fields))
		} else {
			w.write(field, nil)
		}
	}
	w.out.WriteByte('}')
}
