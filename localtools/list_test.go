package localtools

import (
	"fmt"
	"strings"
	"testing"
)

func TestListDocs(t *testing.T) {
	tool := docsOf(t, map[string]string{
		"team.md": strings.Repeat("x", 1600), "team/ada.md": "x", "team2/b.md": "", "logo.png": "x",
		"deploy": "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n",
	}).listTool()
	const all = "3 documents (2 unreadable files left out)\nteam.md\t2 kB\nteam/ada.md\t1 B\nteam2/b.md\t0 B"
	for arguments, want := range map[string]string{
		``:                             all,
		`{"folder":null,"page":null}`:  all,
		`{"folder":"/"}`:               all,
		`{"folder":"team/"}`:           "1 document\nteam/ada.md\t1 B",
		`{"folder":"/home/me/team"}`:   `error: "/home/me/team": outside the folder; nearest: team`,
		`{"path":null,"dir":"","":{}}`: all,
		`{"path":"team"}`:              `error: list_docs has no argument "path": it takes folder, page`,
		`{"page":2}`:                   "error: there is no page 2: the last is 1",
	} {
		if got := reply(t, tool, arguments); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", arguments, got, want)
		}
	}
	if got := reply(t, docsOf(t, nil).listTool(), "{}"); got != "0 documents" {
		t.Errorf("an empty folder gives %q", got)
	}
}

func TestSubfolderIsFoundHoweverItsAccentsAreStored(t *testing.T) {
	tool := docsOf(t, map[string]string{"hr/cafe\u0301/a.md": "x", "hr/cafe\u0301s/b.md": "x"}).listTool()
	if got := reply(t, tool, `{"folder":"hr/caf\u00e9"}`); got != "1 document\nhr/cafe\u0301/a.md\t1 B" {
		t.Errorf("got %s", got)
	}
}

func TestHugeFolderIsSummedUpAndPaged(t *testing.T) {
	files := map[string]string{"all/readme.md": "", "all/few/a.md": ""}
	for i := range 200 {
		files[fmt.Sprintf("all/many/%s-%d.md", strings.Repeat("n", 40), i)] = ""
	}
	tool := docsOf(t, files).listTool()
	const summary = "202 documents\nall/few/\t1 document\nall/many/\t200 documents\nall/readme.md\t0 B\nTo see inside a subfolder, pass it as folder."
	if got := reply(t, tool, "{}"); got != summary {
		t.Errorf("got %s", got)
	}

	var pages string
	for number, more := 1, true; more; number++ {
		page := reply(t, tool, fmt.Sprintf(`{"folder":"all/many","page":%d}`, number))
		if len(page) > listPageBytes+200 {
			t.Errorf("page %d has %d bytes", number, len(page))
		}
		pages += page
		more = strings.HasSuffix(page, fmt.Sprintf("pass page=%d.", number+1))
	}
	for name := range files {
		if count := strings.Count(pages, name); strings.Contains(name, "many") && count != 1 {
			t.Errorf("%s is listed %d times", name, count)
		}
	}
}
