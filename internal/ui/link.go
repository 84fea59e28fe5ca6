package ui

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Link makes text lead to an address, if the stream shows styles. Terminals
// without hyperlinks ignore them, except for Linux's console.
func (s *Stream) Link(text, address string) string {
	const longest = 2000 // terminals drop or cut a longer address
	if !s.Color || address == "" || os.Getenv("TERM") == "linux" {
		return text
	}
	var safe strings.Builder
	for _, b := range []byte(address) {
		if b <= ' ' || b > '~' { // it could end the sequence
			fmt.Fprintf(&safe, "%%%02X", b)
		} else {
			safe.WriteByte(b)
		}
	}
	if safe.Len() > longest {
		return text
	}
	return ansi.SetHyperlink(safe.String()) + text + ansi.ResetHyperlink()
}
