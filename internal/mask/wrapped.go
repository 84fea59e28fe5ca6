package mask

import "strings"

// endsInSecret reports whether the latest line of prose ends with a secret, which a page's margin may have cut.
func (d *Document) endsInSecret() bool {
	const shortest = 8
	for _, span := range d.spans {
		if span.End == len(d.line) && span.End-span.Start >= shortest {
			return d.style == prose && d.aligned.separator == 0
		}
	}
	return false
}

// findWrappedRest masks the line's first word, if that looks like more of a key and not like a cell or a name.
func (d *Document) findWrappedRest() {
	start := len(d.line) - len(strings.TrimLeft(d.line, " "))
	word, _, _ := strings.Cut(d.line[start:], " ")
	word = strings.TrimRight(word, `.,;)"'`)
	// The last piece may be too short to look random, and then counts only on a line of its own.
	isPiece := only(strings.TrimRight(word, "="), letters+digits+"+/_-.") && !strings.ContainsAny(d.line, "|\t")
	if isPiece && (isRandom(word) || mixesClasses(word) && start+len(word) == len(d.line)) {
		d.add(start, start+len(word))
	}
}
