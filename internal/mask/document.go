package mask

import (
	"path"
	"strings"

	"docagent/internal/passage"
)

// A style is how a file writes its values, which decides how much a name such
// as "password" proves about the word after it.
type style int

const (
	prose         style = iota // or anything unknown
	configuration              // whatever follows the name is its value
	sourceCode                 // only a quoted string is a value
)

func styleOf(name string) style {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml", ".json", ".jsonc", ".jsonl", ".ndjson", ".toml", ".ini", ".cfg", ".cnf", ".conf", ".config", ".properties",
		".env", ".xml", ".plist", ".tfvars", ".service", ".nmconnection":
		return configuration
	case ".go", ".py", ".js", ".mjs", ".jsx", ".ts", ".tsx", ".java", ".kt", ".scala", ".cs", ".c", ".h", ".cc", ".cpp",
		".rs", ".rb", ".php", ".swift", ".dart", ".lua", ".pl", ".ex", ".exs", ".tf", ".s", ".proto", ".vue":
		return sourceCode
	}
	return prose
}

// A Document finds the secrets of one text. It takes the lines in order, as a
// key, a table or a setting may go on over several.
type Document struct {
	known    []string
	keysOnly bool
	style    style

	key   privateKey
	block block
	table table
	// aligned is a table that a text file lays out without bars.
	aligned table
	label   label

	previous, line string
	spans          []Span
	// harmlessNames counts the names of secrets in the line that had no secret after them.
	harmlessNames int
}

// Document starts on the file called name, which may be empty.
func (m Masker) Document(name string) *Document {
	return &Document{known: m.spellings(), keysOnly: m.KeysOnly, style: styleOf(name), table: table{isCSV: hasSuffix(strings.ToLower(name), ".csv", ".tsv")}}
}

// Text masks the next lines.
func (d *Document) Text(text string) string {
	var out strings.Builder
	copied, start := 0, 0
	for whole := range strings.Lines(text) {
		line := strings.TrimRight(strings.TrimSuffix(whole, "\n"), "\r")
		if spans := d.Find(line); len(spans) > 0 {
			out.WriteString(text[copied:start])
			out.WriteString(Apply(line, spans))
			copied = start + len(line)
		}
		start += len(whole)
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// Find returns the secrets in the next line. The result lasts until the next call.
func (d *Document) Find(line string) []Span {
	if strings.Contains(line, passage.DoubtMark) {
		return d.findDespiteDoubt(line)
	}
	return d.find(line)
}

func (d *Document) find(line string) []Span {
	mayWrap := d.endsInSecret()
	d.previous, d.line, d.spans, d.harmlessNames = d.line, line, d.appendKnown(d.spans[:0], line), 0
	hasDash := strings.IndexByte(line, '-') >= 0
	if hasDash || d.key.open {
		d.findPrivateKey()
	}
	if !d.keysOnly {
		if mayWrap {
			d.findWrappedRest()
		}
		d.findInBlock()
		d.findInTable()
		if d.aligned.separator != 0 {
			d.findInAlignedRow()
		}
		if d.label.kind != notSecret {
			d.continueLabel()
		}
		if strings.IndexByte(line, ':') >= 0 {
			d.findInURLs()
		}
		if hasDash {
			d.findInCommands()
			d.findInHtpasswd()
		}
		if strings.IndexByte(line, '/') >= 0 {
			d.findInWindowsShare()
			d.findInOracleLogin()
		}
		d.findPINs()
	}
	// Of private keys, words give away only those with "key" in their name or
	// their own text, and those in Base64.
	if !d.keysOnly || contains(line, "ey", "EY", encodedKeyStart) {
		d.findInWords()
	}
	return d.spans
}

func (d *Document) appendKnown(spans []Span, line string) []Span {
	for _, secret := range d.known {
		for at := range occurrences(line, secret) {
			spans = append(spans, Span{at, at + len(secret)})
		}
	}
	return spans
}

func (d *Document) add(start, end int) {
	if start < end {
		d.spans = append(d.spans, Span{start, end})
	}
}
