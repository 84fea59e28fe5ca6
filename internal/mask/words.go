package mask

// Every byte of every document passes through findInWords. It stops only after a
// word that is long or ends as a secret's name does, and at ":" and "=". It
// decides with one rarely taken branch, as a branch at every word is mispredicted.

const (
	codeBits   = 5
	endingMask = 1<<(3*codeBits) - 1
)

// letterCodes numbers the letters of either case from 1. Other bytes of a word
// share the next number, and the rest have 0.
var letterCodes = func() (codes [256]uint8) {
	for c, isWord := range wordBytes {
		if isWord {
			codes[c] = uint8(len(lowerCase) + 1)
		}
	}
	for i := range len(lowerCase) {
		codes[lowerCase[i]], codes[upperCase[i]] = uint8(i+1), uint8(i+1)
	}
	return codes
}()

// secretEndings has a 1 for the last three letters of each name that
// [kindOfParts] knows.
var secretEndings [endingMask + 1]uint8

var separators = [256]uint8{':': 1, '=': 1}

func init() {
	for _, ending := range [...]string{"ord", "ort", "swd", "pwd", "ass", "ase", "ret", "ken", "key", "ata", "psk", "uth", "ial", "als", "sig", "ure", "rer", "sic", "kie", "ied", "ash"} {
		secretEndings[endingOf(ending)] = 1
	}
}

func endingOf(word string) (ending int) {
	for i := max(0, len(word)-3); i < len(word); i++ {
		ending = ending<<codeBits | int(letterCodes[word[i]])
	}
	return ending
}

func (d *Document) findInWords() {
	line := d.line
	for from := 0; from < len(line); {
		at, length := nextStop(line, from)
		found := len(d.spans)
		d.findAtStop(at-length, at)
		// What has just been masked needs no second look.
		if from = at + 1; len(d.spans) > found {
			from = max(from, d.spans[len(d.spans)-1].End)
		}
	}
}

// nextStop also returns the length of the word that ends at the stop.
func nextStop(line string, from int) (at, length int) {
	ending := 0
	for at = from; at < len(line); at++ {
		c := line[at]
		code := int(letterCodes[c])
		inWord := -code >> 8 // all ones, or 0
		if (int(secretEndings[ending&endingMask]|separators[c])|length&-shortestToken)&^inWord != 0 {
			break
		}
		ending, length = ending<<codeBits|code, (length+1)&inWord
	}
	return at, length
}

// findAtStop takes the word before a stop, which may be empty.
func (d *Document) findAtStop(start, end int) {
	line := d.line
	if end-start >= shortestToken {
		d.findToken(start, end)
	}
	kind := kindOfName(line[start:end])
	if kind == notSecret && end < len(line) && separators[line[end]] != 0 {
		for stop := end; start == end && end > max(0, stop-2) && nameEnds[line[end-1]]; {
			start, end = start-1, end-1
		}
		for start > 0 && wordBytes[line[start-1]] {
			start--
		}
		if end-start >= len("key") && kindOfName(line[start:end]) == notSecret { // or it had its own stop
			kind = d.kindOfSetting(start, end)
		}
	}
	if kind != notSecret {
		d.findValueNearby(kind, start, end)
	}
}

// findValueNearby bounds how far a value is looked for, so that a huge line
// full of names is not read again for each of them.
func (d *Document) findValueNearby(kind nameKind, start, end int) {
	const longestSetting, usualSetting, manyNames = 8000, 100, 100
	line, found := d.line, len(d.spans)
	findsWithin := func(reach int) bool {
		d.line = line[:min(len(line), end+reach)]
		d.findValue(kind, start, end)
		d.line = line
		return len(d.spans) > found
	}
	if d.harmlessNames < manyNames {
		if !findsWithin(longestSetting) {
			d.harmlessNames++
		}
	} else if findsWithin(usualSetting) {
		findsWithin(longestSetting) // the secret may go on
	}
}
