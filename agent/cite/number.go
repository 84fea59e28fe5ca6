package cite

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A reading is one value that a number may have: "1.234" has two.
type reading struct {
	value float64
	// step is one in the last digit that is written.
	step float64
	// comma says that this reading takes the comma for the decimal mark.
	comma bool
	// unlikely says that the text around it writes its numbers the other way.
	unlikely bool
}

const latexSpace = `\,`

// readDigits reads the digits and marks of the number that starts at i. It
// returns them in ASCII, with a space for any kind of group mark but . and ,.
func readDigits(text string, i int) (digits string, end int) {
	var out []byte
	for end = i; end < len(text); {
		r, size := utf8.DecodeRuneInString(text[end:])
		mark := byte(' ')
		switch {
		case unicode.IsDigit(r):
			out, end = append(out, '0'+digitValue(r)), end+size
			continue
		case r == '.' || r == ',':
			mark = byte(r)
		case strings.HasPrefix(text[end:], `\.`): // as generated Markdown has it
			mark, size = '.', len(`\.`)
		case strings.HasPrefix(text[end:], "{,}"): // as LaTeX has it
			mark, size = ',', len("{,}")
		case strings.ContainsRune(spaces+"'’", r), strings.HasPrefix(text[end:], latexSpace):
			if r == '\\' {
				size = len(latexSpace)
			}
			group := strings.LastIndexByte(string(out), ' ') + 1
			if len(out)-group > 3 || strings.ContainsAny(string(out), ".,") || digitsAt(text, end+size) != 3 {
				return string(out), end
			}
		default:
			return string(out), end
		}
		if digitsAt(text, end+size) == 0 {
			break
		}
		out, end = append(out, mark), end+size
	}
	return string(out), end
}

// digitValue works for any script, since Unicode keeps each one's digits in a row from zero.
func digitValue(r rune) byte {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return byte((r - zero) % 10)
}

func digitsAt(text string, i int) (count int) {
	for _, r := range text[i:] {
		if !unicode.IsDigit(r) {
			break
		}
		count++
	}
	return count
}

// readingsOf returns the values that digits can have. A version such as 3.2.2 has none.
func readingsOf(digits string) (readings []reading) {
	for _, decimalMark := range []string{".", ","} {
		whole, fraction, hasFraction := strings.Cut(digits, decimalMark)
		groups := strings.FieldsFunc(whole, func(r rune) bool { return r < '0' })
		if strings.ContainsAny(fraction, "., ") || !areThousands(groups) || isRoundThousands(whole, fraction) || len(readings) > 0 && !strings.ContainsAny(digits, ".,") {
			continue
		}
		plain := strings.Join(groups, "")
		if hasFraction {
			plain += "." + fraction
		}
		if value, err := strconv.ParseFloat(plain, 64); err == nil {
			readings = append(readings, reading{value: value, step: math.Pow10(-len(fraction)), comma: decimalMark == ","})
		}
	}
	return readings
}

// isRoundThousands reports whether "16.000" is before us, which nobody writes for 16.
func isRoundThousands(whole, fraction string) bool {
	return fraction == "000" && len(whole) <= 3 && whole[0] != '0'
}

// areThousands reports whether digits are grouped as people group them, India's 1,00,000 included.
func areThousands(groups []string) bool {
	for i, group := range groups {
		last := len(groups) - 1
		if last > 0 && (i == 0 && (len(group) > 3 || group[0] == '0') || i == last && len(group) != 3 || 0 < i && (len(group) < 2 || len(group) > 3)) {
			return false
		}
	}
	return true
}

// readChinese reads a number such as 二十五 or 一九八四 that starts at i.
func readChinese(text string, i int) (value float64, end int) {
	const digits, powers = "〇一二三四五六七八九", "十百千"
	const size = len("一")
	pending := 0.0
	for end = i; end < len(text); end += size {
		r := runeAt(text, end)
		switch digit, power := strings.IndexRune(digits, r), strings.IndexRune(powers, r); {
		case r == '两':
			pending = 2
		case r == '零':
			pending *= 10
		case digit >= 0:
			pending = pending*10 + float64(digit/size)
		case power >= 0:
			value, pending = value+max(pending, 1)*math.Pow10(power/size+1), 0
		default:
			return value + pending, end
		}
	}
	return value + pending, end
}
