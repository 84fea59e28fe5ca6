package plaintext

import (
	"errors"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestEncodings(t *testing.T) {
	const text = "Die schöne Frau hat für 15,50 € einen Kaffee getrunken, und später noch einen.\n"
	// The second starts with more plain lines than one block holds.
	for _, want := range []string{text, strings.Repeat("plain line\n", 9000) + text} {
		for name, saved := range map[string]encoding.Encoding{
			"UTF-8": encoding.Nop, "UTF-8 with BOM": unicode.UTF8BOM, "Windows-1252": charmap.Windows1252,
			"UTF-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		} {
			data, _ := saved.NewEncoder().Bytes([]byte(want))
			if got, err := Decode(data); got != want {
				t.Errorf("%s: ends in %q, %v", name, got[max(0, len(got)-len(text)):], err)
			}
		}
	}
}

func TestCharacterAcrossBlocks(t *testing.T) {
	for shift := range 4 {
		want := strings.Repeat("x", shift) + strings.Repeat("😀", blockSize/2)
		reader, err := NewReader(strings.NewReader(want))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(reader); string(got) != want {
			t.Errorf("shifted by %d: the text changed", shift)
		}
	}
}

func TestReadAllStopsPastItsLimit(t *testing.T) {
	if text, err := ReadAll(strings.NewReader("four"), 4); text != "four" || err != nil {
		t.Errorf("at the limit: %q, %v", text, err)
	}
	if _, err := ReadAll(strings.NewReader("five!"), 4); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}
