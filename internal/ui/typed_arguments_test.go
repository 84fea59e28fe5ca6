package ui

import (
	"strings"
	"testing"
)

func TestCommandLineValuesTakeTheSchemasTypes(t *testing.T) {
	const schema = `{"properties":{"s":{"type":"string"},"n":{"anyOf":[{"type":"integer"},{"type":"null"}]},"f":{"type":"number"},
		"b":{"type":"boolean"},"l":{"type":"array"},"e":{"enum":["1","2"]},"any":{}}}`
	for word, want := range map[string]string{
		"s=1.10":             `{"s":"1.10"}`,
		"s=":                 `{"s":""}`,
		"s=null":             `{"s":"null"}`,
		"n=9007199254740993": `{"n":9007199254740993}`,
		"f=1.10":             `{"f":1.10}`,
		"b=True":             `{"b":true}`,
		`l=["a", 1]`:         `{"l":["a",1]}`,
		"e=1":                `{"e":"1"}`,
		"any=two words":      `{"any":"two words"}`,
		"n=null":             `{"n":null}`,
		"f=null":             `f cannot be "null"`,
		"s=caf\xe9":          "s cannot be",
		"n=":                 `n cannot be ""`,
		"f=1,5":              `f cannot be "1,5"`,
		"l=a,b":              `l cannot be "a,b"`,
		"x=1":                `there is no argument "x"`,
	} {
		name, text, _ := strings.Cut(word, "=")
		got, err := TypedArguments([]byte(schema), map[string]string{name: text})
		if err == nil && string(got) != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s gave %s, %v; want %s", word, got, err, want)
		}
	}
}

func TestUnnamedPropertiesTakeTheirTypeToo(t *testing.T) {
	for schema, want := range map[string]string{
		`{"properties":{"s":{}},"additionalProperties":{"type":"string"}}`: `{"version":"1.10"}`,
		`{"properties":{"s":{}},"additionalProperties":true}`:              `{"version":1.10}`,
		``: `{"version":1.10}`,
	} {
		if got, err := TypedArguments([]byte(schema), map[string]string{"version": "1.10"}); string(got) != want {
			t.Errorf("%s gave %s, %v; want %s", schema, got, err, want)
		}
	}
}
