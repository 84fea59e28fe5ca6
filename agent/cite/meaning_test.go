package cite

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"docagent/internal/display"
	"docagent/internal/passage"
)

// shownTexts makes each text the only passage of a document.
func shownTexts(question string, texts ...string) *Shown {
	s := &Shown{}
	s.AddAsked(question)
	for i, text := range texts {
		s.Add(i+1, excerptOf(fmt.Sprint(i+1, ".md"), 1, text))
	}
	return s
}

func excerptOf(path string, line int, text string) display.Excerpt {
	return display.Excerpt{Passage: passage.Passage{Path: path, StartLine: line, EndLine: line + strings.Count(text, "\n"), Text: text}}
}

func TestRecordedAnswers(t *testing.T) {
	file, err := os.Open("testdata/answers.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var test struct {
			Document, Answer string
			Supported        bool
		}
		if err := decoder.Decode(&test); err != nil {
			t.Fatal(err)
		}
		if answer := shownTexts("", test.Document).Check(test.Answer); (answer.Unsupported == nil) != test.Supported {
			t.Errorf("%q became %q", test.Answer, answer.Text)
		}
	}
}

// Each part of testdata/meanings.txt is a document, and then answers that are right (+) or wrong (-).
// A line that starts with ? is the question of the answers that follow it.
func TestMeanings(t *testing.T) {
	data, err := os.ReadFile("testdata/meanings.txt")
	if err != nil {
		t.Fatal(err)
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(string(data), "\r", ""), "\n====\n") {
		document, answers, _ := strings.Cut(part, "\n----\n")
		question := ""
		for line := range strings.Lines(answers) {
			text := strings.ReplaceAll(strings.TrimSpace(line[1:]), "¶", "\n")
			if line[0] == '?' {
				question = text
				continue
			}
			answer := shownTexts(question, document).Check(text + " [1]")
			if (answer.Unsupported == nil) != (line[0] == '+') {
				t.Errorf("%c %s%s", line[0], answer.Text, reasonsOf(answer))
			}
		}
	}
}

func reasonsOf(answer Answer) (reasons string) {
	for _, c := range answer.Claims {
		if c.Reason != "" {
			reasons += "\n" + c.Reason
		}
	}
	return reasons
}

const results = "Results (in millions of dollars)\n\n| | 2024 | 2023 |\n|---|---|---|\n| Net sales | $8,412 | $7,930 |\n| Cost of sales | 5,106 | 4,877 |\n| Net income (loss) | (318) | 642 |"

func TestReasonsSayWhatTheSourceHas(t *testing.T) {
	for reply, want := range map[string]string{
		"Net sales were $7,930 million in 2024 [1].": `in [1] that is row "Net sales", column "2023", while row "Net sales", column "2024" has $8,412`,
		"Net sales were $8,412 billion [1].":         `[1] has $8,412 in row "Net sales", column "2024", in units of 1000000`,
		"It made a profit of $318 million [1].":      "in [1] it is a loss",
		"The fee is €25 [2].":                        `[2] has "$25 a seat"`,
		"So 8,412 - 7,930 = 492 [1].":                "your arithmetic gives 482",
		"Costs fell from 4,877 to 5,106 [1].":        "from 4,877 to 5,106 is a rise",
		"Net sales were $8,412 million [2].":         "it stands in [1], which is not cited for it",
	} {
		if got := reasonsOf(shownTexts("", results, "It is $25 a seat.").Check(reply)); got != "\n"+want {
			t.Errorf("%q: got %q", reply, got)
		}
	}
}

