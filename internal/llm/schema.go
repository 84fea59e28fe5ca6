package llm

import (
	"bytes"
	"encoding/json"
	"slices"
)

// withoutNull returns a schema in which no value may be null and no type is a list.
// Its properties keep their order, which is the one that the model writes them in.
func withoutNull(schema json.RawMessage) json.RawMessage {
	members, isObject := membersOf(schema)
	if !isObject {
		return schema
	}
	var plain, implied object
	for _, m := range members {
		switch m.name {
		case "properties", "$defs", "definitions":
			if named, ok := membersOf(m.value); ok {
				for i := range named {
					named[i].value = withoutNull(named[i].value)
				}
				m.value = named.encode()
			}
		case "items", "additionalProperties":
			m.value = withoutNull(m.value)
		case "default":
			if string(m.value) == "null" {
				continue
			}
		case "enum":
			if values := elementsBut(m.value, "null"); len(values) > 0 {
				m.value = encodeArray(values)
			}
		case "type", "anyOf", "oneOf", "allOf", "prefixItems":
			switch branches := branchesOf(m, members); {
			case len(branches) == 1 && m.name != "prefixItems":
				only, _ := membersOf(branches[0])
				implied = append(implied, only...)
				continue
			case len(branches) > 0 && m.name == "type":
				implied = append(implied, member{"anyOf", encodeArray(branches)})
				continue
			case len(branches) > 0:
				m.value = encodeArray(branches)
			}
		}
		plain = append(plain, m)
	}
	for _, m := range slices.Backward(implied) {
		if plain.get(m.name) == nil {
			plain = slices.Insert(plain, 0, m)
		}
	}
	return plain.encode()
}

// branchesOf returns a schema for each entry but null in a list of types or of schemas.
func branchesOf(list member, parent object) []json.RawMessage {
	branches := elementsBut(list.value, `"null"`)
	for i, branch := range branches {
		switch {
		case list.name != "type":
			branches[i] = withoutNull(branch)
		case string(branch) == `"array"` && parent.get("items") != nil: // Gemini wants them side by side
			branches[i] = object{{"type", branch}, {"items", withoutNull(parent.get("items"))}}.encode()
		default:
			branches[i] = object{{"type", branch}}.encode()
		}
	}
	return slices.DeleteFunc(branches, func(branch json.RawMessage) bool {
		members, _ := membersOf(branch)
		return list.name != "prefixItems" && string(members.get("type")) == `"null"`
	})
}

// An object is a JSON object that keeps its members in order.
type object []member

type member struct {
	name  string
	value json.RawMessage
}

func membersOf(data json.RawMessage) (members object, isObject bool) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return nil, false
	}
	for decoder.More() {
		var m member
		name, err := decoder.Token()
		if err != nil || decoder.Decode(&m.value) != nil {
			return nil, false
		}
		m.name, _ = name.(string)
		members = append(members, m)
	}
	return members, true
}

func (o object) get(name string) json.RawMessage {
	if i := slices.IndexFunc(o, func(m member) bool { return m.name == name }); i >= 0 {
		return o[i].value
	}
	return nil
}

func (o object) encode() json.RawMessage {
	encoded := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			encoded = append(encoded, ',')
		}
		name, _ := json.Marshal(m.name) // a string always encodes
		encoded = append(append(append(encoded, name...), ':'), m.value...)
	}
	return append(encoded, '}')
}

// elementsBut returns an array's elements, without those written as unwanted.
func elementsBut(array json.RawMessage, unwanted string) (elements []json.RawMessage) {
	_ = json.Unmarshal(array, &elements) // what is no array has none
	return slices.DeleteFunc(elements, func(element json.RawMessage) bool { return string(element) == unwanted })
}

func encodeArray(elements []json.RawMessage) json.RawMessage {
	encoded, _ := json.Marshal(elements) // they are all valid JSON
	return encoded
}
