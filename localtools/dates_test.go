package localtools

import (
	"fmt"
	"strings"
	"testing"

	"docagent/localtools/rank"
)

func message(sender, date, subject, body string) string {
	return fmt.Sprintf("From %s Mon Jan  1 00:00:00 2024\nFrom: %[1]s\nDate: %s\nSubject: %s\n\n%s\n\n", sender, date, subject, body)
}

// launchMail has more old messages that match well than a shortlist holds.
func launchMail() map[string]string {
	var box strings.Builder
	for i := range 150 {
		date := fmt.Sprintf("%d Jan 2024 09:%02d:00 +0000", i%28+1, i%60)
		box.WriteString(message("ann@example.org", date, "Launch date", fmt.Sprintf("The latest launch date is 3 March. Item %d of the launch plan.", i)))
		box.WriteString(message("cy@example.org", date, "Lunch", fmt.Sprintf("Table %d is booked.", i)))
		box.WriteString(message("cy@example.org", strings.Replace(date, "Jan", "Jun", 1), "Parking", fmt.Sprintf("Bay %d is free.", i)))
	}
	box.WriteString(message("bo@example.org", "20 Feb 2024 23:30:00 -0800", "Supplier", "The parts are late, so we have pushed the launch to 9 May."))
	return map[string]string{"inbox.mbox": box.String(), "plan.txt": "The launch needs a date."}
}

func TestTheNewestGoodMatchIsAmongTheHits(t *testing.T) {
	docs := docsOf(t, launchMail())
	for _, question := range []string{"What is the latest launch date?", "When is the launch?"} {
		for without, want := range map[string]bool{"": true, "newest": false} {
			found, err := docs.Search(t.Context(), rank.Query{Text: question, Limit: 3, Without: without})
			has := false
			for _, hit := range found.Hits {
				has = has || strings.Contains(hit.Text, "9 May") && hit.Dateline() == "2024-02-20 from bo@example.org"
			}
			if err != nil || has != want {
				t.Errorf("%q without %q: has the newest: %t (%v)", question, without, has, err)
			}
		}
		opening, err := docs.opening(t.Context(), question, 4000, false)
		if text := opening.String(); err != nil || !strings.Contains(text, "9 May") || !strings.Contains(text, "| 2024-02-20 from bo@example.org") {
			t.Errorf("%q opens with %s (%v)", question, text, err)
		}
	}
}

func TestTheNewestAnswerOutlastsLaterChatter(t *testing.T) {
	mail := launchMail()
	mail["inbox.mbox"] += message("ann@example.org", "21 Feb 2024 09:00:00 +0000", "Budget", "The launch budget goes up to 9,500.") +
		message("cy@example.org", "3 Mar 2024 09:00:00 +0000", "Re: Launch", "I will tell the printers.\n\nOn 2 Jan 2024, Ann wrote:\n> The launch is on 3 March, with a budget of 4,000.") +
		message("cy@example.org", "4 Mar 2024 09:00:00 +0000", "Launch budget", "The launch banners are ordered, within the budget.")
	mail["inbox.mbox"] += message("ann@example.org", "5 Jan 2024 09:00:00 +0000", "Office move", strings.Repeat("The office move is on 14 June. ", 3)) +
		strings.Repeat(message("cy@example.org", "6 Jan 2024 09:00:00 +0000", "Office move", "Desks for the office move are ordered."), 12) +
		message("bo@example.org", "7 Jan 2024 09:00:00 +0000", "Lift", "The lift is out, so the move slips to 11 July.")
	docs := docsOf(t, mail)
	for question, want := range map[string]string{"When is the office move?": "11 July", "When is the launch?": "9 May", "How much is the launch budget?": "9,500"} {
		if opening, err := docs.opening(t.Context(), question, 2500, false); err != nil || !strings.Contains(opening.String(), want) {
			t.Errorf("%q opens with %s (%v)", question, opening, err)
		}
	}
}

func TestADocumentHasTheDateThatItStates(t *testing.T) {
	files := map[string]string{
		"post.md":            "---\ntitle: Otters\nupdated: 2025-01-01\ndate: \"2024-03-05T10:00:00Z\"\n---\notter",
		"2020-01-01-both.md": "+++\ndate = 2024-04-06\n+++\notter",
		"2023-07-08 log.txt": "otter",
		"doubt.md":           "---\ndate: 3/4/2024\n---\notter",
		"nested.md":          "---\nevent:\n  date: 2024-01-01\n---\notter",
		"quoted.txt":         "Date: 2024-01-01\notter",
	}
	want := map[string]string{"post.md": "2024-03-05", "2020-01-01-both.md": "2024-04-06", "2023-07-08 log.txt": "2023-07-08"}
	found, err := docsOf(t, files).Search(t.Context(), rank.Query{Text: "otter", Limit: 10, PerDocument: true})
	if err != nil || len(found.Hits) != len(files) {
		t.Fatalf("got %d hits, %v", len(found.Hits), err)
	}
	for _, hit := range found.Hits {
		if hit.Date != want[hit.Path] {
			t.Errorf("%s is dated %q, want %q", hit.Path, hit.Date, want[hit.Path])
		}
	}
}

func TestSearchTakesAPeriodWhereThereAreDates(t *testing.T) {
	offers := func(docs *Docs) bool {
		return strings.Contains(string(docs.searchTool(t.Context()).Definition().Schema), "since")
	}
	docs := docsOf(t, launchMail())
	if !offers(docs) || offers(docsOf(t, map[string]string{"plan.txt": "launch"})) {
		t.Error("since must be offered for mail, and not for undated text")
	}
	for _, exact := range []bool{false, true} {
		result, err := docs.searchTool(t.Context()).Call(t.Context(), fmt.Appendf(nil, `{"query":"launch","exact":%t,"since":"2024-02","until":"2024-02-20"}`, exact))
		if err != nil || len(result.Passages) != 1 || !strings.Contains(result.Passages[0].Text, "9 May") {
			t.Errorf("got %s, %v", result, err)
		}
	}
}
