package table

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// readDate reads a day, perhaps with a time, in the usual spellings.
func (c *cell) readDate() bool {
	text := c.text
	if len(text) < len("1/2/24") {
		return false
	}
	if isISO := len(text) == len(time.DateOnly) && text[4] == '-' && text[7] == '-'; isISO && exists(toInt(text[:4]), toInt(text[5:7]), toInt(text[8:])) {
		c.date, c.valid = [2]string{text, text}, [2]bool{true, true}
		return true
	}
	if _, rest := cutDigits(text); rest == "" || isDecimalTail(rest) { // spares most numbers the work below
		return false
	}
	parts, separator, rest := splitDate(text)
	if parts[2] == "" {
		return false
	}
	clock, ok := readClock(rest)
	if !ok {
		return false
	}
	set := func(order convention, year, month, day string) {
		y, m, d := yearOf(year), monthOf(month), toInt(day)
		if c.valid[order] = len(day) <= 2 && exists(y, m, d); c.valid[order] {
			c.date[order] = fmt.Sprintf("%04d-%02d-%02d%s", y, m, d, clock)
		}
	}
	only := func(year, month, day string) {
		set(0, year, month, day)
		c.date[1], c.valid[1] = c.date[0], c.valid[0]
	}
	switch {
	case !isDigit(parts[0][0]):
		only(parts[2], parts[0], parts[1])
	case len(parts[0]) == 4 && (separator != ' ' || !isDigit(parts[1][0])):
		only(parts[0], parts[1], parts[2])
	case !isDigit(parts[1][0]):
		only(parts[2], parts[1], parts[0])
	case separator == ' ':
	case separator == '.' && len(parts[2]) == 2 && len(parts[0])+len(parts[1]) < 4: // 1.2.10 is a version
	case separator == '.':
		only(parts[2], parts[1], parts[0])
	default:
		set(monthFirst, parts[2], parts[0], parts[1])
		set(dayFirst, parts[2], parts[1], parts[0])
		for own := range c.date {
			if !c.valid[own] {
				c.date[own] = c.date[1-own]
			}
		}
	}
	return c.valid[0] || c.valid[1]
}

func isDecimalTail(text string) bool {
	_, rest := cutDigits(text[1:])
	return rest == ""
}

// splitDate returns the first three numbers or words, the first mark between them, and the rest.
func splitDate(text string) (parts [3]string, separator byte, rest string) {
	const weekdays = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
	if weekday, after, ok := strings.Cut(text, ", "); ok && !hasDigit(weekday) && len(weekday) >= 3 && strings.Contains(weekdays, weekday) {
		text = after
	}
	for i := range parts {
		if parts[i], rest = cutDigits(text); parts[i] == "" {
			end := strings.IndexAny(text, "-/., 0123456789")
			if end < 3 {
				return [3]string{}, 0, ""
			}
			parts[i], rest = text[:end], text[end:]
		} else if i < 2 && len(rest) > 2 && slices.Contains([]string{"st", "nd", "rd", "th"}, rest[:2]) {
			rest = rest[2:]
		}
		if text = strings.TrimLeft(rest, "-/., "); i < 2 && (text == rest || text == "" || rest[0] == ',' && isDigit(rest[1]) && i == 0) {
			return [3]string{}, 0, ""
		}
		if i == 0 {
			separator = rest[0]
		}
	}
	return parts, separator, rest
}

// readClock spells what follows a day as " 15:04:05", with any fraction and zone.
func readClock(text string) (clock string, ok bool) {
	if text == "" {
		return "", true
	}
	text = strings.ToUpper(strings.TrimLeft(text, "T, "))
	if _, err := time.Parse(time.TimeOnly, text); err == nil && text[2] == ':' {
		return " " + text, true
	}
	for _, layout := range []string{"15:04:05Z07:00", "15:04:05Z0700", "15:04:05 Z0700", "15:04:05Z07", "15:04Z07:00", "15:04:05 UTC", "15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "3:04PM"} {
		moment, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		if _, offset := moment.Zone(); offset != 0 {
			return moment.Format(" 15:04:05.999999999-07:00"), true
		}
		return moment.Format(" 15:04:05.999999999"), true
	}
	return "", false
}

func exists(year, month, day int) bool {
	return year >= 1000 && month >= 1 && month <= 12 && day >= 1 &&
		(day <= 28 || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day)
}

// yearOf puts two digits between 1969 and 2068, as POSIX does.
func yearOf(text string) int {
	switch year := toInt(text); {
	case len(text) == 4:
		return year
	case len(text) != 2 || year < 0:
		return 0
	case year < 69:
		return 2000 + year
	default:
		return 1900 + year
	}
}

// monthNames are in English, German, French and Spanish.
var monthNames = [12]string{
	" january januar janvier enero", " february februar février febrero", " march märz mrz mars marzo", " april avril abril",
	" may mai mayo", " june juni juin junio", " july juli juillet julio", " august août agosto",
	" september septembre septiembre", " october oktober octobre octubre", " november novembre noviembre", " december dezember décembre diciembre",
}

func monthOf(text string) int {
	if isDigit(text[0]) {
		if len(text) > 2 {
			return 0
		}
		return toInt(text)
	}
	start := " " + strings.ToLower(text)
	for i, names := range monthNames {
		if strings.Contains(names, start) {
			return i + 1
		}
	}
	return 0
}

// toInt returns -1 for anything but digits.
func toInt(text string) (n int) {
	if text == "" || len(text) > exactDigits {
		return -1
	}
	for i := range len(text) {
		if !isDigit(text[i]) {
			return -1
		}
		n = n*10 + int(text[i]-'0')
	}
	return n
}
