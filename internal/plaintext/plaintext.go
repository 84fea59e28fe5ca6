// Package plaintext turns the bytes of a text file into UTF-8.
package plaintext

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
)

// ErrEncoding means that the bytes are binary or in an encoding that cannot be named.
var ErrEncoding = errors.New("not text in a known encoding; save it as UTF-8")

// ErrTooLarge means that [ReadAll] met its limit.
var ErrTooLarge = errors.New("too large")

const (
	blockSize     = 64 << 10
	byteOrderMark = "\ufeff"
)

// Decode returns data as UTF-8, without a byte order mark.
func Decode(data []byte) (string, error) {
	if !isUTF8(data) {
		reader, err := NewReader(bytes.NewReader(data))
		if err != nil {
			return "", err
		}
		text, err := io.ReadAll(reader)
		return string(text), err
	}
	return string(bytes.TrimPrefix(data, []byte(byteOrderMark))), nil
}

// ReadAll is Decode for all of r, which may hold at most limit bytes.
func ReadAll(r io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) > limit {
		return "", ErrTooLarge
	}
	return Decode(data)
}

// NewReader is Decode for a file that may be too large to hold.
func NewReader(file io.ReadSeeker) (io.Reader, error) {
	sample, err := firstForeignBlock(file)
	if err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	var decoded io.Reader = file
	if sample != nil {
		encoding, _ := lookup.LookupEncoding(chardet.Detect(sample).Encoding)
		if encoding == nil {
			return nil, ErrEncoding
		}
		decoded = encoding.NewDecoder().Reader(file)
	}
	text := bufio.NewReader(decoded)
	if start, _ := text.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		_, _ = text.Discard(len(start)) // just peeked, so it cannot fail
	}
	return text, nil
}

// blockReaders spares a busy server a block's worth of garbage for each file.
var blockReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, blockSize) }}

// firstForeignBlock returns the first block that is not UTF-8 text, or nil.
func firstForeignBlock(file io.Reader) ([]byte, error) {
	blocks := blockReaders.Get().(*bufio.Reader)
	defer blockReaders.Put(blocks)
	blocks.Reset(file)
	for {
		block, err := blocks.Peek(blockSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		whole := len(block)
		if err == nil { // the last character may go on in the next block
			for whole--; whole > blockSize-utf8.UTFMax && !utf8.RuneStart(block[whole]); {
				whole--
			}
		}
		if !isUTF8(block[:whole]) {
			return bytes.Clone(block), nil
		}
		if err != nil {
			return nil, nil
		}
		_, _ = blocks.Discard(whole) // just peeked, so it cannot fail
	}
}

func isUTF8(data []byte) bool {
	return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0
}
