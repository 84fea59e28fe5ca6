package chat

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func must[T any](t *testing.T, value T, err error) T {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	return must(t, content, err)
}

func fileWith(t *testing.T, content []byte) string {
	t.Helper()
	path := newPath(t)
	return must(t, path, os.WriteFile(path, content, 0o600))
}

// edited returns a database after statements have run on it.
func edited(t *testing.T, content []byte, statements string) []byte {
	t.Helper()
	path := fileWith(t, content)
	db, err := sql.Open("sqlite", path)
	_, err = must(t, db, err).Exec(statements)
	db.Close()
	return readFile(t, must(t, path, err))
}

// The fixture was written by the first release. It must never be regenerated.
func TestVersion1Opens(t *testing.T) {
	session := connect(t, fileWith(t, readFile(t, "testdata/version1.mcp-chat")))
	got, text := call[page](t, session, "get_recent_messages", `{}`)
	want := page{Total: 3, Room: "5GHUFT25VY4TQBNAQK5EPYZ4UE", Messages: []message{
		{1, time.UnixMilli(1798902509173).UTC(), "ada", true, "Is the build green?"},
		{2, time.UnixMilli(1798902509174).UTC(), "ci", false, "Yes.\nAll 212 tests passed."},
		{3, time.UnixMilli(1798902509180).UTC(), "José", true, "ありがとう 🎉"},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if line := `#2 2027-01-02T15:08:29Z agent "ci": "Yes.\nAll 212 tests passed."`; !strings.Contains(text, "\n"+line+"\n") {
		t.Errorf("the text lacks %s:\n%s", line, text)
	}
	retried := send(t, session, draft{User: "ada", Text: "Is the build green?", IsHuman: true, RetryKey: "first"})
	if added := send(t, session, draft{User: "ada", Text: "more"}); retried != 1 || added != 4 {
		t.Errorf("a retry got the number %d and a new message %d", retried, added)
	}
}

func TestAFileThatWeCannotUseIsLeftAlone(t *testing.T) {
	ours := readFile(t, "testdata/version1.mcp-chat")
	const foreign, pageSize = "not a docagent chat history", 4096
	for name, test := range map[string]struct {
		content []byte
		want    string
	}{
		"one byte":         {[]byte("\n"), foreign},
		"JSON":             {bytes.Repeat([]byte(`{"user":"ada","message":"hi"}`+"\n"), 9), foreign},
		"another database": {edited(t, nil, "PRAGMA journal_mode = WAL; CREATE TABLE messages (id, body)"), foreign},
		"a later version":  {edited(t, ours, "PRAGMA user_version = 2"), "format version 2 and this docagent reads up to 1"},
		"cut short":        {ours[:pageSize+100], "damaged"},
		"overwritten":      {append(ours[:2*pageSize:2*pageSize], bytes.Repeat([]byte{0xff}, len(ours)-2*pageSize)...), "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			path := fileWith(t, test.content)
			if _, err := Open(path); err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), path) {
				t.Errorf("got %v, want an error with the path and %q", err, test.want)
			}
			entries, err := os.ReadDir(filepath.Dir(path))
			if len(must(t, entries, err)) != 1 || !bytes.Equal(readFile(t, path), test.content) {
				t.Errorf("the file changed or has company: %v", entries)
			}
		})
	}
}

func TestANewHistoryIsPrivateAndSynced(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "50% #1 & more")
	path := filepath.Join(must(t, dir, os.Mkdir(dir, 0o700)), FileName)
	s, err := openStore(path)
	defer must(t, s, err).close()

	// A killed process loses nothing even without a sync, so no other test would notice.
	const extra = 3
	var synchronous int
	if err := s.db.QueryRow("PRAGMA synchronous").Scan(&synchronous); err != nil || synchronous != extra {
		t.Errorf("synchronous is %d (%v)", synchronous, err)
	}
	info, err := os.Stat(path)
	if mode := must(t, info, err).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the file has mode %o", mode)
	}
	wantNoWriteAheadLog(t, path)
}

// wantNoWriteAheadLog checks the header's write version, which is 2 for such a log.
func wantNoWriteAheadLog(t *testing.T, path string) {
	t.Helper()
	if others, _ := filepath.Glob(path + "-*"); readFile(t, path)[18] != 1 || len(others) > 0 {
		t.Errorf("the history uses a write-ahead log, or has %q beside it", others)
	}
}

// The fixtures are what a server of the first release left when it was killed.
// Every message is in the log. They must never be regenerated.
func TestVersion1OpensWithItsWriteAheadLog(t *testing.T) {
	path := fileWith(t, readFile(t, "testdata/killed.mcp-chat"))
	must(t, path, os.WriteFile(path+"-wal", readFile(t, "testdata/killed.mcp-chat-wal"), 0o600))
	got, _ := call[page](t, connect(t, path), "get_recent_messages", `{}`)
	if got.Total != 2 || got.Messages[0].Text != "one" || got.Messages[1].Text != "two" {
		t.Errorf("got %+v", got)
	}
	wantNoWriteAheadLog(t, path)
}

func TestAHistoryIsSharedWithAServerOfTheFirstRelease(t *testing.T) {
	path := fileWith(t, readFile(t, "testdata/version1.mcp-chat"))
	older, err := sql.Open("sqlite", path)
	defer must(t, older, err).Close()
	count := func() (count int) {
		err := older.QueryRow("SELECT count(*) FROM messages").Scan(&count)
		return must(t, count, err)
	}
	before := count()
	send(t, connect(t, path), draft{User: "ada", Text: "more"})
	if after := count(); after != before+1 {
		t.Errorf("it saw %d messages, and then %d", before, after)
	}
}

func TestAFullDiskRefusesTheMessageAndLeavesNoGap(t *testing.T) {
	s, err := openStore(newPath(t))
	defer must(t, s, err).close()
	if _, err := s.db.Exec("PRAGMA max_page_count = 8"); err != nil {
		t.Fatal(err)
	}
	if _, err := s.add(t.Context(), draft{User: "ada", Text: strings.Repeat("x", maxMessageBytes)}); err == nil || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("a message that cannot fit gave %v", err)
	}
	if number, err := s.add(t.Context(), draft{User: "ada", Text: "short"}); number != 1 || err != nil {
		t.Errorf("the next message got the number %d (%v)", number, err)
	}
}
