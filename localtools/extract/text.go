package extract

import (
	"context"
	"errors"
	"io"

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
	return markLines(ctx, lines, extension, yield)
}

func decode(source io.ReadSeeker) (io.Reader, error) {
	decoded, err := plaintext.NewReader(source)
	if errors.Is(err, plaintext.ErrEncoding) {
		return nil, Unreadable{err.Error()}
	}
	return decoded, err
}
