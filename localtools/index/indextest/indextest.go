// Package indextest has documents for the tests of indexing and ranking.
package indextest

import (
	"context"
	"fmt"
	"hash/crc32"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
	"docagent/localtools/source"
)

// A Corpus maps paths to text, and stands in for a folder.
type Corpus map[string]string

// Files lists the documents, with stamps that change with their text.
func (c Corpus) Files() (files []source.File) {
	for _, path := range slices.Sorted(maps.Keys(c)) {
		files = append(files, source.File{Path: path, Size: int64(len(c[path])), Stamp: int64(crc32.ChecksumIEEE([]byte(c[path])))})
	}
	return files
}

// Lines cuts long lines as extraction does. A form feed begins a page, and the
// line "DAMAGED" is where reading fails.
func (c Corpus) Lines(_ context.Context, file source.File) iter.Seq2[doc.Line, error] {
	return func(yield func(doc.Line, error) bool) {
		page := 0
		for i, text := range strings.Split(c[file.Path], "\n") {
			if text == "DAMAGED" {
				yield(doc.Line{}, doc.Unreadable{Reason: "damaged"})
				return
			}
			page += strings.Count(text, "\f")
			line := doc.Line{Number: i + 1, Page: page, Level: len(text) - len(strings.TrimLeft(text, "#")), Title: strings.TrimLeft(text, "# ")}
			line.Kind = kindOfLine(text)
			if line.Kind == doc.DocumentTitle {
				line.Title = strings.TrimPrefix(text, "title: ")
			}
			for more := true; more; more = line.Offset < len(text) {
				line.Text = text[line.Offset:]
				if len(line.Text) > 1600 {
					line.Text = line.Text[:strings.LastIndexByte(line.Text[:1600], ' ')+1]
				}
				if !yield(line, nil) {
					return
				}
				line.Offset += len(line.Text)
			}
		}
	}
}

// kindOfLine tells a line's kind by how it begins.
func kindOfLine(text string) doc.Kind {
	for start, kind := range map[string]doc.Kind{
		"#": doc.Heading, "Table:": doc.Caption, "!": doc.TableHeader, "|": doc.TableRow,
		"title: ": doc.DocumentTitle, "meta: ": doc.Metadata, "footer:": doc.Furniture,
	} {
		if strings.HasPrefix(strings.TrimPrefix(text, "\f"), start) {
			return kind
		}
	}
	return doc.Text
}

// RandomWords draws on a few words of several scripts.
func RandomWords(random *rand.Rand, count int) string {
	vocabulary := strings.Fields("alpha beta gamma delta running runner café naïve getUser snake_case C++ 叶黄素 한글 ไทย 42 [a](b.md) the \x00 --")
	words := make([]string, count)
	for i := range words {
		words[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(words, " ")
}

// RandomDocument has headings, pages, tables and very long lines.
func RandomDocument(random *rand.Rand) string {
	lines := make([]string, random.IntN(25))
	for i := range lines {
		switch kind := random.IntN(100); {
		case kind < 15:
			lines[i] = strings.Repeat("#", 1+random.IntN(3)) + " " + RandomWords(random, 2)
		case kind < 35:
			lines[i] = strings.Repeat(" ", random.IntN(3))
		case kind < 38:
			lines[i] = "\f" + RandomWords(random, 3)
		case kind < 41:
			lines[i] = RandomWords(random, 600)
		case kind < 43:
			lines[i] = "alpha" + strings.Repeat(" ", 4000) + "beta"
		case kind > 85:
			lines[i] = []string{"Table: ", "! ", "| ", "| ", "| ", "title: ", "meta: "}[random.IntN(7)] + RandomWords(random, []int{5, 50, 100, 400}[random.IntN(4)])
		case kind < 44:
			lines[i] = "DAMAGED"
		default:
			lines[i] = RandomWords(random, 1+random.IntN(30))
		}
	}
	return strings.Join(lines, "\n")
}

// CheckPlace fails unless p's text stands where p says.
func CheckPlace(t testing.TB, c Corpus, p passage.Passage) {
	t.Helper()
	lines := strings.Split(c[p.Path], "\n")
	there := strings.Join(lines[p.StartLine-1:p.EndLine], "\n")[p.Offset:]
	if !strings.HasPrefix(there, p.Text) || strings.Count(p.Text, "\n") != p.EndLine-p.StartLine || !utf8.ValidString(p.Text) {
		t.Fatalf("%s, offset %d, holds %q and not %q", p.Location(), p.Offset, there, p.Text)
	}
	for _, line := range p.Header {
		if line.Number >= p.StartLine || !strings.HasPrefix(lines[line.Number-1], line.Text) {
			t.Fatalf("%s has the header %v", p.Location(), line)
		}
	}
}

// Rows returns the rows of a table of parts.
func Rows(count int) string {
	var rows strings.Builder
	for i := range count {
		fmt.Fprintf(&rows, "| part%03d | 822 | 597 | 851 | 92 | 1 |\n", i)
	}
	return rows.String()
}
