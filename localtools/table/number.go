package table

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// exactDigits is how many digits a float64 always holds. A longer whole number
// is taken for an id.
const exactDigits = 15

func (c *cell) readNumber(storesNumbers bool) cellKind {
	body, isNegative := c.text, false
	if !isDigit(body[0]) || !isDigit(body[len(body)-1]) {
		if body, c.unit, isNegative = trimNumber(body); body == "" {
			return wordsCell
		}
	}
	digits, rest := cutDigits(body)
	const shortestPhoneNumber = 9
	if rest == "" && (len(digits) > exactDigits || len(digits) > 1 && c.text[0] == '0' || len(digits) >= shortestPhoneNumber && c.text[0] == '+') {
		return codeCell
	}
	if rest == "" {
		whole := toInt(digits)
		c.number, c.valid, c.isWhole = [2]float64{float64(whole), float64(whole)}, [2]bool{true, true}, [2]bool{true, true}
	} else if !c.readMarked(body, storesNumbers) {
		return wordsCell
	}
	if isNegative {
		c.number = [2]float64{0 - c.number[0], 0 - c.number[1]}
	}
	return numberCell
}

// readMarked reads a number that has decimal or thousands marks.
func (c *cell) readMarked(body string, storesNumbers bool) bool {
	c.number[decimalPoint], c.isWhole[decimalPoint], c.valid[decimalPoint] = parseDecimal(body, '.')
	hasComma := strings.IndexByte(body, ',') >= 0
	isStored := storesNumbers && !hasComma && c.unit == ""
	// No country that writes $ or £ before an amount counts it to three places after a comma.
	isEnglish := hasComma && (c.unit == "$" || c.unit == "£") && !isDigit(c.text[0])
	if !c.valid[decimalPoint] || !isStored && !isEnglish {
		c.number[decimalComma], c.isWhole[decimalComma], c.valid[decimalComma] = parseDecimal(body, ',')
	}
	for own, other := range [2]convention{decimalComma, decimalPoint} {
		if !c.valid[own] {
			c.number[own], c.isWhole[own] = c.number[other], c.isWhole[other]
		}
	}
	if isStored && c.valid[decimalPoint] { // it says nothing of how people typed the other cells
		c.valid[decimalComma] = true
	}
	return c.valid[0] || c.valid[1]
}

// trimNumber takes the signs, the brackets and the unit from around a number.
func trimNumber(text string) (body, unit string, isNegative bool) {
	first, last := strings.IndexAny(text, "0123456789"), strings.LastIndexAny(text, "0123456789")
	if first > 0 && (text[first-1] == '.' || text[first-1] == ',') && (first == 1 || !isLetter(text[first-2])) {
		first--
	}
	signs, brackets := 0, ""
	unmarked := func(affix string) string {
		return strings.Map(func(r rune) rune {
			switch {
			case r == '-' || r == '−' || r == '–':
				signs, isNegative = signs+1, true
			case r == '+':
				signs++
			case r == '(' || r == ')':
				brackets += string(r)
			case !unicode.IsSpace(r):
				return r
			}
			return -1
		}, affix)
	}
	before, after := text[:first], text[last+1:]
	if strings.Contains(after, "+") || len(before) > 1 && isLetter(before[len(before)-2]) && before[len(before)-1] == '-' {
		return "", "", false // "65+" and "CAD-12" are labels
	}
	before, after = unmarked(before), unmarked(strings.TrimPrefix(after, ",-"))
	if brackets == "()" && strings.Contains(text[:first], "(") {
		signs, isNegative, brackets = signs+1, true, ""
	}
	if after == "." {
		after = ""
	}
	if unit = before + after; signs > 1 || brackets != "" || before != "" && after != "" || !isUnit(unit) {
		return "", "", false
	}
	return text[first : last+1], unit, isNegative
}

func isUnit(text string) bool {
	switch text {
	case "", "%", "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "CAD", "AUD", "NZD", "INR", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "BRL", "MXN", "ZAR",
		"kr", "kr.", "zł", "Kč", "Ft", "Fr.", "Rs", "Rs.", "円", "元":
		return true
	}
	// A currency sign, perhaps after a country, as in US$.
	sign, size := utf8.DecodeLastRuneInString(text)
	return unicode.Is(unicode.Sc, sign) && len(text)-size <= 2 && strings.ToUpper(text) == text
}

// parseDecimal reads an unsigned number with the given decimal mark. Whatever
// else parts its digits must part thousands.
func parseDecimal(text string, mark byte) (value float64, isWhole, ok bool) {
	digits, rest := cutDigits(text)
	plain := append(make([]byte, 0, 64), digits...)
	separator, group := rune(0), digits
	for rest != "" && rest[0] != mark && rest[0]|0x20 != 'e' {
		next, size := utf8.DecodeRuneInString(rest)
		isFirst := separator == 0
		if !strings.ContainsRune(",.'’ \u00a0\u202f\u2009", next) || isFirst && (group == "" || len(group) > 3 || group[0] == '0') || !isFirst && next != separator {
			return 0, false, false
		}
		separator = next
		group, rest = cutDigits(rest[size:])
		if isLakh := len(group) == 2 && next == ',' && len(digits) < 3 && strings.HasPrefix(rest, ","); len(group) != 3 && !isLakh {
			return 0, false, false
		}
		plain = append(plain, group...)
	}
	isWhole = rest == "" && len(plain) <= exactDigits
	hasFraction := rest != "" && rest[0] == mark
	if hasFraction {
		digits, rest = cutDigits(rest[1:])
		plain = append(append(plain, '.'), digits...)
	}
	// 12E3 is more often a code than 12,000.
	if rest != "" && (rest[0]|0x20 != 'e' || !hasFraction && !strings.ContainsAny(rest, "+-") || strings.Contains(rest, "_")) {
		return 0, false, false
	}
	value, err := strconv.ParseFloat(string(append(plain, rest...)), 64)
	return value, isWhole, err == nil && !math.IsInf(value, 0)
}
