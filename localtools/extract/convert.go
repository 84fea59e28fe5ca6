package extract

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/pdf"
)

// A converter writes out the text of a format that is not plain text.
type converter func(ctx context.Context, source *io.SectionReader, out *doc.Writer) error

// run applies the limits, and names the ways in which a conversion fails.
func (convert converter) run(ctx context.Context, source *io.SectionReader, album *doc.Album) (text doc.Marked, err error) {
	if source.Size() == 0 {
		return "", doc.Damaged("the file is empty")
	}
	defer func() {
		// One strange file must not end a run over thousands.
		if cause := recover(); cause != nil {
			text, err = "", doc.Damaged(cause)
		}
	}()
	out := doc.Writer{Album: album}
	err = convert(ctx, source, &out)
	text = out.Finish()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case out.IsFull():
		return "", doc.TooLarge("its text is", doc.MaxTextBytes)
	case err != nil:
		return "", nameFailure(ctx, err)
	case strings.TrimSpace(string(text)) == "":
		return "", doc.ErrNoText
	}
	return text, nil
}

// nameFailure blames the file for an error, unless the cause lies elsewhere and may pass.
func nameFailure(ctx context.Context, err error) error {
	_, isNamed := errors.AsType[doc.Unreadable](err)
	_, isDisk := errors.AsType[*fs.PathError](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case isNamed || isDisk || errors.Is(err, pdf.ErrEngine):
		return err
	}
	return doc.Damaged(err)
}
