package extract

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
)

// isMailbox leaves out git's patches, which have a fixed date and are read as they are stored.
func isMailbox(start []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimLeft(start, "\r\n"), []byte("\n"))
	return opensMessage(first, rest) && !bytes.Contains(first, []byte("Mon Sep 17 00:00:00 2001"))
}

// opensMessage tells the line between two messages from a sentence that starts
// with "From": it holds a time, and a header follows.
func opensMessage(line, following []byte) bool {
	return bytes.HasPrefix(line, []byte("From ")) && bytes.Contains(line, []byte(":")) &&
		bytes.ContainsAny(line, "0123456789") && fieldName(following) != ""
}

// convertMailbox holds one message at a time.
func (r *reading) convertMailbox(ctx context.Context, source *io.SectionReader, out *writer) error {
	const longestFieldName = 100
	lines := bufio.NewReaderSize(source, len(block{}))
	var message []byte
	for atEnd := false; !atEnd && !out.isFull(); {
		line, err := lines.ReadBytes('\n')
		if atEnd = errors.Is(err, io.EOF); err != nil && !atEnd {
			return err
		}
		following, _ := lines.Peek(longestFieldName) // the next read reports a fault
		opens := opensMessage(bytes.TrimPrefix(line, []byte("\ufeff")), following)
		if !opens {
			if bytes.HasPrefix(bytes.TrimLeft(line, ">"), []byte("From ")) {
				line = bytes.TrimPrefix(line, []byte(">"))
			}
			message = append(message, line...)
		}
		if (opens || atEnd) && len(bytes.TrimSpace(message)) > 0 {
			if err := r.writeMessage(ctx, out, message); err != nil {
				return err
			}
			message = message[:0]
		}
	}
	return nil
}
