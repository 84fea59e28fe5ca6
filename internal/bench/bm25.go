package main

import (
	"database/sql"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode"
)

// plainBM25 is the baseline: FTS5 as it comes, with one row a document. Han and
// kana are cut into pairs first, or it could not search Chinese at all.
type plainBM25 struct{ *sql.DB }

const baselineStopWords = " a an and are as at be been but by can could did do does for from had has have how i if in into is it" +
	" its me my no not of on or s should such that the their then there these they this to was we were what when where" +
	" which who whom whose why will with would you your "

func newPlainBM25(corpus string) (plainBM25, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return plainBM25{}, err
	}
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(`CREATE VIRTUAL TABLE documents USING fts5(path UNINDEXED, body, tokenize='porter unicode61')`); err != nil {
		return plainBM25{}, err
	}
	folder := os.DirFS(corpus)
	return plainBM25{db}, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(folder, path)
		if err == nil {
			_, err = db.Exec(`INSERT INTO documents VALUES (?, ?)`, path, inPairs(string(text)))
		}
		return err
	})
}

func (p plainBM25) search(question string) (paths []string, err error) {
	var phrases []string
	for _, word := range words(inPairs(question)) {
		if phrase := `"` + word + `"`; !strings.Contains(baselineStopWords, " "+word+" ") && !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	if len(phrases) == 0 {
		return nil, nil
	}
	rows, err := p.Query(`SELECT path FROM documents WHERE documents MATCH ? ORDER BY rank LIMIT 10`, strings.Join(phrases, " OR "))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var path string
		if err := rows.Scan(&path); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, rows.Err()
}

func inPairs(text string) string {
	runes := []rune(text)
	paired := func(i int) bool {
		return 0 <= i && i < len(runes) && unicode.In(runes[i], unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	var out strings.Builder
	for i, r := range runes {
		switch {
		case !paired(i):
			out.WriteRune(r)
		case paired(i + 1):
			out.WriteString(" " + string(runes[i:i+2]) + " ")
		case !paired(i - 1):
			out.WriteString(" " + string(r) + " ")
		}
	}
	return out.String()
}
