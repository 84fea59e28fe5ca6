package table

import (
	"database/sql/driver"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"modernc.org/sqlite"
)

var summingFunctions = []string{"sum", "avg", "total"}

// withCheckedSums returns the statement with [summandFunction] around what it sums.
// SQLite would count text as 0, and text can arrive by ways that tokens do not show.
func (s statement) withCheckedSums() string {
	hasSubquery := slices.ContainsFunc(s.tokens[1:], func(t token) bool { return t.is("select") })
	// A subquery's unnamed column goes by its text, which must then stay as it is.
	if slices.ContainsFunc(s.tokens, func(t token) bool {
		function, _, isCall := strings.Cut(strings.ToLower(t.text), "(")
		return t.kind == quotedName && isCall && slices.Contains(summingFunctions, function)
	}) {
		return s.text
	}
	var text strings.Builder
	var open []bool // for each open bracket, whether a check was put after it
	written := 0
	insert := func(at int, addition string) {
		text.WriteString(s.text[written:at] + addition)
		written = at
	}
	for i, t := range s.tokens {
		switch {
		case t.is("("):
			first := i + 1
			if s.at(first).is("distinct") || s.at(first).is("all") {
				first++
			}
			isColumn := !hasSubquery && s.at(first+1).is(")") // which check has seen, and which is quicker as it is
			checked := slices.ContainsFunc(summingFunctions, s.at(i-1).names) && !isColumn && !s.namesSubqueryColumns(i)
			if open = append(open, checked); checked {
				insert(s.at(first).start, " "+summandFunction+"(")
			}
		case t.is(")") && len(open) > 0:
			if open[len(open)-1] {
				insert(t.start, ")")
			}
			open = open[:len(open)-1]
		}
	}
	return text.String() + s.text[written:]
}

// namesSubqueryColumns reports whether the bracket at token i is that of WITH total(a, b) AS (…).
func (s statement) namesSubqueryColumns(i int) bool {
	i += slices.IndexFunc(s.tokens[i:], func(t token) bool { return t.is(")") })
	return s.at(i+1).is("as") && slices.ContainsFunc([]string{"(", "materialized", "not"}, s.at(i+2).is)
}

const summandFunction = "docagent_summand"

// summand passes on a value that can be summed, and fails on any other.
func summand(_ *sqlite.FunctionContext, arguments []driver.Value) (driver.Value, error) {
	if text, isText := arguments[0].(string); isText {
		// Go also reads NaN, Inf and hexadecimal, which SQLite takes for 0.
		if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil || strings.ContainsAny(text, "nNxX") {
			return nil, fmt.Errorf("a sum or an average met text, such as %q: as_number(…, '.') takes only the values that are numbers", clip(text))
		}
	}
	return arguments[0], nil
}
