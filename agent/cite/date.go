package cite

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A day is a date, of which the year or the day of the month may be left out as 0.
type day struct{ year, month, day int }

// A date is a day as a text writes it. 03/04/2024 may be either of two.
type date struct {
	start, end int
	days       []day
}

func findDates(text string) (dates []date) {
	for i, previousEnd := 0, 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		d := date{start: i, end: i + size}
		switch {
		case '0' <= r && r <= '9':
			d = numericDate(text, i)
		case isLetter(r):
			var word string
			if word, d.end = wordAt(text, i); vocabulary().months[word] > 0 && (unicode.IsUpper(r) || !isOneOf(word, "may mar march")) {
				d = namedDate(text, previousEnd, d, vocabulary().months[word])
			}
		}
		if d.days = slices.DeleteFunc(d.days, func(d day) bool { return d.month < 1 || d.month > 12 || d.day > 31 }); len(d.days) > 0 {
			dates, previousEnd = append(dates, d), d.end
		}
		i = d.end
	}
	return dates
}

// integerAt reads the ASCII digits at i.
func integerAt(text string, i int) (n, end int) {
	end = skip(text, i, "0123456789")
	return number(text[i:end]), end
}

// numericDate reads 2024-03-05, 5.3.2024, 3/5/24 or 2024年3月5日.
func numericDate(text string, start int) date {
	var parts, widths []int
	marks, end := "", start
	for i := start; len(parts) < 3; {
		n, after := integerAt(text, i)
		if after == i {
			break
		}
		parts, widths, end = append(parts, n), append(widths, after-i), after
		after = skip(text, after, `\`) // Markdown may escape the marks
		markAt := skip(text, after, " ")
		mark, size := utf8.DecodeRuneInString(text[markAt:])
		if i = markAt + size; strings.ContainsRune("年月日", mark) {
			end, i = i, skip(text, i, " ")
		} else if markAt != after || !strings.ContainsRune("-‑/.", mark) || len(parts) == 3 {
			break
		}
		marks += string(mark)
	}
	d := date{start: start, end: end}
	switch same := len(parts) == 3 && isOneOf(marks, "-- ‑‑ // .."); {
	case marks == "年月日" || same && widths[0] == 4:
		d.days = []day{{parts[0], parts[1], parts[2]}}
	case marks == "年月":
		d.days = []day{{parts[0], parts[1], 0}}
	case marks == "月日":
		d.days = []day{{0, parts[0], parts[1]}}
	case same && (widths[2] == 4 || widths[2] == 2 && marks[0] == '/'):
		year := parts[2]
		if widths[2] == 2 {
			year += 2000
		}
		d.days = []day{{year, parts[0], parts[1]}, {year, parts[1], parts[0]}}
	}
	return d
}

// namedDate widens a month's name to the day and the year around it, back to earliest at most.
func namedDate(text string, earliest int, name date, month int) date {
	found, d := day{month: month}, name
	before := strings.TrimRight(text[earliest:name.start], spaces+"-")
	for _, link := range []string{" of", " de", ".", "st", "nd", "rd", "th", "er"} {
		before = strings.TrimSuffix(before, link)
	}
	if rest := strings.TrimRight(before, "0123456789"); rest != before && len(before)-len(rest) <= 2 && !strings.HasSuffix(rest, ".") && !strings.HasSuffix(rest, ",") {
		found.day, d.start = number(before[len(rest):]), earliest+len(rest)
	}

	next := func() (n, width, end int) {
		i := skip(text, d.end, spaces+".,-")
		if word, after := wordAt(text, i); word == "de" || word == "of" {
			i = skip(text, after, spaces)
		}
		n, end = integerAt(text, i)
		if _, whole := readDigits(text, i); whole > end && text[end] != ' ' || runeAt(text, end) == '%' { // a figure in the next cell
			return 0, 0, 0
		}
		return n, end - i, end
	}
	if n, width, end := next(); 0 < width && width <= 2 && found.day == 0 {
		if found.day, d.end = n, end; isOneOf(text[end:min(end+2, len(text))], "st nd rd th") {
			d.end += 2
		}
	}
	if n, width, end := next(); width == 4 {
		found.year, d.end = n, end
	}
	if found.day == 0 && found.year == 0 || found.day > 31 {
		return name
	}
	d.days = []day{found}
	return d
}

// isIn reports where a shown text gives the date. A table's heading may give
// the day, and leave the year to its columns.
func (claim date) isIn(t *shownText) (at int, ok bool) {
	for _, shown := range t.dates() {
		for _, s := range shown.days {
			if slices.ContainsFunc(claim.days, func(c day) bool {
				hasYear := c.year == 0 || c.year == s.year || (s.year == 0 || t.isFollowedByYears(shown)) && t.hasNumber(c.year)
				return c.month == s.month && (c.day == 0 || c.day == s.day) && hasYear
			}) {
				return shown.start, true
			}
		}
	}
	return 0, false
}