func TestClaimsHaveSpansVerdictsAndGrounds(t *testing.T) {
	s := shownTexts("And for 3 seats?", results, "Seats\nA seat is $25. Refunds are never given.")
	answer := s.Check(" 【1†L5】 Sales were $8.4 billion【1】, up 6.1% from $7,930 million [1]. 3 seats at $26 【2】 are 9 (my count): “refunds are never given” [2].")
	var got []string
	for _, c := range answer.Claims {
		line, _ := c.Ground.Lines()
		got = append(got, fmt.Sprintf("%s %s %d:%d %s", answer.Text[c.Start:c.End], c.Verdict, c.Ground.Number, line, c.Ground.Passage.Text[c.Ground.Start:c.Ground.End]))
	}
	want := "$8.4 billion checked 1:5 $8,412|6.1% derived 0:0 |$7,930 million checked 1:5 $7,930|3 asked 0:0 |$26 unsupported 0:0 |9 declared 0:0 |" +
		"“refunds are never given” checked 2:2 Refunds are never given"
	if strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestCheckTextTakesNobodysWord(t *testing.T) {
	const text = "Net sales were $8,412 million [7], in 41 shops (my count)."
	claims := CheckText(text, []display.Excerpt{excerptOf("a.md", 1, results)})
	if len(claims) != 2 || claims[0].Verdict != Checked || claims[1].Verdict != Unsupported || text[claims[1].Start:claims[1].End] != "41" {
		t.Errorf("got %+v", claims)
	}
}

func TestFindQuotation(t *testing.T) {
	p := excerptOf("a.md", 10, "Terms\nThe tenant is **unable** to\nsublet. The fee is $1.50, or 15%.")
	for quoted, want := range map[string]string{
		"the tenant is unable to sublet": "11-12", "The tenant … sublet": "11-12", "fee is $1.50": "12-12", "Terms": "10-10",
		"able to sublet": "", "fee is €1.50": "", "fee is $150": "", "fee is $1": "", "50, or 15%": "", "sublet … tenant": "", "…": "", "a.md": "",
	} {
		got := ""
		if ground, ok := FindQuotation(quoted, p); ok {
			first, last := ground.Lines()
			got = fmt.Sprint(first, "-", last)
		}
		if got != want {
			t.Errorf("%q: got %q", quoted, got)
		}
	}
}

func TestPipedDraftDoesNotSupportItself(t *testing.T) {
	draft := excerptOf("stdin", 1, "Membership fees were $3,787 million.")
	draft.Source, draft.Verbatim = passage.Stdin, true
	var s Shown
	s.Add(1, draft)
	if answer := s.Check("It says $3,787 million."); answer.Unsupported != nil {
		t.Errorf("with no other source: %q", answer.Text)
	}
	s.Add(2, excerptOf("report.md", 1, "Membership fees were $3,877 million."))
	for reply, passes := range map[string]bool{
		"The report confirms $3,787 million [2].":                                     false,
		"The report confirms $3,787 million.":                                         false,
		"The draft says $3,787 million [1]. The report confirms $3,787 million [2].":  false,
		"The draft says $3,787 million [1], but the report says $3,877 million [2].":  true,
		"The draft says $3,787 million [1]. It should be $3,877, not $3,787 [2].":     true,
		"The draft has $3,787 million [1]. The report has $3,877 million, $90M more.": false,
	} {
		answer := s.Check(reply)
		if (answer.Unsupported == nil) != passes || strings.Count(answer.Text, "[1]") != strings.Count(reply, "[1]") {
			t.Errorf("%q became %q", reply, answer.Text)
		}
	}
}

func TestRowsOfOneTableInSeveralExcerpts(t *testing.T) {
	var s Shown
	for i, text := range []string{"Net sales | 8,412 | 7,930", "Cost of sales | 5,106 | 4,877"} {
		p := excerptOf("a.pdf", 10+5*i, text)
		p.Header = []passage.Line{{Number: 3, Text: "(in millions)"}, {Number: 4, Text: "| 2024 | 2023"}}
		s.Add(i+1, p)
	}
	for reply, passes := range map[string]bool{
		"Net sales were $8,412 million in 2024 [1].": true, "Net sales were $5,106 million [2].": false,
		"Net sales were $7,930 million in 2024 [a.pdf:10].": false, "Net sales were $8,412 [1].": false,
	} {
		if answer := s.Check(reply); (answer.Unsupported == nil) != passes {
			t.Errorf("%q became %q", reply, answer.Text)
		}
	}
}

func TestFieldsComeFromTheirCells(t *testing.T) {
	for values, want := range map[string]string{
		`{"net_sales_2024": 8412, "cost_of_sales": 5106000000, "net_income": -318}`: "",
		`{"net_sales_2024": 7930}`: "7930", `{"cost_of_sales": "$8,412 million"}`: "$8,412 million", `{"net_income": 318}`: "318",
	} {
		answer := shownTexts("", results).Locate([]byte(values))
		last := answer.Claims[len(answer.Claims)-1]
		if strings.Join(answer.Unsupported, ";") != want || want != "" && values[last.Start:last.End] != want {
			t.Errorf("%s: got %q%s", values, answer.Unsupported, reasonsOf(answer))
		}
	}
}

func TestFewPercentagesPassByChance(t *testing.T) {
	passed, tries := 0, 0
	for _, words := range []string{"a rise of", "a share of", "so"} {
		for percent := 10; percent < 100; percent++ {
			reply := fmt.Sprintf("Net sales were $8,412 million and $7,930 million, and cost of sales $5,106 million and $4,877 million, %s %d%% [1].", words, percent)
			tries++
			if shownTexts("", results).Check(reply).Unsupported == nil {
				passed++
			}
		}
	}
	if passed*40 > tries {
		t.Errorf("%d of %d passed", passed, tries)
	}
}

// BenchmarkCheck has the answer and the table grow together. One figure in four is wrong, and one is derived.
func BenchmarkCheck(b *testing.B) {
	for _, rows := range []int{1, 10, 100, 1000} {
		var table, reply strings.Builder
		table.WriteString("| Shop | 2024 | 2023 |\n")
		for i := range rows {
			now, before := 20011+i*37, 19003+i*31
			fmt.Fprintf(&table, "| Shop s%d | %d | %d |\n", i, now, before)
			fmt.Fprintf(&reply, "Shop s%d rose from %d to %d, by %.2f%%, with %d.5 left [1]. ", i, before, now, 100*float64(now-before)/float64(before), 700001+i)
		}
		s := shownTexts("How did the shops do?", table.String())
		b.Run(fmt.Sprint(4*rows, " figures"), func(b *testing.B) {
			for b.Loop() {
				s.Check(reply.String())
			}
		})
	}
}

func BenchmarkCheckOneRow(b *testing.B) {
	for _, cells := range []int{50, 500, 5000} {
		row := "| Loads |"
		for i := range cells {
			row += fmt.Sprintf(" %d kg |", 101+37*i)
		}
		s := shownTexts("", row)
		b.Run(fmt.Sprint(cells, " cells"), func(b *testing.B) {
			for b.Loop() {
				s.Check(row + " [1]")
			}
		})
	}
}

func TestSoundAnswersAreNotSentBack(t *testing.T) {
	const statement = "Item | 2021 | 2020\nNet income per common share: | |\nDiluted | $ 11.27 | $ 9.02\nShares used in calculation | |\nDiluted | 444,346 | 443,901"
	for _, tc := range []struct{ question, text, reply string }{
		{"", strings.Replace(statement, "Net income per common share", "Net income attributable to\nAcme", 1), "It earned $11.27 per diluted share [1]."},
		{"", "Aged 30-49: Americans 72%, Germans 35%.", "72% of Americans − 35% of Germans aged 30-49 = 37 [1]."},
	} {
		if answer := shownTexts(tc.question, tc.text).Check(tc.reply); answer.Unsupported != nil {
			t.Errorf("%q: %s", answer.Text, reasonsOf(answer))
		}
	}
	var part Shown
	page := excerptOf("a.pdf", 395, "6985")
	page.Score, page.GapAfter, page.Size.Lines = 1, true, 900
	part.Add(1, page)
	part.AddAsked("How many examples are on page 6985?")
	if answer := part.Check("Page 6985 [1] shows one complete example (my count)."); slices.Contains(answer.Unsupported, "6985") {
		t.Errorf("the page was taken for the count: %q", answer.Text)
	}
	if answer := shownTexts("", "It had 30 and lost 49.").Check("So 30-49 = 37 [1]."); answer.Unsupported == nil {
		t.Errorf("%q passed", answer.Text)
	}
}
