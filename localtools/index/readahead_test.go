package index

import (
	"slices"
	"testing"

	"docagent/localtools/source"
)

func TestPDFsGetEveryCore(t *testing.T) {
	for name, want := range map[string]int{"a.md": textReaders, "a.pdf": 24} {
		documents := slices.Repeat([]document{{file: source.File{Path: name}}}, 100)
		if got := readersFor(documents, 24); got != want {
			t.Errorf("%s: %d readers, want %d", name, got, want)
		}
	}
}
