package extract

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"path"

	"docagent/internal/format"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/legacy"
	"docagent/localtools/extract/mail"
	"docagent/localtools/extract/office"
	"docagent/localtools/source"
)

// maxEnclosures bounds a chain such as a file attached to a forwarded message.
const maxEnclosures = 8

var (
	errTooDeep    = doc.Unreadable{Reason: fmt.Sprintf("it lies inside more than %d other documents: save it on its own", maxEnclosures)}
	errSecretName = doc.Unreadable{Reason: "named like a private key or a hidden file"}
)

// enclosed runs read for a document of so many bytes inside the current one.
func (r *reading) enclosed(size int, read func() error) error {
	if r.depth == maxEnclosures {
		return errTooDeep
	}
	r.unpacked += int64(size)
	if r.unpacked > doc.MaxExpandedBytes {
		return doc.TooLarge("its file unpacks to", doc.MaxExpandedBytes)
	}
	r.depth++
	defer func() { r.depth-- }()
	return read()
}

func contentOf(name string, data []byte) *source.Content {
	return &source.Content{SectionReader: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), Name: name}
}

func gzipRefusal(name string, size int64) string {
	name = format.WithoutGzip(name)
	if source.IsExcludedFile(path.Base(name)) {
		return errSecretName.Reason
	}
	return Refusal(name, size)
}

// readGzip reads a compressed file as the file that it holds.
func (r *reading) readGzip(ctx context.Context, content *source.Content, yield func(doc.Line) bool) error {
	data, err := gunzip(ctx, io.NewSectionReader(content, 0, content.Size()))
	if err != nil {
		return nameFailure(ctx, err)
	}
	inner := contentOf(format.WithoutGzip(content.Name), data)
	inner.Key, inner.Stamp, inner.Converted = content.Key, content.Stamp, content.Converted
	return r.enclosed(len(data), func() error { return r.read(ctx, inner, yield) })
}

func gunzip(ctx context.Context, packed *io.SectionReader) ([]byte, error) {
	unpacked, err := gzip.NewReader(doc.Interruptible(ctx, packed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(unpacked, doc.MaxFileBytes+1))
	switch {
	case len(data) > doc.MaxFileBytes:
		return nil, doc.TooLarge("it unpacks to", doc.MaxFileBytes)
	case errors.Is(err, gzip.ErrHeader): // padding after the end, which gzip itself ignores
		return data, nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, doc.Damaged("cut short")
	}
	return data, err
}

// readFile reads a file inside the current one, within the limits of this reading.
func (r *reading) readFile(ctx context.Context, name string, data []byte, yield func(doc.Line) bool) error {
	if source.IsExcludedFile(name) {
		return errSecretName
	}
	return r.enclosed(len(data), func() error {
		mark := r.markOfFile(data)
		if err := mark.Lines(ctx, yield); err != nil {
			return err
		}
		err := r.read(ctx, contentOf(name, data), yield)
		if mark != "" && (errors.Is(err, doc.ErrPicture) || errors.Is(err, doc.ErrNoTextInPicture)) {
			return nil // the mark says as much
		}
		return err
	})
}

// markOfFile returns the line that stands for an enclosed file, if that is a picture and no ornament.
func (r *reading) markOfFile(data []byte) doc.Marked {
	if !isPictureFile(data) {
		return ""
	}
	out := doc.Writer{Album: r.album}
	if size := doc.SizeOfFile(bytes.NewReader(data)); size.Width > 0 { // or else it is damaged
		out.Show(doc.Picture{Size: size, Read: func() ([]byte, error) { return doc.ReadPicture(bytes.NewReader(data)) }})
	}
	return out.Finish()
}

func (r *reading) mail() *mail.Reader { return &mail.Reader{ReadFile: r.readFile, Enclose: r.enclosed} }

func (r *reading) office() office.Reader {
	return office.Reader{ReadFile: r.readFile, Rejects: r.rejects}
}

func (r *reading) legacy() legacy.Reader {
	return legacy.Reader{ReadFile: r.readFile}
}
