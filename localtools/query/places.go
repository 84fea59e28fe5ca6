package query

import (
	"slices"
	"strconv"
	"strings"

	"docagent/internal/lang"
	"docagent/internal/passage"
	"docagent/localtools/terms"
)

const (
	maxPlaces = 6
	// LastPage stands for a page that has no known number.
	LastPage = -1
	// DocumentStart stands for the beginning, which a document without pages has too.
	DocumentStart = -2

	pageWords lang.Words = "page pages p pp pg slide slides seite seiten folie pagina paginas страница странице"
	// Headings often give only the number of what sectionWords name.
	sectionWords lang.Words = "section sections chapter chapters clause paragraph part appendix annex abschnitt kapitel seccion chapitre"
	labelWords   lang.Words = "table tables figure figures fig exhibit schedule article item note unit rule step listing algorithm" +
		" tabelle abbildung artikel anhang tabla figura articulo tableau"
	ordinals = "first second third fourth fifth sixth seventh eighth ninth tenth"
)

// A Place is a page, or a numbered part of a document such as "Table 2".
type Place struct {
	Page          int
	Label, Number string
}

// placeWords keeps 3.1 whole, and the marks between the numbers of "3-5" and "4, 5".
func placeWords(text string) (words []string) {
	text = strings.NewReplacer("-", " - ", "–", " - ", ",", " , ", "§", " section ", "第", " 第 ", "页", " 页 ", "頁", " 页 ").Replace(text)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return terms.IsSeparator(r) && !strings.ContainsRune(".,-", r) }) {
		if rest, ok := strings.CutPrefix(strings.ToLower(word), "p."); ok && rest != "" {
			words, word = append(words, "p"), rest
		}
		word = strings.Trim(word, ".")
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// Places returns those that the question names. It comes after [Question.FindNames].
func (q *Question) Places() []Place {
	places := placesIn(q.Text)
	if q.asksForWholeFile() {
		return append(places, Place{Page: DocumentStart})
	}
	return places
}

func placesIn(text string) (places []Place) {
	words := placeWords(text)
	for i, word := range words {
		word = terms.Fold(word)
		before := ""
		if i > 0 {
			before = terms.Fold(words[i-1])
		}
		switch {
		case word == "页":
			if page, _ := strconv.Atoi(before); page > 0 {
				places = append(places, Place{Page: page})
			}
		case pageWords.Has(word):
			numbers := numbersAt(words[i+1:])
			for _, number := range numbers {
				if page, _ := strconv.Atoi(number); page > 0 {
					places = append(places, Place{Page: page})
				}
			}
			if page := pageCalled(before); page != 0 && len(numbers) == 0 {
				places = append(places, Place{Page: page})
			}
		case sectionWords.Has(word) || labelWords.Has(word):
			for _, number := range numbersAt(words[i+1:]) {
				places = append(places, Place{Label: strings.TrimSuffix(word, "s"), Number: number})
			}
		}
	}
	return places[:min(len(places), maxPlaces)]
}

// pageCalled knows the words that come before "page".
func pageCalled(word string) int {
	switch word {
	case "cover", "front", "title":
		return 1
	case "last", "final":
		return LastPage
	}
	if page, err := strconv.Atoi(strings.TrimRight(word, "stndrh")); err == nil && !lang.IsDigit(word[len(word)-1]) {
		return page
	}
	return slices.Index(strings.Fields(ordinals), word) + 1
}

// numbersAt reads the list that words begin with: "4", "four", "II", "3.1", "4, 5 and 6" or "3-5".
func numbersAt(words []string) (numbers []string) {
	const joints lang.Words = ", - and to &"
	joint := ""
	for _, word := range words {
		if joints.Has(word) {
			joint = word
			continue
		}
		if number := lang.Cardinal(strings.ToLower(word)); number > 0 {
			word = strconv.Itoa(int(number))
		} else if strings.EqualFold(word, "one") {
			word = "1"
		}
		isNumber := lang.IsDigit(word[0]) || len(numbers) == 0 && (len(word) == 1 && terms.IsCapital(word[0]) || strings.Trim(word, "IVX") == "" ||
			len(word) > 1 && terms.IsCapital(word[0]) && strings.Trim(word[1:], terms.Digits+".") == "")
		if !isNumber || len(numbers) > 0 && joint == "" || len(numbers) == 0 && joint != "" && joint != "-" {
			break
		}
		if last, err := strconv.Atoi(word); err == nil && len(numbers) > 0 && (joint == "-" || joint == "to") {
			first, _ := strconv.Atoi(numbers[len(numbers)-1])
			for n := first + 1; n < last && len(numbers) < maxPlaces; n++ {
				numbers = append(numbers, strconv.Itoa(n))
			}
		}
		numbers, joint = append(numbers, strings.ToLower(word)), ""
	}
	return numbers
}

// begins reports whether line is the place's heading or caption.
func (p Place) begins(line string, isHeading bool) bool {
	const enough = 40
	isCaption := passage.IsPictureMark(line)
	if isCaption {
		line = passage.PictureCaption(line)
	}
	words := placeWords(strings.ReplaceAll(line[:min(len(line), enough)], "-", " "))
	if len(words) > 0 && isHeading && sectionWords.Has(p.Label) && strings.EqualFold(words[0], p.Number) {
		return true
	}
	if len(words) < 2 || !strings.EqualFold(words[1], p.Number) {
		return false
	}
	label := terms.Fold(words[0])
	if label != p.Label && (!strings.HasPrefix(label, "fig") || !strings.HasPrefix(p.Label, "fig")) {
		return false
	}
	// "Table 2 shows" only refers to it, and a line of the contents ends with a page.
	refers := len(words) > 2 && (words[2] == "," || 'a' <= words[2][0] && words[2][0] <= 'z')
	line = strings.TrimRight(line, " |\r\n")
	listed := len(words) > 2 && strings.HasSuffix(strings.TrimRight(line, terms.Digits), " ") && !IsYear(line[max(0, len(line)-4):])
	return isHeading || isCaption || !refers && !listed
}

// Holds reports whether a text, under its headings, is at the place, which is not a page.
func (p Place) Holds(headings []string, text string) bool {
	return slices.ContainsFunc(headings, func(heading string) bool { return p.begins(heading, true) }) ||
		slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return p.begins(line, false) })
}
