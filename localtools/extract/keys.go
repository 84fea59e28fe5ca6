package extract

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"docagent/internal/plaintext"
	"docagent/localtools/source"
)

// ErrPrivateKey is the error for a file that is a private key under any name.
var ErrPrivateKey = Unreadable{"a private key"}

// keyFile matches the start of PEM, OpenSSH, PGP, PuTTY and age keys, and of
// service accounts in JSON.
var keyFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A\s*(?:` +
		`(?:(?:Bag Attributes|-----BEGIN )(?s:.*?))?-+ ?BEGIN [A-Z0-9 ]*PRIVATE KEY` +
		`|PuTTY-User-Key-File-` +
		`|(?:#.*\s+)*AGE-SECRET-KEY-1` +
		`|\{[^{}]*"private_key"\s*:\s*"-----BEGIN )`)
})

func isPrivateKey(start string) bool {
	// The pattern is slow to build, and few files come this far.
	suspect := strings.Contains(start, " KEY") || strings.Contains(start, "-KEY-1") || strings.HasPrefix(start, "PuTTY")
	return suspect && keyFile().MatchString(start)
}

// maxKeyFileBytes has room for the longest keys and a chain of certificates.
const maxKeyFileBytes = 16 << 10

// IsPrivateKey tells a listing, at far less cost than [Extractor.Lines], whether
// a file is a key under another name.
func IsPrivateKey(listed source.File, open func(source.File) (*source.Content, error)) bool {
	if listed.Size > maxKeyFileBytes {
		return false
	}
	file, err := open(listed)
	if err != nil {
		return false
	}
	defer file.Close()
	buffer := blocks.Get().(*block)
	defer blocks.Put(buffer)
	n, _ := file.ReadAt(buffer[:listed.Size], 0) // reading it in earnest will report a fault
	// Guessing an encoding is slow, and every kind of key has these letters.
	if bytes.IndexByte(buffer[:n], 'K') < 0 || bytes.IndexByte(buffer[:n], 'Y') < 0 {
		return false
	}
	text, _ := plaintext.Decode(buffer[:n])
	return isPrivateKey(text)
}

// keyMaterial matches Base64 that is too long for a word, or ends in padding.
var keyMaterial = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[A-Za-z0-9+/]{16,}=*|[A-Za-z0-9+/]+=+`)
})

// A keyMask blanks out the private keys inside other documents, such as a
// manual with an example or a configuration file. The rest stays readable.
type keyMask struct {
	inKey bool
	// inBody says that a full line of Base64 has come. Source code may name a
	// key's first line and go on with long identifiers.
	inBody bool
	// quietLines counts the lines since the last key material, as the key's last
	// line may never come.
	quietLines int
}

func (k *keyMask) apply(line Line) string {
	const maxQuietLines = 4
	text := line.Text
	if !k.inKey && !strings.Contains(text, "-----") {
		return text
	}
	var out strings.Builder
	for text != "" {
		if !k.inKey {
			body := keyBodyStart(text, line.Offset > 0 && out.Len() == 0)
			if body < 0 {
				break
			}
			out.WriteString(text[:body])
			text, *k = text[body:], keyMask{inKey: true}
		}
		end := strings.Index(text, "-----END")
		if k.inKey = end < 0; k.inKey {
			end = len(text)
		}
		out.WriteString(keyMaterial().ReplaceAllStringFunc(text[:end], k.mask))
		text = text[end:]
	}
	if k.quietLines++; k.quietLines > maxQuietLines {
		k.inKey = false
	}
	if out.Len() == 0 {
		return text
	}
	return out.String() + text
}

func (k *keyMask) mask(material string) string {
	const fullLine = 40
	if !k.inBody && len(material) < fullLine {
		return material
	}
	k.inBody, k.quietLines = true, 0
	return strings.Repeat("*", len(material))
}

// keyBodyStart finds the end of a private key's opening line in text, or
// returns -1. A piece that continues a line may hold only its last words.
func keyBodyStart(text string, continued bool) int {
	for from := 0; ; {
		i := strings.Index(text[from:], "-----")
		if i < 0 {
			return -1
		}
		label := text[from : from+i]
		rest, isKey := strings.CutSuffix(strings.TrimSuffix(label, " BLOCK"), "KEY")
		switch {
		case isKey && strings.HasSuffix(rest, "PRIVATE ") && !strings.HasPrefix(rest, "END"),
			continued && from == 0 && (isKey && rest == "" || label == "BLOCK"):
			return from + i
		}
		from += i + len("-----")
	}
}
