package cite

import (
	"encoding/json"
	"fmt"
	"strings"

	"docagent/internal/lang"
)

// A Value is a string, a number, a truth value or a null of a JSON answer.
type Value struct {
	// Field is its path, as in items[0].price.
	Field, Text string
	// Span is its place in the answer, within any quotation marks. Escapes make it longer than Text.
	lang.Span
	// IsNull is also set for an empty list or object.
	IsNull             bool
	isNumber, isString bool
}

// ValuesOf returns the values of a JSON answer in order, as far as it is valid.
func ValuesOf(answer string) (values []Value) {
	decoder := json.NewDecoder(strings.NewReader(answer))
	decoder.UseNumber()
	var read func(field string) bool
	read = func(field string) bool {
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		opening, isGroup := token.(json.Delim)
		if !isGroup || !decoder.More() {
			v := Value{Field: field, Text: fmt.Sprint(token), IsNull: token == nil || isGroup}
			v.End = int(decoder.InputOffset())
			v.Start = v.End - len(strings.TrimLeft(answer[before:v.End], ",: \t\r\n"))
			switch token.(type) {
			case json.Number:
				v.isNumber = true
			case string:
				v.isString, v.Start, v.End = true, v.Start+1, v.End-1
			}
			values = append(values, v)
		}
		if !isGroup {
			return true
		}
		for i := 0; decoder.More(); i++ {
			inner := fmt.Sprintf("%s[%d]", field, i)
			if opening == '{' {
				key, _ := decoder.Token() // the value meets any error again
				inner = strings.TrimPrefix(fmt.Sprint(field, ".", key), ".")
			}
			if !read(inner) {
				return false
			}
		}
		_, err = decoder.Token() // the closing bracket
		return err == nil
	}
	read("")
	return values
}
