package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"docagent/internal/lang"
	"docagent/localtools"
	"docagent/localtools/extract/doc"
	"docagent/localtools/rank"
)

// showsPartOfBestHit reports whether the locations hold some, but not all, of
// a list or table that reaches into the question's best hit.
func showsPartOfBestHit(docs *localtools.Docs, question string, locations []string) (bool, error) {
	found, err := docs.Search(context.Background(), rank.Query{Text: question, Limit: 10})
	if len(found.Hits) == 0 {
		return false, err
	}
	best := found.Hits[0]
	isShown := func(line int) bool {
		return slices.ContainsFunc(locations, func(location string) bool {
			var from, to int
			lines, isInBest := strings.CutPrefix(location, best.Path+":")
			_, err := fmt.Sscanf(lines, "%d-%d", &from, &to)
			return isInBest && err == nil && from <= line && line <= to
		})
	}
	all, err := listsAndTables(docs, best.Path)
	return slices.ContainsFunc(all, func(lines []int) bool {
		shown := len(slices.DeleteFunc(slices.Clone(lines), func(line int) bool { return !isShown(line) }))
		return lines[0] <= best.EndLine && best.StartLine <= lines[len(lines)-1] && 0 < shown && shown < len(lines)
	}), err
}

// listsAndTables gives, for each in a document, the lines on which its items or rows begin.
// It goes by the document's own lines, and shares nothing with the code that it measures.
func listsAndTables(docs *localtools.Docs, path string) (all [][]int, _ error) {
	var inList, inTable, afterSentence bool
	for line, err := range docs.Read(context.Background(), path, 1, 0) {
		if err != nil {
			return nil, err
		}
		text := strings.TrimSpace(line.Text)
		if text == "" || line.Offset > 0 || line.Kind == doc.Furniture {
			afterSentence = afterSentence || line.Page == 0
			continue
		}
		isRow, isItem := line.Kind == doc.TableRow, line.Kind == doc.Text && lang.IsItem(line.Text)
		if isRow && !inTable || isItem && !inList {
			all = append(all, nil)
		}
		if isRow || isItem {
			all[len(all)-1] = append(all[len(all)-1], line.Number)
		}
		goesOn := line.Kind == doc.Code || line.Kind == doc.Text && (line.Text[0] == ' ' || !afterSentence)
		inList, inTable, afterSentence = isItem || inList && goesOn, isRow, strings.HasSuffix(text, ".")
	}
	return all, nil
}
