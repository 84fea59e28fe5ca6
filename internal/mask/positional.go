package mask

import (
	"slices"
	"strings"
)

// Some commands take a password with no flag before it.

// findInHtpasswd knows "htpasswd -b FILE USER PASSWORD", which has no file after -n.
func (d *Document) findInHtpasswd() {
	words, flags := d.argumentsOf("htpasswd -"), ""
	// -C and -r take a number.
	for len(words) > 0 && (strings.HasPrefix(d.wordAt(words[0]), "-") || hasSuffix(flags, "C", "r")) {
		flags, words = flags+d.wordAt(words[0]), words[1:]
	}
	place := 2
	if strings.Contains(flags, "n") {
		place = 1
	}
	if !strings.Contains(flags, "b") || place >= len(words) {
		return
	}
	// A plain word with more after it is part of a sentence about the command.
	if place == len(words)-1 || !only(d.wordAt(words[place]), lowerCase) {
		d.addPassword(words[place])
	}
}

func (d *Document) findInWindowsShare() {
	if words := append(d.argumentsOf("net use "), d.argumentsOf("NET USE ")...); len(words) > 1 {
		share := slices.IndexFunc(words, func(w Span) bool { return strings.HasPrefix(d.wordAt(w), `\\`) })
		hasUser := slices.ContainsFunc(words, func(w Span) bool { return hasPrefix(strings.ToLower(d.wordAt(w)), "/user:", "/u:") })
		rest := slices.DeleteFunc(words[share+1:], func(w Span) bool { return strings.HasPrefix(d.wordAt(w), "/") })
		if share >= 0 && hasUser && len(rest) == 1 {
			d.addPassword(rest[0]) // net use X: \\HOST\SHARE PASSWORD /user:NAME
		}
	}
}

func (d *Document) findInOracleLogin() {
	for _, word := range d.argumentsOf("sqlplus ") {
		if login, _, _ := strings.Cut(d.wordAt(word), "@"); strings.Count(login, "/") == 1 && wordBytes[login[0]] {
			d.findInLogin(word.Start, word.Start+len(login), "/") // sqlplus USER/PASSWORD@DATABASE
		}
		if !strings.HasPrefix(d.wordAt(word), "-") {
			break
		}
	}
}

// argumentsOf returns the places of the words that follow the last space in the start of a command, without their quotes.
func (d *Document) argumentsOf(command string) (words []Span) {
	at := strings.Index(d.line, command)
	if at < 0 {
		return nil
	}
	line := d.line[:min(len(d.line), at+longestCommand)]
	at = skip(line, at+strings.LastIndexByte(command, ' '), " \t")
	for at < len(line) && !hasPrefix(line[at:], "|", ";", "&", ">", "2>", "#", "`") {
		word := Span{at, until(line, at, " \t`")}
		at = word.End
		if quote := line[word.Start : word.Start+1]; only(quote, `"'`) {
			word = Span{word.Start + 1, until(line, word.Start+1, quote)}
			at = min(word.End+1, len(line))
		}
		words, at = append(words, word), skip(line, at, " \t")
	}
	return words
}

func (d *Document) wordAt(place Span) string { return d.line[place.Start:place.End] }

func (d *Document) addPassword(place Span) {
	if value := d.wordAt(place); !isPlaceholder(value) && !namesASecret(value) && !strings.HasSuffix(value, ".") {
		d.add(place.Start, place.End)
	}
}

// findPINs masks the digits in "PIN: 4417" and "your PIN is 4417". A pin of a chip has fewer, or no capitals.
func (d *Document) findPINs() {
	const fewestDigits, mostDigits = 4, 8
	line := d.line
	for at := range occurrences(line, "PIN") {
		joint := skip(line, at+len("PIN"), spaces+emphasis)
		if at > 0 && wordBytes[line[at-1]] || !hasPrefix(line[joint:], ":", "is ") {
			continue
		}
		start := skip(line, skip(line, joint, ":is"), spaces+emphasis+"`")
		end := skip(line, start, digits)
		if fewestDigits <= end-start && end-start <= mostDigits && wordBytes.skip(line, end) == end {
			d.add(start, end)
		}
	}
}
