package cypher

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParamsKeepTheirNumberTypes(t *testing.T) {
	got, err := parseStatement(json.RawMessage(`{"cypherQuery": "q", "params":
		{"n": 10, "f": 10.0, "e": 1e2, "deep": [{"id": 9007199254740993}, -0.5, "7", null]}}`))
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]any{
		"n": int64(10), "f": 10.0, "e": 100.0,
		"deep": []any{map[string]any{"id": int64(9007199254740993)}, -0.5, "7", nil},
	}
	if diff := cmp.Diff(want, got.Params); diff != "" {
		t.Error(diff)
	}
}

func TestByteOrderMarkAndNullParams(t *testing.T) {
	got, err := parseStatement(json.RawMessage(`{"cypherQuery": "\ufeffRETURN 1", "params": null}`))
	if err != nil || got.Query != "RETURN 1" {
		t.Errorf("got %q, %v", got.Query, err)
	}
}

func TestBadArguments(t *testing.T) {
	for arguments, want := range map[string]string{
		``:                                  "cypherQuery is missing",
		`{"cypherQuery": " "}`:              "cypherQuery is missing",
		`{"query": "RETURN 1"}`:             `unknown field "query"`,
		`{"cypherQuery": 1}`:                "cypherQuery cannot be a JSON number",
		`{"cypherQuery": "q", "params":[]}`: "params cannot be a JSON array",
		`{"cypherQuery": "q", "params": {"a": [9223372036854775808]}}`: "9223372036854775808 in params does not fit",
		`{"cypherQuery": "q", "params": {"a": 1e999}}`:                 "1e999 in params does not fit",
	} {
		if _, err := parseStatement(json.RawMessage(arguments)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", arguments, err, want)
		}
	}
}
