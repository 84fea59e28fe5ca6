package ui

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"docagent/internal/ptytest"
)

const shiftTab = "\x1b[Z"

func printForm(schema string) func() {
	return func() {
		answer, err := Form(context.Background(), "The \x1b[2Jserver asks", []byte(schema))
		fmt.Printf("answer %s %v\n", answer, err)
	}
}

func TestFormTypesEachValue(t *testing.T) {
	p := atTerminal(t, printForm(`{"type":"object","required":["version","id"],"properties":{
		"version": {"type":"string","description":"Which release"},
		"id":      {"type":"integer","minimum":1},
		"skipped": {"type":"number"},
		"level":   {"$ref":"#/$defs/Level","default":"high"},
		"on":      {"type":"boolean"},
		"tags":    {"type":"array","items":{"enum":["a","b","c"]},"default":["c"]},
		"where":   {"anyOf":[{"type":"object"},{"type":"null"}],"default":null}
	},"$defs":{"Level":{"type":"string","enum":["low","mid","high"]}}}`))
	p.Expect("The server asks\n┃ version (string, required)\n┃ Which release")
	p.Type(ptytest.Enter)
	p.Expect("! a value is required")
	p.Type("1.10", ptytest.Enter, "x", ptytest.Enter)
	p.Expect("! enter a whole number")
	p.Type(ptytest.Backspace, "0", ptytest.Enter)
	p.Expect("! minimum")
	p.Type(ptytest.Backspace, "9007199254740993", ptytest.Enter, ptytest.Enter)
	p.Expect("┃   low\n┃   mid\n┃ > high")
	p.Type(ptytest.Enter, ptytest.Up, ptytest.Enter, " ", ptytest.Enter, "{a}", ptytest.Enter)
	p.Expect("! enter a JSON object")
	p.Type(ptytest.CtrlU, shiftTab, ptytest.Enter)
	p.Paste("{\n \"n\": 1e400\n}")
	p.Expect("┃ {\n┃  \"n\": 1e400\n┃ }")
	p.Type(ptytest.Enter)
	p.Wait()
	want := `answer {"version":"1.10","id":9007199254740993,"level":"high","on":true,"tags":["a","c"],"where":{"n":1e400}} <nil>`
	if got := strings.ReplaceAll(p.Screen(), "\n", ""); !strings.HasSuffix(got, want) {
		t.Errorf("want %s on the screen:\n%s", want, p.Screen())
	}
}

func TestFormFiltersALongEnum(t *testing.T) {
	p := atTerminal(t, printForm(`{"required":["n"],"properties":{"n":{"enum":[1,2,3,4,5,6,7,8,9,10,11,12]}}}`))
	p.Expect("> 1\n")
	p.Type("/x", ptytest.Enter)
	p.Expect("nothing matches")
	p.Type(ptytest.Backspace, "12", ptytest.Enter)
	p.Expect(`answer {"n":12}`)
}

func TestFormIsLeftWithEsc(t *testing.T) {
	p := atTerminal(t, printForm(`{"properties":{"name":{"type":"string"}}}`))
	p.Expect("name (string)")
	p.Type(ptytest.Esc)
	p.Wait()
	if got, want := p.Screen(), "The server asks\nanswer  cancelled"; got != want {
		t.Errorf("the screen is %q, want %q", got, want)
	}
}

func TestConfirmIsNotAnsweredByAccident(t *testing.T) {
	p := atTerminal(t, func() {
		var editor Editor
		_, _ = editor.ReadLine(context.Background(), "start> ")
		for _, name := range []string{"first", "second", "third"} {
			yes, err := Confirm(context.Background(), name+"?")
			fmt.Println(name, yes, err)
		}
		line, _ := editor.ReadLine(context.Background(), "> ")
		fmt.Println("kept", line)
	})
	p.Expect("start>")
	p.Type("\ry\r")
	p.Expect("first?\n")
	p.Type("you were saying why\r")
	p.Expect("first false <nil>\nsecond?\n")
	p.Type("y\r")
	p.Expect("second true <nil>\nthird?\n")
	p.Type("y", ptytest.CtrlC)
	p.Expect("third false context canceled\n> y\nkept y")
	p.Wait()
}

func TestTextBecomesTheSchemasType(t *testing.T) {
	for _, test := range []struct{ schema, typed, want string }{
		{`{"type":"string"}`, `<a> "b"`, `"<a> \"b\""`},
		{`{"type":["null","string"]}`, "007", `"007"`},
		{`{"type":"string"}`, "", ""},
		{`{"type":"string","default":"x"}`, "", `""`},
		{`{"type":"integer"}`, " +007 ", "7"},
		{`{"type":"integer","default":9007199254740993}`, "9007199254740993", "9007199254740993"},
		{`{"type":"number"}`, "1.10", "1.10"},
		{`{"type":"number"}`, "1,5", "enter a number, such as 0.5"},
		{`{"type":"array","items":[{"type":"string"}]}`, `[ "a" ]`, `["a"]`},
		{`{"type":"array"}`, "a,b", `enter a JSON array, such as ["a", "b"]`},
		{`true`, "plain words", `"plain words"`},
		{`{}`, "[1]", "[1]"},
		{`{"anyOf":[{"type":"string"},{"type":"array"}]}`, "1.10", `"1.10"`},
		{`{"$ref":"#/$defs/loop"}`, "a", `"a"`},
	} {
		properties, err := propertiesOf([]byte(`{"properties":{"p":` + test.schema + `}}`))
		if err != nil {
			t.Fatal(err)
		}
		value, err := properties[0].parseText(test.typed)
		got := string(value)
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("%s typed as %s: got %s, want %s", test.typed, test.schema, got, test.want)
		}
	}
}

func TestEnumsAreFoundHoweverWritten(t *testing.T) {
	for schema, want := range map[string]string{
		`{"enum":["a",2,null]}`:                                        `a="a" 2=2 null=null`,
		`{"enum":["a","b"],"enumNames":["Ay"]}`:                        `Ay="a" b="b"`,
		`{"oneOf":[{"const":"a","title":"Ay"},{"const":"b"}]}`:         `Ay="a" b="b"`,
		`{"anyOf":[{"enum":["a"]},{"type":"null"}]}`:                   `a="a"`,
		`{"anyOf":[{"const":"a"},{"type":"integer"}]}`:                 ``,
		`{"type":"array","items":{"anyOf":[{"const":1},{"const":2}]}}`: `1=1 2=2`,
	} {
		properties, err := propertiesOf([]byte(`{"properties":{"p":` + schema + `}}`))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, option := range properties[0].options {
			got = append(got, option.Key+"="+option.Value)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", schema, got, want)
		}
	}
}
