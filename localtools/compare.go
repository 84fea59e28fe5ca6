package localtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"docagent/internal/format"
	"docagent/internal/words"
	"docagent/localtools/compare"
	"docagent/localtools/extract"
	"docagent/localtools/extract/doc"
	"docagent/localtools/source"
)

// A Version is one side of a comparison: a document, or the lines From to To of it.
type Version struct {
	Docs     *Docs
	Path     string
	From, To int
	// Label, if set, is its path in the result.
	Label string
}

// Compare returns what changed between two documents. A section that both have is
// compared alone. Pages keep the changes that touch them on either side, as a page
// seldom begins with the same words in both. A path or a part that is not there
// is a [*PathError]; a document that cannot be read is among the result's Unread.
func Compare(ctx context.Context, before, after Version, part Selection) (compare.Result, error) {
	return compareVersions(ctx, [2]*loadedVersion{{Version: before}, {Version: after}}, part)
}

func compareVersions(ctx context.Context, sides [2]*loadedVersion, part Selection) (compare.Result, error) {
	for _, side := range sides {
		var err error
		side.content, side.Path, err = side.Docs.open(ctx, side.Path)
		if err != nil {
			return compare.Result{}, err
		}
		defer side.content.Close()
	}
	sides[0].borrowFormat(sides[1])
	sides[1].borrowFormat(sides[0])
	return compareParts(ctx, sides, part)
}

// borrowFormat reads piped text, which has no name to tell its markup, as the other version is read.
func (v *loadedVersion) borrowFormat(other *loadedVersion) {
	theirs := extract.FormatOf(other.content)
	isText := theirs.IsTyped() && theirs != format.HTML || theirs.IsSeparated()
	if v.content.Key == "" && path.Ext(v.content.Name) == "" && extract.FormatOf(v.content) == format.Unknown && isText {
		v.content.Name += theirs.Extension()
	}
}

// A loadedVersion is an open Version, and in time its text.
type loadedVersion struct {
	Version
	content  *source.Content
	document compare.Document
	// size is that of its text, in bytes.
	size int
}

// comparing counts the bytes of text that are being compared. Each takes over ten of
// memory, so a server that is asked for many large comparisons makes one at a time.
var comparing = semaphore.NewWeighted(2 * compare.MaxTextBytes)

func compareParts(ctx context.Context, sides [2]*loadedVersion, part Selection) (compare.Result, error) {
	var kept [2]lineRange
	if part != (Selection{}) {
		var missing [2]error
		for i, side := range sides {
			part.From, part.To = side.From, side.To
			kept[i].from, kept[i].to, missing[i] = side.Docs.Locate(ctx, side.Path, part)
			if missing[i] != nil && !isMissingPart(missing[i]) {
				return compare.Result{}, missing[i]
			}
		}
		if missing[0] != nil && missing[1] != nil {
			return compare.Result{}, missing[1]
		}
		if part.Pages == (Pages{}) && missing == [2]error{} {
			for i, side := range sides {
				side.From, side.To, kept[i] = kept[i].from, kept[i].to, lineRange{}
			}
		}
	}

	var failures [2]error
	var reading sync.WaitGroup
	reading.Go(func() { failures[0] = sides[0].load(ctx) })
	failures[1] = sides[1].load(ctx)
	reading.Wait()
	var result compare.Result
	for i, err := range failures {
		if unreadable, ok := errors.AsType[doc.Unreadable](err); ok {
			result.Unread = append(result.Unread, compare.Unread{Path: sides[i].document.Path, Reason: unreadable.Reason})
		} else if err != nil {
			return result, err
		}
	}
	if result.Unread != nil {
		return result, nil
	}
	size := int64(sides[0].size + sides[1].size)
	if err := comparing.Acquire(ctx, size); err != nil {
		return result, err
	}
	defer comparing.Release(size)
	result = compare.Documents(sides[0].document, sides[1].document)
	if kept != [2]lineRange{} {
		result.Changes = slices.DeleteFunc(result.Changes, func(c compare.Change) bool {
			return !kept[0].touches(c.Old, c.Near) && !kept[1].touches(c.New, c.Near)
		})
		result.Unread = slices.DeleteFunc(result.Unread, func(u compare.Unread) bool {
			lines := kept[slices.IndexFunc(sides[:], func(side *loadedVersion) bool { return side.document.Path == u.Path })]
			return lines != lineRange{} && !lines.touches(nil, u.Line)
		})
	}
	return result, nil
}

func isMissingPart(err error) bool {
	_, ok := errors.AsType[missingPart](err)
	return ok
}

type lineRange struct{ from, to int }

// touches goes by the line near, if a change has no text on this side.
func (r lineRange) touches(side *compare.Side, near int) bool {
	if side == nil {
		return r.from <= near && near <= r.to
	}
	return side.StartLine <= r.to && side.EndLine >= r.from
}

// load reads the document's lines, each in one piece.
func (v *loadedVersion) load(ctx context.Context) error {
	const usualLineBytes = 40 // blank lines count too
	document := &v.document
	document.Path, document.Format = cmp.Or(v.Label, v.Path), extract.FormatOf(v.content)
	if document.Format.IsTyped() && v.From <= 1 && v.To == 0 {
		document.Lines = make([]doc.Line, 0, min(v.content.Size(), compare.MaxTextBytes)/usualLineBytes)
	}
	var long strings.Builder
	hasSecrets := false
	err := v.Docs.readRange(ctx, v.content, v.Path, v.From, v.To, func(line doc.Line) bool {
		v.size, hasSecrets = v.size+len(line.Text)+1, hasSecrets || line.Masked
		if line.Offset == 0 {
			if len(document.Lines) == cap(document.Lines) { // append alone would copy a long table five times over
				document.Lines = slices.Grow(document.Lines, len(document.Lines))
			}
			document.Lines = append(document.Lines, line)
			long.Reset()
		} else {
			last := &document.Lines[len(document.Lines)-1]
			if long.Len() == 0 {
				long.WriteString(last.Text)
			}
			long.WriteString(line.Text)
			last.Text, last.Masked = long.String(), last.Masked || line.Masked
		}
		return v.size <= compare.MaxTextBytes && len(document.Lines) <= compare.MaxLines
	})
	switch {
	case err != nil:
		return err
	case v.size > compare.MaxTextBytes || len(document.Lines) > compare.MaxLines:
		reason := fmt.Sprintf("over %s or %d lines of text, the most that is compared: name some lines or a section", words.Size(compare.MaxTextBytes), compare.MaxLines)
		return doc.Unreadable{Reason: reason}
	case hasSecrets:
		masked := map[int]string{}
		for _, line := range document.Lines {
			if line.Masked {
				masked[line.Number] = line.Text
			}
		}
		document.Secrets, err = v.Docs.extractor.SecretDigests(ctx, v.content, masked)
	}
	return err
}
