package extract

import (
	"context"
	"errors"
	"io"
	"strings"

	"docagent/internal/plaintext"
)

// readText streams a file that is text already, line for line as it is stored.
func readText(ctx context.Context, source *io.SectionReader, extension string, yield func(Line) bool) error {
	decoded, err := decode(source)
	if err != nil {
		return err
	}
	lines, err := newSplitter(decoded)
	if err != nil {
		return err
	}
	if isPrivateKey(lines.pending) {
		return ErrPrivateKey
	}
	switch extension {
	case ".md", ".markdown", ".mdx", ".rmd", ".qmd":
		outline := markdownOutline{yield: yield}
		if err := lines.each(ctx, outline.add); err != nil {
			return err
		}
		outline.flush()
		return nil
	case ".csv", ".tsv":
		yield = markHeaderRow(yield)
	}
	return lines.each(ctx, yield)
}

func decode(source io.ReadSeeker) (io.Reader, error) {
	decoded, err := plaintext.NewReader(source)
	if errors.Is(err, plaintext.ErrEncoding) {
		return nil, Unreadable{err.Error()}
	}
	return decoded, err
}

// markHeaderRow makes a table's first row of several cells its heading, so that
// a passage from the middle still comes with the names of the columns.
func markHeaderRow(yield func(Line) bool) func(Line) bool {
	const latestHeaderLine = 10
	found := false
	return func(line Line) bool {
		if !found && line.Number <= latestHeaderLine && line.Offset == 0 {
			if found = strings.ContainsAny(strings.Trim(line.Text, ",;\t\" "), ",;\t"); found {
				line.Kind, line.Level, line.Title = Heading, 1, line.Text
			}
		}
		return yield(line)
	}
}
