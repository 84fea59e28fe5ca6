package cite

import (
	"math"
	"slices"
)

// maxOperands bounds the search for a calculation, which tries every pair.
const maxOperands = 60

// An operand is a supported figure, from which others may follow.
type operand struct {
	figure
	// exact is the value before the answer rounded it.
	exact float64
	// asked is set for a figure of the question.
	asked bool
}

// valueViews are the ways to read all the operands of one calculation: as they
// are written or unrounded, and with or without their "million".
var valueViews = []func(operand) float64{
	func(o operand) float64 { return o.written() },
	func(o operand) float64 { return o.written() * o.scale() },
	func(o operand) float64 { return o.exact },
	func(o operand) float64 { return o.exact * o.scale() },
}

func (f figure) written() float64 {
	return f.readings[max(slices.IndexFunc(f.readings, func(r reading) bool { return !r.unlikely }), 0)].value
}

func (f figure) scale() float64 {
	if f.scales == nil {
		return 1
	}
	return f.scales[0]
}

// isResult reports whether the figure writes the result of a calculation, and returns that on its scale.
func (f figure) isResult(result float64, mayRound bool) (exact float64, ok bool) {
	for _, value := range [...]float64{result, result / f.scale()} {
		if f.is(value, mayRound) {
			return math.Abs(value), true
		}
	}
	// Bare operands from a table in thousands or millions give a result in the same.
	if f.scales != nil && f.is(result/1000, mayRound) {
		return math.Abs(result) / 1000, true
	}
	return 0, false
}

// followsFrom reports whether the figure is a sum, a difference, a product, a
// ratio, an average or a change in per cent of the operands. Among many operands
// some calculation gives almost any short figure, so only those that suit its kind count.
func (f figure) followsFrom(operands []operand) (exact float64, ok bool) {
	if f.isYear() || f.readings == nil {
		return 0, false
	}
	operands = operands[:min(len(operands), maxOperands)]
	mayRound := f.isRounded() || !f.isCommon()
	try := func(results ...float64) {
		for _, result := range results {
			if !ok {
				exact, ok = f.isResult(result, mayRound)
			}
		}
	}
	near := f.nearest(operands)
	for _, value := range valueViews {
		for i, a := range operands {
			x := value(a)
			if f.unit.dimension == percent && a.unit.dimension == percent {
				try(100 - x)
			}
			for j, b := range operands {
				if i != j && near(a) && near(b) {
					try(f.resultsOf(a, b, x, value(b))...)
				}
			}
			// The sum or the mean of this operand and the like ones that follow it.
			sum, count := x, 1.0
			for _, b := range operands[i+1:] {
				if b.unit.dimension == a.unit.dimension && !b.isYear() && !a.isYear() && f.adds(a) {
					sum, count = sum+value(b), count+1
					try(sum, sum/count)
				}
			}
			if ok {
				return exact, true
			}
		}
	}
	return 0, false
}

// nearest returns a test for the operands that may be paired. Some pair of many
// would give any short figure, so that may only come from the few around it.
func (f figure) nearest(operands []operand) func(operand) bool {
	const few = 4
	distance := func(o operand) int { return max(o.start-f.start, f.start-o.start) }
	var distances []int
	for _, o := range operands {
		if !o.isYear() && !o.asked {
			distances = append(distances, distance(o))
		}
	}
	slices.Sort(distances)
	return func(o operand) bool {
		return !f.isCommon() || len(distances) <= few || o.isYear() || o.asked || distance(o) <= distances[few-1]
	}
}

// adds reports whether the figure could be a sum of operands like a.
func (f figure) adds(a operand) bool {
	return f.unit.dimension == a.unit.dimension || f.unit.dimension != percent && a.unit.dimension != percent
}

// resultsOf returns what two operands, whose values are x and y, can give that is of the figure's kind.
func (f figure) resultsOf(a, b operand, x, y float64) []float64 {
	aShare, bShare, share := a.unit.dimension == percent, b.unit.dimension == percent, f.unit.dimension == percent
	switch {
	case a.isYear() && b.isYear() && !share:
		return []float64{x - y}
	case a.isYear() || b.isYear():
		return nil
	case share && aShare && bShare:
		points := f.unit.sizes[0]
		return []float64{(x + y) / points, (x - y) / points, (x + y) / 2}
	case share && !aShare && !bShare:
		return []float64{100 * x / y, 100 * (x - y) / y}
	case share || aShare:
		return nil
	case bShare:
		return []float64{x * y / 100, x * (1 + y/100), x * (1 - y/100)}
	case f.scales != nil:
		return []float64{x + y, x - y, (x + y) / 2, x * y}
	default:
		return []float64{x + y, x - y, (x + y) / 2, x * y, x / y}
	}
}
