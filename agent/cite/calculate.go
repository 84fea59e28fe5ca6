package cite

import "slices"

// calculate supports the figures that follow from supported ones, and withdraws
// support from any result that the answer's own arithmetic does not give.
func (a *audit) calculate() {
	equations := findEquations(tokenize(a.prose, a.figures))
	for _, f := range a.figures {
		if !f.claim.supported && (isConstant(a.prose, f.figure) || countsOwnList(a.prose, f.figure)) {
			f.claim.supported = true
		}
	}
	for progress := true; progress; {
		progress = false
		var steps []float64
		for _, e := range equations {
			if slices.ContainsFunc(e.left, func(t token) bool { return t.claim != nil && !t.claim.claim.supported }) {
				continue
			}
			results, worked := e.work()
			if steps = append(steps, worked...); e.result != nil && results != nil && e.whole {
				_, right := e.result.isAmong(results)
				e.result.miscalculated = !right
				e.result.claim.supported = e.result.claim.supported && right
			}
		}
		for _, f := range a.figures {
			if !f.claim.supported && !f.miscalculated && f.readings != nil {
				exact, ok := f.isAmong(steps)
				if !ok {
					exact, ok = a.derive(f)
				}
				if ok {
					f.exact, f.claim.supported, progress = exact, true, true
				}
			}
		}
	}
}

// derive reports whether a figure repeats a supported one, or follows from several.
func (a *audit) derive(f *figureClaim) (exact float64, ok bool) {
	var operands []operand
	for _, other := range a.figures {
		if !other.claim.supported || other.readings == nil {
			continue
		}
		unrounded := other.figure
		unrounded.readings = []reading{{value: other.exact}}
		for _, same := range []figure{other.figure, unrounded} {
			if exact, ok := f.states(same, a.askedScales, nil); ok {
				return exact, true
			}
		}
		isRepeat := slices.ContainsFunc(operands, func(o operand) bool { return o.exact == other.exact && o.scale() == other.scale() })
		if !isRepeat && !isConstant(a.prose, other.figure) {
			operands = append(operands, other.operand)
		}
	}
	for _, t := range a.asked {
		for _, asked := range t.figures().figures {
			if !asked.supportOnly && asked.readings != nil {
				operands = append(operands, operand{asked, asked.written(), true})
			}
		}
	}
	return f.followsFrom(operands)
}
