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
	blank   bool             // the file held only white space when it was read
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
		d.text, d.blank = []byte("[]\n"), true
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
