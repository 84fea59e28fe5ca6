package cite

import (
	"strings"
	"sync"
)

// A unit is what a figure measures. Figures of one dimension convert into each other.
type unit struct {
	dimension string
	// sizes gives the unit in its dimension's smallest. A kilobyte and a month have more than one.
	sizes []float64
}

const percent = "percent"

// A lexicon holds the words that figures and dates are written with, in lower
// case: English, and the commonest of German, Spanish, French and Chinese.
type lexicon struct {
	// cardinals are the English numbers, which are checked in an answer.
	cardinals map[string]float64
	// numerals are all other words for a number. They can only support a figure.
	numerals map[string]float64
	scales   map[string]float64
	units    map[string]unit
	months   map[string]int
}

var vocabulary = sync.OnceValue(func() (v lexicon) {
	v = lexicon{map[string]float64{}, map[string]float64{}, map[string]float64{}, map[string]unit{}, map[string]int{}}
	count := func(into map[string]float64, first, step float64, words string) {
		for i, word := range strings.Fields(words) {
			into[word] = first + step*float64(i)
		}
	}
	count(v.numerals, 1, 1, "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth")
	count(v.numerals, 1, 1, "eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig")
	count(v.numerals, 1, 1, "uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte")
	count(v.numerals, 2, 1, "deux trois quatre cinq six sept huit neuf dix onze douze")
	count(v.numerals, 30, 10, "dreißig vierzig fünfzig sechzig siebzig achtzig neunzig hundert")
	count(v.numerals, 30, 10, "treinta cuarenta cincuenta sesenta setenta ochenta noventa cien")
	count(v.numerals, 0, 1, "zero one twice")
	count(v.numerals, 0, 0, "no none nil")
	count(v.numerals, 1, 1, "single both")
	count(v.numerals, 0.5, 0, "half hälfte mitad")
	count(v.numerals, 12, 0, "dozen")
	count(v.cardinals, 2, 1, "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	count(v.cardinals, 20, 10, "twenty thirty forty fifty sixty seventy eighty ninety")

	count(v.scales, 1e2, 0, "hundred")
	count(v.scales, 1e3, 0, "thousand thousands tausend tsd mil mille 千")
	count(v.scales, 1e4, 0, "万 萬")
	count(v.scales, 1e5, 0, "lakh lakhs")
	count(v.scales, 1e6, 0, "million millions mn mln millionen mio millón millones 百万")
	count(v.scales, 1e7, 0, "crore crores 千万")
	count(v.scales, 1e8, 0, "亿 億")
	count(v.scales, 1e9, 0, "billion billions bn milliarde milliarden mrd milliard milliards")
	count(v.scales, 1e12, 0, "trillion trillions billionen 万亿")

	measure := func(dimension, words string, sizes ...float64) {
		for word := range strings.FieldsSeq(words) {
			v.units[word] = unit{dimension, sizes}
		}
	}
	const day = 86400
	measure(percent, "% ％ percent percentage pct pp prozent", 1)
	measure(percent, "bps basis", 0.01)
	measure("time", "ms millisecond milliseconds", 0.001)
	measure("time", "sec secs second seconds sekunde sekunden segundos 秒", 1)
	measure("time", "min mins minute minutes minuten minutos 分钟", 60)
	measure("time", "h hr hrs hour hours stunde stunden hora horas heures 小时", 3600)
	measure("time", "day days tag tage tagen día días jours 天", day)
	measure("time", "week weeks woche wochen semanas semaines", 7*day)
	measure("time", "month months monat monate monaten meses mois 个月", 30*day, 365*day/12)
	measure("time", "year years jahre jahren años ans", 365*day)
	measure("time", "decade decades", 3650*day)
	measure("data", "byte bytes", 1, 1)
	measure("data", "kb kib kilobyte kilobytes", 1e3, 1<<10)
	measure("data", "mb mib megabyte megabytes", 1e6, 1<<20)
	measure("data", "gb gib gigabyte gigabytes", 1e9, 1<<30)
	measure("data", "tb tib terabyte terabytes", 1e12, 1<<40)
	measure("length", "cm centimetres centimeters", 0.01)
	measure("length", "metre metres meter meters metros", 1)
	measure("length", "km kilometre kilometres kilometer kilometers kilómetros", 1000)
	measure("length", "mile miles", 1609.344)
	measure("length", "ft foot feet", 0.3048)
	measure("mass", "µg μg mcg microgram micrograms", 1e-6)
	measure("mass", "mg milligram milligrams", 1e-3)
	measure("mass", "g gram grams", 1)
	measure("mass", "kg kilogram kilograms", 1e3)

	for _, year := range []string{
		"january february march april may june july august september october november december",
		"jan feb mar apr may jun jul aug sep oct nov dec",
		"januar februar märz april mai juni juli august sept oktober november dezember",
		"enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
		"janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
	} {
		for i, name := range strings.Fields(year) {
			v.months[name] = i + 1
		}
	}
	return v
})

// scaleLetters are the scales of "5k" and "$3.2 M".
var scaleLetters = map[string]float64{"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}

// isOneOf reports whether word is in a list that is parted by spaces.
func isOneOf(word, list string) bool {
	for candidate := range strings.FieldsSeq(list) {
		if word == candidate {
			return true
		}
	}
	return false
}
