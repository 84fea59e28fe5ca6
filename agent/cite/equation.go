package cite

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// An equation is arithmetic that an answer writes out, and the figure that it is said to give.
type equation struct {
	left []token
	// result is nil if words or more arithmetic follow.
	result *claim
	// whole is false if words interrupt the left side. We may then have misread
	// it, so it can support a result but not refute one.
	whole bool
}

// findEquations returns them in the order of their last operands, and marks their operands and constants.
func findEquations(tokens []token) (equations []equation) {
	isOperator := func(i int) bool { return 0 <= i && i < len(tokens) && strings.ContainsRune("+-*/^", tokens[i].symbol) }
	start := 0
	for i := range len(tokens) + 1 {
		hasSign := i < len(tokens) && tokens[i].symbol == '='
		if i < len(tokens) && tokens[i].symbol != '?' && !hasSign {
			continue
		}
		e := equation{left: withoutStrayBrackets(tokens[start:i]), whole: !isOperator(start) || tokens[start].symbol == '-' && (start == 0 || tokens[start-1].symbol == '=')}
		followsSign := start > 0 && tokens[start-1].symbol == '='
		start = i + 1
		if !hasSign {
			// Without a sign, 5-7 is a range and 24/7 a phrase.
			e.left = afterStatedResult(e.left)
			if isExpression(e.left) && (followsSign || isPlainlyArithmetic(e.left)) {
				equations = append(equations, e)
			}
			continue
		}
		e.whole = e.whole && !isRange(e.left)
		next := i + 1
		if isOperator(next) { // a minus sign
			next++
		}
		if next < len(tokens) && !isOperator(next+1) {
			e.result = tokens[next].claim
		}
		if isExpression(e.left) {
			equations = append(equations, e)
		}
		labelled := withoutLabels(tokens[max(i-longestExpression, 0):i])
		if labelled != nil && !slices.Equal(labelled, e.left) {
			equations = append(equations, equation{left: labelled, result: e.result})
		}
	}
	for _, e := range equations {
		e.markOperands()
	}
	slices.SortStableFunc(equations, func(x, y equation) int { return x.last().Start - y.last().Start })
	return equations
}

// isRange knows the end of a label such as "those aged 30-49 =".
func isRange(tokens []token) bool {
	if len(tokens) != 3 || tokens[1].symbol != '-' || tokens[0].claim == nil || tokens[2].claim == nil {
		return false
	}
	from, to := tokens[0].claim, tokens[2].claim
	return to.Start-from.End == len("-") && from.written() < to.written()
}

// withoutStrayBrackets drops the brackets that hold more than the expression, as in "(so 3 + 4 = 7)".
func withoutStrayBrackets(tokens []token) []token {
	depth := depthOf(tokens)
	for ; depth > 0 && tokens[0].symbol == '('; depth-- {
		tokens = tokens[1:]
	}
	for ; depth < 0 && tokens[len(tokens)-1].symbol == ')'; depth++ {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// afterStatedResult returns the arithmetic of "19% (6 / 34)".
func afterStatedResult(tokens []token) []token {
	if len(tokens) > 2 && tokens[0].claim != nil && tokens[1].symbol == '(' {
		return tokens[1:]
	}
	return tokens
}

func isPlainlyArithmetic(tokens []token) bool {
	has := func(symbols string) bool {
		return slices.ContainsFunc(tokens, func(t token) bool { return strings.ContainsRune(symbols, t.symbol) })
	}
	first := equation{left: tokens}.operands()[0]
	return has("+*^√") || has("(") && has("/") || first.isPercent() && first.written() == 100
}

func (e equation) operands() (operands []*claim) {
	for _, t := range e.left {
		if t.claim != nil {
			operands = append(operands, t.claim)
		}
	}
	return operands
}

func (e equation) last() *claim {
	operands := e.operands()
	return operands[len(operands)-1]
}

// markOperands takes for a constant a well-known factor or divisor, and the 1 or 100% that makes a whole.
func (e equation) markOperands() {
	factors := [...]float64{0.5, 1, 2, 3, 4, 7, 12, 24, 52, 60, 100, 360, 365, 1000, 1024, 3600, 1e6}
	count := float64(len(e.operands()) - 1) // by which a mean divides
	scales := func(i, step int) bool {
		for i += step; 0 <= i && i < len(e.left); i += step {
			if symbol := e.left[i].symbol; symbol != '(' && symbol != ')' {
				return strings.ContainsRune("*/^", symbol)
			}
		}
		return false
	}
	for i, t := range e.left {
		c := t.claim
		if c == nil {
			continue
		}
		value := c.written()
		isWhole := value == 100 || value == 1 && !c.isPercent()
		isFactor := !c.isPercent() && (slices.Contains(factors[:], value) || value == count) && (scales(i, -1) || scales(i, 1))
		c.inEquation, c.isConstant = true, c.scales == nil && c.currency == "" && (isWhole || isFactor)
	}
}

// work supports or refutes the stated result. It reports false if the operands are not supported yet.
func (e equation) work() bool {
	operands := e.operands()
	if !slices.ContainsFunc(operands, (*claim).isSupported) || slices.ContainsFunc(operands, func(c *claim) bool { return !c.isSupported() && !c.isConstant }) {
		return false
	}
	for _, c := range operands {
		if !c.isSupported() {
			c.accept(Derived)
		}
	}
	results, steps := e.results()
	e.last().steps = append(e.last().steps, steps...)
	if e.result != nil && e.result.quotedIn == nil && !e.result.acceptAmong(results) && e.whole && len(results) > 0 {
		e.result.Verdict, e.result.miscalculated = Unsupported, true
		e.result.Reason = "your arithmetic gives " + strconv.FormatFloat(results[0].value, 'g', 8, 64)
	}
	return true
}

// results returns those of the left side and of its steps, under each way of reading its figures.
func (e equation) results() (results, steps []result) {
	for _, v := range viewsOf(e.operands()...) {
		for _, percentIs := range [...]float64{0.01, 1} {
			for _, bracketsAre := range [...]float64{1, -1} { // as accountants write a loss
				c := calculator{tokens: e.left, value: func(operand *claim) float64 {
					value := v.valueOf(operand)
					if operand.isPercent() {
						value *= percentIs
					}
					if operand.bracketed {
						value *= bracketsAre
					}
					return value
				}}
				r := result{c.evaluate(), v.scale}
				if math.IsNaN(r.value) || slices.Contains(results, r) {
					continue
				}
				results = append(results, r)
				for _, step := range c.steps {
					steps = append(steps, result{step, v.scale})
				}
			}
		}
	}
	return results, steps
}

// withoutLabels returns the longest expression that ends the tokens once their
// words and years are dropped, as in "(cash 3 + receivables 4) / 2022 debt 9".
func withoutLabels(tokens []token) (kept []token) {
	for _, t := range tokens {
		switch last := len(kept) - 1; {
		case t.symbol == '=':
			kept = kept[:0]
		case t.symbol == ')' && last >= 0 && kept[last].symbol == '(':
			kept = kept[:last]
		case t.symbol != '?' && (t.claim == nil || !t.claim.isYear()):
			kept = append(kept, t)
		}
	}
	for ; len(kept) >= 3; kept = kept[1:] {
		if isExpression(kept) {
			return kept
		}
	}
	return nil
}

func isExpression(tokens []token) bool {
	c := calculator{tokens: tokens, value: (*claim).written}
	return !math.IsNaN(c.evaluate())
}

func depthOf(tokens []token) (depth int) {
	for _, t := range tokens {
		switch t.symbol {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return depth
}
