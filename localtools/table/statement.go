package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const maxStatementBytes = 64 << 10

// A token is a word or a mark of a statement. SQLite does the parsing; tokens
// serve to catch what it would accept and answer wrongly.
type token struct {
	kind tokenKind
	text string // without its quotes
	// start is where it stands in the statement.
	start int
}

type tokenKind uint8

const (
	mark tokenKind = iota
	word
	quotedName
	stringLiteral
	numberLiteral
)

func (t token) is(text string) bool { return t.kind <= word && strings.EqualFold(t.text, text) }

func (t token) names(name string) bool {
	return (t.kind == word || t.kind == quotedName) && strings.EqualFold(t.text, name)
}

func (t token) isArithmetic() bool { return t.kind == mark && strings.ContainsAny(t.text, "+-*/") }

type statement struct {
	text   string // without the semicolon and whatever follows it
	tokens []token
}

var errNotSelect = errors.New("the statement can only read the tables: start it with SELECT or WITH")

func parseStatement(text string) (s statement, err error) {
	if len(text) > maxStatementBytes || strings.Contains(text, "\x00") {
		return s, fmt.Errorf("the statement must be text of at most %d kB", maxStatementBytes>>10)
	}
	text = norm.NFC.String(text) // as cells are
	s.text = text
	for rest := text; rest != ""; {
		next, size := scan(rest)
		switch {
		case next == nil:
		case next.is(";"):
			s.text = text[:min(len(s.text), len(text)-len(rest))]
		case len(s.text) < len(text):
			return s, errors.New("there is more than one statement: give one at a time")
		default:
			next.start = len(text) - len(rest)
			s.tokens = append(s.tokens, *next)
		}
		rest = rest[size:]
	}
	if !slices.ContainsFunc([]string{"select", "with", "values"}, s.at(0).is) {
		return s, errNotSelect
	}
	return s, nil
}

// Mentions reports whether a statement has name as a name, and not just in a string.
func Mentions(sql, name string) bool {
	s, _ := parseStatement(sql) // running it reports the fault
	return slices.ContainsFunc(s.tokens, func(t token) bool { return t.names(name) })
}

// scan returns the token that text starts with, or nil for space or a comment.
func scan(text string) (next *token, size int) {
	through := func(from int, end string) int {
		if i := strings.Index(text[from:], end); i >= 0 {
			return from + i + len(end)
		}
		return len(text)
	}
	isInWord := func(b byte) bool { return isLetter(b) || isDigit(b) || b == '_' || b == '$' || b >= 0x80 }
	switch first := text[0]; {
	case first <= ' ':
		return nil, 1
	case strings.HasPrefix(text, "--"):
		return nil, through(2, "\n")
	case strings.HasPrefix(text, "/*"):
		return nil, through(2, "*/")
	case first == '[':
		size = through(1, "]")
		return &token{kind: quotedName, text: strings.TrimSuffix(text[1:size], "]")}, size
	case first == '\'' || first == '"' || first == '`':
		quote := text[:1]
		for size < len(text) && text[size] == first { // a doubled quote stands for one
			size = through(size+1, quote)
		}
		next = &token{kind: quotedName, text: strings.ReplaceAll(strings.TrimSuffix(text[1:size], quote), quote+quote, quote)}
		if first == '\'' {
			next.kind = stringLiteral
		}
		return next, size
	case isInWord(first):
		for size < len(text) && (isInWord(text[size]) || isDigit(first) && text[size] == '.') {
			size++
		}
		if isDigit(first) {
			return &token{kind: numberLiteral, text: text[:size]}, size
		}
		return &token{kind: word, text: text[:size]}, size
	}
	return &token{kind: mark, text: text[:1]}, 1
}

func (s statement) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{}
	}
	return s.tokens[i]
}

// A use is a place where a statement names a column.
type use struct {
	// function is the one whose first argument the column is, in lower case.
	function string
	// compared is the string that the column is set equal or unequal to.
	compared string
	// isShown says that the column is only an item of the outermost result.
	isShown bool
	// isOperand says that it stands beside + - * or /.
	isOperand bool
	// alias is the name that a result gives to the column as it is.
	alias string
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
		end := i + 1
		for s.at(end).kind == mark && strings.ContainsAny(s.at(end).text, "=!<>") {
			end++
		}
		if end > i+1 && s.at(end).kind == stringLiteral {
			u.compared = s.at(end).text
		}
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

var summingFunctions = []string{"sum", "avg", "total"}

// withCheckedSums returns the statement with [summandFunction] around what it sums.
// SQLite would count text as 0, and text can arrive by ways that tokens do not show.
func (s statement) withCheckedSums() string {
	hasSubquery := slices.ContainsFunc(s.tokens[1:], func(t token) bool { return t.is("select") })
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
		var compared cell
		compared.read(u.compared, false)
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
		case column.Type == Text && column.AllValues && !slices.Contains(column.Values, u.compared):
			if i := slices.IndexFunc(column.Values, func(value string) bool { return strings.EqualFold(value, u.compared) }); i >= 0 {
				return fmt.Errorf("column %s of %s has '%s', not '%s': write it in that case, or use LIKE", name, table.Path, column.Values[i], u.compared)
			}
		case column.Type == Boolean && compared.kind == booleanCell:
			return fmt.Errorf("column %s of %s holds 1 and 0: write %s without quotes", name, table.Path, u.compared)
		case column.Type == Date && compared.kind == dateCell && !strings.HasPrefix(u.compared, compared.date[0][:len("2006-01-02")]):
			return fmt.Errorf("column %s of %s holds dates such as '%s': write '%s' in that form", name, table.Path, column.Values[0], u.compared)
		}
	}
	return nil
}

// mayDropRemainder reports whether the statement divides, with no sign of a real number.
func (s statement) mayDropRemainder() bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return t.is("/") }) && !slices.ContainsFunc(s.tokens, func(t token) bool {
		return t.kind == numberLiteral && strings.Contains(t.text, ".") || t.is("real") || t.is("float")
	})
}
