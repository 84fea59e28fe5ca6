package index

import (
	"cmp"
	"database/sql"
	"slices"
	"strconv"
	"strings"
)

const (
	maxPlaces = 6
	// placeDocuments is how many of the leading documents are looked at for a place.
	placeDocuments = 3
	// placePassages bounds what is read for one place in one document.
	placePassages = 12
	// placeHits is how many passages go first, if fewer places than that are named.
	placeHits = 3
	// These stand for a page that has no known number. Any document has a start.
	lastPage, documentStart = -1, -2

	pageWords = " page pages p pp pg slide slides seite seiten folie pagina paginas страница странице "
	// Headings often give only the number of what sectionWords name.
	sectionWords = " section sections chapter chapters clause paragraph part appendix annex abschnitt kapitel seccion chapitre "
	labelWords   = " table tables figure figures fig exhibit schedule article item note unit rule step listing algorithm" +
		" tabelle abbildung artikel anhang tabla figura articulo tableau "
	cardinals = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
	ordinals  = "first second third fourth fifth sixth seventh eighth ninth tenth"
)

// A place is a page, or a numbered part of a document such as "Table 2".
type place struct {
	page          int
	label, number string
}

// placeWords keeps 3.1 whole, and the marks between the numbers of "3-5" and "4, 5".
func placeWords(text string) (words []string) {
	text = strings.NewReplacer("-", " - ", "–", " - ", ",", " , ", "§", " section ", "第", " 第 ", "页", " 页 ", "頁", " 页 ").Replace(text)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return kindOf(r) == separator && !strings.ContainsRune(".,-", r) }) {
		if rest, ok := strings.CutPrefix(strings.ToLower(word), "p."); ok && rest != "" {
			words, word = append(words, "p"), rest
		}
		if word = strings.Trim(word, "."); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// placesIn returns the places that a question names.
func placesIn(text string) (places []place) {
	words := placeWords(text)
	for i, word := range words {
		word = fold(word)
		before := ""
		if i > 0 {
			before = fold(words[i-1])
		}
		switch {
		case word == "页":
			if page, _ := strconv.Atoi(before); page > 0 {
				places = append(places, place{page: page})
			}
		case isListed(pageWords, word):
			numbers := numbersAt(words[i+1:])
			for _, number := range numbers {
				if page, _ := strconv.Atoi(number); page > 0 {
					places = append(places, place{page: page})
				}
			}
			if page := pageCalled(before); page != 0 && len(numbers) == 0 {
				places = append(places, place{page: page})
			}
		case isListed(sectionWords, word) || isListed(labelWords, word):
			for _, number := range numbersAt(words[i+1:]) {
				places = append(places, place{label: strings.TrimSuffix(word, "s"), number: number})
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
		return lastPage
	}
	if page, err := strconv.Atoi(strings.TrimRight(word, "stndrh")); err == nil && !isDigit(word[len(word)-1]) {
		return page
	}
	return slices.Index(strings.Fields(ordinals), word) + 1
}

// numbersAt reads the list that words begin with: "4", "four", "II", "3.1", "4, 5 and 6" or "3-5".
func numbersAt(words []string) (numbers []string) {
	joint := ""
	for _, word := range words {
		if isListed(" , - and to & ", word) {
			joint = word
			continue
		}
		if i := slices.Index(strings.Fields(cardinals), strings.ToLower(word)); i >= 0 {
			word = strconv.Itoa(i + 1)
		}
		isNumber := isDigit(word[0]) || len(numbers) == 0 && (len(word) == 1 && isCapital(word[0]) || strings.Trim(word, "IVX") == "" ||
			len(word) > 1 && isCapital(word[0]) && strings.Trim(word[1:], digits+".") == "")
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
func (p place) begins(line string, isHeading bool) bool {
	const enough = 40
	words := placeWords(strings.ReplaceAll(prefix(line, enough), "-", " "))
	if len(words) > 0 && isHeading && isListed(sectionWords, p.label) && strings.EqualFold(words[0], p.number) {
		return true
	}
	if len(words) < 2 || !strings.EqualFold(words[1], p.number) {
		return false
	}
	label := fold(words[0])
	if label != p.label && (!strings.HasPrefix(label, "fig") || !strings.HasPrefix(p.label, "fig")) {
		return false
	}
	// "Table 2 shows" only refers to it, and a line of the contents ends with a page.
	refers := len(words) > 2 && (words[2] == "," || isLowerASCII(rune(words[2][0])))
	line = strings.TrimRight(line, " |\r\n")
	listed := len(words) > 2 && strings.HasSuffix(strings.TrimRight(line, digits), " ") && !isYear(line[max(0, len(line)-4):])
	return isHeading || !refers && !listed
}

// holds reports whether the passage is at the place, which is not a page.
func (p place) holds(r record) bool {
	if slices.ContainsFunc(lines(r.trail), func(heading string) bool { return p.begins(heading, true) }) {
		return true
	}
	r.unpack()
	return slices.ContainsFunc(lines(r.content()), func(line string) bool { return p.begins(line, false) })
}

// passagesAt returns the passages of a document that are at a place.
func (v view) passagesAt(q *question, document int64, at place) (found []*candidate, err error) {
	first, last := passageID(document, 0), passageID(document, lastPlace)
	condition, sought := `p.id IN (SELECT rowid FROM terms WHERE terms MATCH ?3 AND rowid BETWEEN ?1 AND ?2)`, any(nil)
	switch at.page {
	case documentStart:
		condition, sought = `p.id BETWEEN ?1 AND ?2 AND p.id < ?1 + ?3`, placeHits
	case 0:
		number := strings.TrimSpace(q.analyzer.field(at.number))
		sought = phrase(q.analyzer.field(at.label)+number) + " OR " + phrase("fig "+number) + " OR setting:" + phrase(number)
	default:
		var pages int
		if err := v.tx.QueryRow(`SELECT coalesce((SELECT page FROM passages WHERE id BETWEEN ? AND ? ORDER BY id DESC LIMIT 1), 0)`, first, last).Scan(&pages); err != nil || pages < max(at.page, 1) {
			return nil, err
		}
		if condition, sought = `p.id BETWEEN ?1 AND ?2 AND page = ?3`, at.page; at.page == lastPage {
			sought = pages
		}
	}
	const mostRead = 200
	err = v.each(selectPassages+`WHERE `+condition+` ORDER BY p.id LIMIT ?4`, []any{first, last, sought, mostRead}, func(rows *sql.Rows) error {
		id, p, err := scanPassage(rows.Scan)
		if err == nil && (at.page != 0 || at.holds(p)) {
			if found = append(found, &candidate{record: p, id: id, place: at}); len(found) == placePassages {
				return errEnough
			}
		}
		return err
	})
	return found, err
}

// findPlaces returns the passages at the question's places in the documents at paths.
func (v view) findPlaces(q *question, part Part, paths []string) (found []*candidate, err error) {
	documents, _, err := v.documentsAt(part, paths)
	for document := range documents {
		for _, at := range q.places {
			passages, failed := v.passagesAt(q, document, at)
			found, err = append(found, passages...), cmp.Or(err, failed)
		}
	}
	return found, err
}

// likelyDocuments returns the documents in which to look for a place, the likeliest first.
func (s *search) likelyDocuments() (paths []string) {
	add := func(path string) {
		if len(paths) < placeDocuments && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for _, path := range s.spelled {
		add(path)
	}
	for _, c := range s.candidates {
		if _, named := s.named[c.Path]; named || len(s.named) == 0 && c.Score >= s.candidates[0].Score/2 {
			add(c.Path)
		}
	}
	// "What is on page 3?" may have no word in common with the document.
	for _, part := range s.parts {
		for i := 0; len(s.candidates) == 0 && i < len(part.Files); i++ {
			if part.covers(part.Files[i].Path) {
				add(part.Prefix + part.Files[i].Path)
			}
		}
	}
	return paths
}

// liftPlaces puts the best passages at each place first, from the likeliest
// document that has the place. It reports whether any was found.
func (s *search) liftPlaces(documents []string) (found bool) {
	if len(s.candidates) == 0 {
		return false
	}
	best := s.candidates[0].Score
	for _, at := range s.places {
		for _, path := range documents {
			lifted := 0
			for _, c := range s.candidates {
				if c.place == at && c.Path == path && lifted < max(1, placeHits/len(s.places)) {
					c.Score, lifted, found = above(best, c), lifted+1, true
				}
			}
			if _, named := s.named[path]; lifted > 0 && !named {
				break
			}
		}
	}
	// What was read for a place and has no word of the question is no hit.
	s.candidates = slices.DeleteFunc(s.candidates, func(c *candidate) bool { return c.Score == 0 })
	return found
}
