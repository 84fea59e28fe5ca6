package users

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

var zoe = Details{Name: "Zoë 🦊", Email: "zoe@example.com"}

func storeHolding(t testing.TB, content string) *Store {
	t.Helper()
	store, err := Open(filepath.Join(t.TempDir(), "user.json"))
	if err != nil {
		t.Fatal(err)
	}
	save(t, store, content)
	return store
}

func save(t testing.TB, store *Store, content string) {
	t.Helper()
	if err := os.WriteFile(store.path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func onDisk(t testing.TB, store *Store) string {
	t.Helper()
	content, err := os.ReadFile(store.path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// reread returns the users as a new process finds them.
func reread(t testing.TB, store *Store) (users []json.RawMessage) {
	t.Helper()
	all, err := (&Store{path: store.path}).All()
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(all), &users); err != nil {
		t.Fatal(err)
	}
	return users
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	const jurgen = `{"id":4,"name":"Jürgen Müller aus Köln","big":12345678901234567890,"price":1.10,"tags":["a]"]}`
	const clean = "[\n  " + jurgen + "\n]\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, content := range map[string]string{
		"clean":        clean,
		"on one line":  "[" + jurgen + "]",
		"blank lines":  "\n\n" + clean + "\n \t\n",
		"CRLF":         strings.ReplaceAll(clean, "\n", "\r\n"),
		"with a BOM":   "\ufeff" + clean,
		"UTF-16":       utf16,
		"Windows-1252": strings.NewReplacer("ü", "\xfc", "ö", "\xf6").Replace(clean),
	} {
		t.Run(name, func(t *testing.T) {
			store := storeHolding(t, content)
			for _, wantID := range []int64{5, 6} {
				if user, err := store.Create(t.Context(), zoe); err != nil || user.ID != wantID {
					t.Fatalf("created %+v, %v; want the id %d", user, err, wantID)
				}
			}
			users := reread(t, store)
			var last User
			if len(users) != 3 || string(users[0]) != jurgen || json.Unmarshal(users[2], &last) != nil || last != (User{6, zoe}) {
				t.Errorf("the file now holds %s", users)
			}
			if got, err := store.Find("6"); got != string(users[2]) {
				t.Errorf("found %s, %v", got, err)
			}
			now := onDisk(t, store)
			if name != "UTF-16" && !strings.HasPrefix(now, content[:strings.LastIndex(content, "}")+1]) {
				t.Errorf("the old bytes changed:\n%q", now)
			}
			if name == "CRLF" && strings.Count(now, "\n") != strings.Count(now, "\r\n") {
				t.Errorf("line endings are mixed:\n%q", now)
			}
		})
	}
}

func TestNoByteIsLostToAMisreading(t *testing.T) {
	const clean = `[{"id":1,"name":"José Müller","city":"東京"}]`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, test := range map[string]struct {
		content string
		refused bool
	}{
		"a stray byte":               {content: strings.Replace(clean, "ller", "ll\x92er", 1)},
		"half a character":           {content: strings.Replace(clean, "京", "京"[:2], 1)},
		"Latin-1 beside UTF-8":       {content: strings.Replace(clean, "ü", "\xfc", 1)},
		"Shift JIS":                  {content: `[{"id":1,"name":"` + strings.Repeat("\x8e\x52\x93\x63\x91\xbe\x98\x59\x82\xc5\x82\xb7", 9) + `"}]`},
		"a NUL in a name":            {content: strings.Replace(clean, "ller", "ll\x00er", 1), refused: true},
		"a NUL at the end":           {content: clean + "\x00", refused: true},
		"UTF-16 with half a pair":    {content: strings.Replace(utf16, "M\x00", "\x3d\xd8", 1), refused: true},
		"UTF-16 with a byte too few": {content: utf16 + "\n", refused: true},
	} {
		t.Run(name, func(t *testing.T) {
			store := storeHolding(t, test.content)
			_, err := store.Create(t.Context(), zoe)
			now := onDisk(t, store)
			switch {
			case test.refused && (err == nil || now != test.content):
				t.Errorf("got %v, and the file holds %q", err, now)
			case !test.refused && (err != nil || !strings.HasPrefix(now, strings.TrimSuffix(test.content, "]")) || len(reread(t, store)) != 2):
				t.Errorf("got %v, and the file holds %q", err, now)
			}
		})
	}
}

func TestAWriteClearsAwayTheDraftOfAKilledOne(t *testing.T) {
	store := storeHolding(t, "[]")
	folder := filepath.Dir(store.path)
	if err := os.WriteFile(filepath.Join(folder, ".user.json.draft"), []byte(strings.Repeat("x", 1000)), 0o400); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Create(t.Context(), zoe); err != nil || len(reread(t, store)) != 1 {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(filepath.Join(folder, ".user.json*")); len(left) > 0 {
		t.Errorf("%q stayed", left)
	}
}

func TestEmptyDirectory(t *testing.T) {
	for _, content := range []string{"missing", "", " \r\n", "\ufeff", "\xff\xfe", "[]", "[ \n ]"} {
		store := storeHolding(t, content)
		if content == "missing" {
			os.Remove(store.path)
		}
		if all, err := store.All(); all != "[]" {
			t.Errorf("%q reads as %q, %v", content, all, err)
		}
		if user, err := store.Create(t.Context(), zoe); user.ID != 1 || len(reread(t, store)) != 1 {
			t.Errorf("in %q, created %+v, %v", content, user, err)
		}
	}
}

func TestFaultyFileIsReportedAndLeftAlone(t *testing.T) {
	for content, want := range map[string]string{
		"[\n{\"id\":1}\n{\"id\":2}\n]":  "line 3: invalid character '{' after array element",
		"[\n{\"id\":1},\n]":             "line 2: JSON allows no comma after the last item",
		"[\n{\"id\":1,\n}]":             "line 2: JSON allows no comma after the last item",
		"[\n// staff\n{\"id\":1}]":      "line 2: JSON allows no comments",
		"[\n{\"id\":1},\n{\"name\":\"A": "line 3: unexpected end",
		"[\n{\"id\":1},":                "line 2: unexpected end",
		"[\n{'id':1}]":                  "line 2: invalid character",
		"[]\n[]":                        "line 2: invalid character '['",
		`{"users":[]}`:                  "line 1: the users must be in a JSON array",
		"[{},\n\"Ada\"]":                "line 2: each user must be a JSON object",
		"[{},\nnull]":                   "line 2: each user must be a JSON object",
	} {
		store := storeHolding(t, content)
		_, readErr := store.All()
		_, writeErr := store.Create(t.Context(), zoe)
		for _, err := range []error{readErr, writeErr} {
			if err == nil || !strings.Contains(err.Error(), "user.json: "+want) {
				t.Errorf("%q gave %v, want %q", content, err, want)
			}
		}
		if onDisk(t, store) != content {
			t.Errorf("%q was changed", content)
		}
	}
}

func TestHandWrittenIDs(t *testing.T) {
	store := storeHolding(t, `[{"id":"12"},{"ID":3.0},{"id":"ada"},{"id":9007199254740993},{"name":"no id"},
{"id":2},
{"id":"002"}]`)
	for id, want := range map[string]string{
		"12": `{"id":"12"}`, "3": `{"ID":3.0}`, "ada": `{"id":"ada"}`,
		"9007199254740993": `{"id":9007199254740993}`, "9007199254740992": "", "": "", "4": "",
	} {
		if got, err := store.Find(id); got != want || err != nil {
			t.Errorf("Find(%q) = %q, %v; want %q", id, got, err, want)
		}
	}
	if _, err := store.Find("2"); err == nil || !strings.Contains(err.Error(), "lines 2 and 3: two users have the id 2") {
		t.Errorf("a shared id gave %v", err)
	}
	if user, err := store.Create(t.Context(), zoe); user.ID != 13 {
		t.Errorf("created %+v, %v", user, err)
	}
}

func TestAFieldOfOnesOwnDoesNotHideTheID(t *testing.T) {
	store := storeHolding(t, `[{"id":1,"ID":"passport 77"},{"id":2,"Id":null}]`)
	if user, err := store.Create(t.Context(), zoe); user.ID != 3 {
		t.Errorf("created %+v, %v", user, err)
	}
}

// Edits keep the file's size and may fall within one tick of its clock.
func TestCreationsAndHandEditsInterleave(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	store := storeHolding(t, `[{"id":1,"desk":1000}]`)
	desk, count := 1000, 1
	for range 100 {
		switch random.IntN(3) {
		case 0:
			count++
			if user, err := store.Create(t.Context(), zoe); user.ID != int64(count) {
				t.Fatalf("created %+v, %v; want the id %d", user, err, count)
			}
		case 1:
			desk++
			save(t, store, strings.Replace(onDisk(t, store), fmt.Sprint(desk-1), fmt.Sprint(desk), 1))
		case 2:
			past := time.Now().Add(-time.Hour - time.Duration(desk)*time.Second)
			if err := os.Chtimes(store.path, past, past); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := store.Find("1"); got != fmt.Sprintf(`{"id":1,"desk":%d}`, desk) {
			t.Fatalf("found %s, %v; want the desk %d", got, err, desk)
		}
	}
	if got := len(reread(t, store)); got != count {
		t.Errorf("%d users, want %d", got, count)
	}
}

func TestLinkAndModeSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and Unix modes")
	}
	target := storeHolding(t, "")
	link := &Store{path: filepath.Join(t.TempDir(), "link.json")}
	if err := cmp.Or(os.Symlink(target.path, link.path), os.Chmod(target.path, 0o664)); err != nil {
		t.Fatal(err)
	}
	if _, err := link.Create(t.Context(), zoe); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(target.path); info.Mode() != 0o664 || len(reread(t, target)) != 1 {
		t.Errorf("the target has mode %v and holds %s", info.Mode(), onDisk(t, target))
	}

	if err := os.Chmod(target.path, 0o444); err != nil {
		t.Fatal(err)
	}
	if _, err := link.Create(t.Context(), zoe); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only file gave %v", err)
	}
	if got, err := link.Find("2"); got != "" {
		t.Errorf("the user who was not saved is there: %s, %v", got, err)
	}
}

func TestOversizedFileIsRefused(t *testing.T) {
	store := storeHolding(t, "")
	if err := os.Truncate(store.path, maxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	if err := store.Check(); err == nil || !strings.Contains(err.Error(), "larger than 256 MiB") {
		t.Errorf("got %v", err)
	}
}

// Any file is either refused, or gains one user and keeps the rest.
func FuzzDirectory(f *testing.F) {
	for _, seed := range []string{"", "[", "[,]", `[{"id":1}]`, `[{"id":[1]},{"id":"1e3"}] `, "\ufeff[{}]", "[{\"a\":\"\xfc\"}]", "[\x00]\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, saved []byte) {
		d, err := parseDirectory(saved)
		if err != nil {
			return
		}
		var before, after []json.RawMessage
		if err := json.Unmarshal(d.text, &before); err != nil {
			t.Fatalf("accepted what is not JSON: %v", err)
		}
		user, err := d.add(zoe)
		if err != nil {
			return
		}
		if found, err := d.find(fmt.Sprint(user.ID)); err != nil || !json.Valid(found) {
			t.Errorf("the new user is %q, %v", found, err)
		}
		same := func(a, b json.RawMessage) bool { return string(a) == string(b) }
		if err := json.Unmarshal(d.text, &after); err != nil || len(after) != len(before)+1 || !slices.EqualFunc(before, after[:len(before)], same) {
			t.Errorf("%q became %q: %v", saved, d.text, err)
		}
	})
}
