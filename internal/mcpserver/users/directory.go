package users

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"docagent/internal/plaintext"
)

const (
	// maxSafeID is the last whole number that every JSON reader holds exactly.
	maxSafeID = 1<<53 - 1

	whitespace = " \t\r\n"
)

// A directory is the content of a users file. Entries stay as their authors
// wrote them: only their ids are read.
type directory struct {
	saved   []byte           // the file as it is on disk
	text    []byte           // the same as UTF-8, and "[]" if it is blank
	byID    map[string]entry // by canonical id
	clashes map[string]entry // the second holder of an id that two share
	lastID  int64
}

// An entry is the place of one user in the directory's text.
type entry struct{ start, end int }

func parseDirectory(saved []byte) (*directory, error) {
	d := &directory{byID: map[string]entry{}, clashes: map[string]entry{}}
	if err := d.setContent(saved); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(d.text))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('[') {
		return nil, d.fault(0, "the users must be in a JSON array, between [ and ]")
	}
	for decoder.More() {
		start := d.skip(int(decoder.InputOffset()), whitespace+",")
		var user struct {
			// Keys match in any case, so "ID" or "Id" would otherwise overwrite "id".
			OtherCase json.RawMessage `json:"ID"`
			ID        json.RawMessage `json:"id"`
		}
		if err := decoder.Decode(&user); err != nil || d.text[start] != '{' {
			return nil, d.fault(start, "each user must be a JSON object, between { and }")
		}
		d.index(strings.Trim(cmp.Or(string(user.ID), string(user.OtherCase)), `"`), entry{start, int(decoder.InputOffset())})
	}
	if _, err := decoder.Token(); err != nil || d.skip(int(decoder.InputOffset()), whitespace) < len(d.text) {
		return nil, d.fault(len(d.text), "the array does not end here")
	}
	return d, nil
}

func (d *directory) setContent(saved []byte) error {
	d.saved, d.text = saved, saved
	text, err := plaintext.Decode(saved)
	switch {
	case err != nil:
		return err
	case strings.Trim(text, whitespace) == "":
		d.text = []byte("[]\n")
	case text != string(saved):
		d.text = []byte(text)
	}
	return nil
}

func (d *directory) skip(offset int, characters string) int {
	return len(d.text) - len(bytes.TrimLeft(d.text[offset:], characters))
}

// fault describes what is wrong at an offset, unless the text is not even
// JSON: then the syntax error says more.
func (d *directory) fault(offset int, problem string) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(d.text, new(struct{}))); ok {
		offset, problem = max(int(syntax.Offset)-1, 0), syntax.Error()
		if strings.ContainsRune("]}", rune(d.text[offset])) && bytes.HasSuffix(bytes.TrimRight(d.text[:offset], whitespace), []byte(",")) {
			offset, problem = bytes.LastIndexByte(d.text[:offset], ','), "JSON allows no comma after the last item"
		} else if d.text[offset] == '/' {
			problem = "JSON allows no comments"
		}
	}
	return fmt.Errorf("line %d: %s", d.lineAt(offset), problem)
}

func (d *directory) lineAt(offset int) int {
	return 1 + bytes.Count(d.text[:offset], []byte("\n"))
}

func (d *directory) index(id string, at entry) {
	id, number := canonicalID(id)
	if id == "" || id == "null" {
		return
	}
	if _, taken := d.byID[id]; taken {
		d.clashes[id] = at
	} else {
		d.byID[id] = at
	}
	d.lastID = max(d.lastID, number)
}

// canonicalID gives 7, 007 and 7.0 one spelling, and their value. Any other
// id, such as a UUID, stays as it is and has the value 0.
func canonicalID(id string) (string, int64) {
	id = strings.TrimSpace(id)
	number, err := strconv.ParseFloat(id, 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > maxSafeID {
		return id, 0
	}
	return strconv.FormatInt(int64(number), 10), int64(number)
}

// find returns the entry with the given id, or nil.
func (d *directory) find(id string) ([]byte, error) {
	id, _ = canonicalID(id)
	first, ok := d.byID[id]
	if !ok {
		return nil, nil
	}
	if second, ok := d.clashes[id]; ok {
		return nil, fmt.Errorf("lines %d and %d: two users have the id %s", d.lineAt(first.start), d.lineAt(second.start), id)
	}
	return d.text[first.start:first.end], nil
}

// add appends a user under a new id, and changes no byte of the others.
func (d *directory) add(details Details) (User, error) {
	if d.lastID == maxSafeID {
		return User{}, fmt.Errorf("no id is left after %d", d.lastID)
	}
	user := User{ID: d.lastID + 1, Details: details}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("  ", "  ")
	if err := encoder.Encode(user); err != nil {
		return User{}, err
	}

	// The encoding of an old code page is only ever guessed, so such a file
	// keeps its bytes and gains plain ASCII. UTF-16 becomes UTF-8.
	file, object := d.saved, strings.TrimSpace(encoded.String())
	if bytes.IndexByte(file, 0) >= 0 || bytes.IndexByte(file, '[') < 0 {
		file = d.text
	} else if !utf8.Valid(file) {
		object = escapeToASCII(object)
	}
	sameBytes := bytes.Equal(file, d.text)
	var at entry
	if d.text, at = appendToArray(d.text, object); sameBytes {
		d.saved = d.text
	} else {
		d.saved, _ = appendToArray(file, object)
	}
	d.index(strconv.FormatInt(user.ID, 10), at)
	return user, nil
}

// appendToArray returns a copy of a JSON array with one more item, and the
// item's place. It follows the array's own line endings.
func appendToArray(array []byte, item string) ([]byte, entry) {
	newline := "\n"
	if bytes.Contains(array, []byte("\r\n")) {
		newline = "\r\n"
	}
	items := bytes.TrimRight(array[:bytes.LastIndexByte(array, ']')], whitespace)
	longer := append(make([]byte, 0, len(items)+2*len(item)), items...)
	if !bytes.HasSuffix(items, []byte("[")) {
		longer = append(longer, ',')
	}
	longer = append(longer, newline+"  "...)
	start := len(longer)
	longer = append(longer, strings.ReplaceAll(item, "\n", newline)...)
	return append(longer, newline+"]"+newline...), entry{start, len(longer)}
}

func escapeToASCII(text string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			escaped.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}
