package table

import (
	"fmt"
	"slices"
	"strings"
)

// A use is a place where a statement names a column.
type use struct {
	// function is the one whose first argument the column is, in lower case.
	function    string
	comparisons []comparison
	// isShown says that the column is only an item of the outermost result.
	isShown bool
	// isOperand says that it stands beside + - * or /.
	isOperand bool
	// alias is the name that a result gives to the column as it is.
	alias string
}

// A comparison sets a column against a string or a number.
type comparison struct {
	operator string
	value    token
}

// comparisonsAt reads = 'a', BETWEEN 'a' AND 'b' or IN ('a', 'b') from token i on.
func (s statement) comparisonsAt(i int) (found []comparison) {
	add := func(operator string, value token) {
		if value.kind == stringLiteral || value.kind == numberLiteral {
			found = append(found, comparison{operator, value})
		}
	}
	if s.at(i).is("not") {
		i++
	}
	var marks strings.Builder
	for ; s.at(i).kind == mark && strings.ContainsAny(s.at(i).text, "=!<>"); i++ {
		marks.WriteString(s.at(i).text)
	}
	switch {
	case marks.Len() > 0:
		add(marks.String(), s.at(i))
	case s.at(i).is("between") && s.at(i+2).is("and"):
		add(">=", s.at(i+1))
		add("<=", s.at(i+3))
	case s.at(i).is("in"):
		for i++; s.at(i).is("(") || s.at(i).is(","); i += 2 {
			add("=", s.at(i+1))
		}
	}
	return found
}

func (s statement) usesOf(column string) (uses []use) {
	// ORDER BY 2 sorts by a column without naming it.
	inResult, depth := s.at(0).is("select") && !s.sortsByPosition(), 0
	for i, t := range s.tokens {
		switch {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case t.is("from") && depth == 0:
			inResult = false
		}
		start, after := i, s.at(i+1)
		if s.at(i - 1).is(".") {
			start -= 2
		}
		before := s.at(start - 1)
		if !t.names(column) || after.is("(") || after.is(".") || before.is("as") || before.is("from") || before.is("join") {
			continue
		}
		if before.is("distinct") {
			start--
			before = s.at(start - 1)
		}
		var u use
		if before.is("(") && (after.is(")") || after.is(",")) {
			u.function = strings.ToLower(s.at(start - 2).text)
		}
		u.isShown = inResult && depth == 0 && (before.is("select") || before.is(",")) && (after.is(",") || after.is("from"))
		u.isOperand = before.isArithmetic() || after.isArithmetic() && !s.at(i+2).is(">") // -> reads JSON
		if before.is("select") || before.is(",") {
			u.alias = s.aliasAt(i + 1)
		}
		u.comparisons = s.comparisonsAt(i + 1)
		uses = append(uses, u)
	}
	return uses
}

// aliasAt returns the name with which an item of a result ends, if that starts at token i.
func (s statement) aliasAt(i int) string {
	if s.at(i).is("as") {
		i++
	}
	if t, after := s.at(i), s.at(i+1); t.names(t.text) && (after.is(",") || after.is("from")) {
		return t.text
	}
	return ""
}

// usesWithAliases adds to the uses of a column those of the names that it is given.
func (s statement) usesWithAliases(column string) []use {
	uses, seen := s.usesOf(column), map[string]bool{"": true, strings.ToLower(column): true}
	for i := 0; i < len(uses); i++ {
		if alias := strings.ToLower(uses[i].alias); !seen[alias] {
			uses, seen[alias] = append(uses, s.usesOf(alias)...), true
		}
	}
	return uses
}

func (s statement) sortsByPosition() bool {
	for i, t := range s.tokens {
		if t.is("order") && s.at(i+2).kind == numberLiteral {
			return true
		}
	}
	return false
}

// check refuses a use of a column that would give a wrong answer and no error.
func (s statement) check(table Table, column Column) error {
	name := Quote(column.Name)
	for _, u := range s.usesWithAliases(column.Name) {
		switch {
		case column.Type.isAmbiguous() && !u.isShown && !slices.Contains([]string{"as_number", "as_date", "count", "replace", "substr"}, u.function):
			return fmt.Errorf("in column %s of %s, %s", name, table.Path, column.Notes[0])
		case (column.Type == Text || column.Type == Date) && len(column.Values) > 0 && slices.Contains(summingFunctions, u.function):
			return fmt.Errorf("column %s of %s holds text, such as %q: %s(as_number(%[1]s, '.')) takes only those of its values that are numbers",
				name, table.Path, column.Values[0], u.function)
		case column.Type == Date && u.isOperand:
			return fmt.Errorf("column %s of %s holds dates: calculate with julianday(%[1]s), or date(%[1]s, '+7 days')", name, table.Path)
		case column.Type == Text && len(column.Values) > 0 && u.isOperand:
			return fmt.Errorf("column %s of %s holds text, such as %q: calculate with as_number(%[1]s, '.')", name, table.Path, column.Values[0])
		}
		for _, c := range u.comparisons {
			if fault := c.fault(column); fault != "" {
				return fmt.Errorf("column %s of %s %s", name, table.Path, fault)
			}
		}
	}
	return nil
}

// fault says why a comparison would miss rows that it means to find, if it would.
func (c comparison) fault(column Column) string {
	const day = len("2006-01-02")
	written, isNumber := c.value.text, c.value.kind == numberLiteral
	var value cell
	value.read(written, false)
	hasTimes := slices.ContainsFunc(column.Values, func(date string) bool { return len(date) > day })
	switch {
	case column.Type == Text && isNumber && len(written) > 1 && written[0] == '0' && written[1] != '.':
		return fmt.Sprintf("holds text: write '%s' in quotes, to keep its zeros", written)
	case column.Type == Text && column.AllValues && !slices.Contains(column.Values, written):
		if i := slices.IndexFunc(column.Values, func(value string) bool { return strings.EqualFold(value, written) }); i >= 0 {
			return fmt.Sprintf("has '%s', not '%s': write it in that case, or use LIKE", column.Values[i], written)
		}
	case column.Type == Boolean && value.kind == booleanCell:
		return fmt.Sprintf("holds 1 and 0: write %s without quotes", written)
	case column.Type != Date || len(column.Values) == 0:
	case isNumber:
		return fmt.Sprintf("holds dates such as '%s': compare it with a date in quotes", column.Values[0])
	case value.kind != dateCell:
	case !strings.HasPrefix(written, value.date[0][:day]):
		return fmt.Sprintf("holds dates such as '%s': write '%s' in that form", column.Values[0], written)
	case hasTimes && len(written) == day && c.operator != "<" && c.operator != ">=":
		return fmt.Sprintf("has times of day, which come after '%s' itself: compare date(%s)", written, Quote(column.Name))
	}
	return ""
}

// mayDropRemainder reports whether the statement divides, with no sign of a real number.
func (s statement) mayDropRemainder() bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return t.is("/") }) && !slices.ContainsFunc(s.tokens, func(t token) bool {
		return t.kind == numberLiteral && strings.Contains(t.text, ".") || t.is("real") || t.is("float")
	})
}
