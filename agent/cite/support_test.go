package cite

import (
	"encoding/json"
	"strings"
	"testing"

	"docagent/internal/display"
	"docagent/internal/passage"
)

func shownReport() *Shown {
	s := &Shown{}
	s.AddAsked("What would 3 seats cost in FY2019?")
	for i, text := range []string{
		"(in thousands)\nYears ended December 31, | 2019 | 2018\nRevenue | 5,466,312 | 4,900,100\nCapital spending | (1,577) | (1,373)\nStock | 800 | 600\nMargin | 12.34% | 11.1%",
		"A function times out after 900 seconds, and two retries follow.\nIt costs $51.2 billion, or 25 euros a seat, for 0\\.75 cores and 13 disks.\nSince 2021-03-05, \"refunds are  *never*\ngiven for sale items\", says [the policy](https://a.example/7).",
		"Der Umsatz betrug 1.234,5 Millionen Euro am 7. Mai 2020. Version 3.2.2 hält 30 Tage.",
		"id,total\n17,337,744\n该公司有二十五名员工，收入3.5亿元。",
	} {
		s.Add(i+1, display.Excerpt{Passage: passage.Passage{Path: []string{"report.md", "a.md", "b.md", "c.csv"}[i], StartLine: 10*i + 1, EndLine: 10*i + 1 + strings.Count(text, "\n"), Text: text}})
	}
	return s
}

func TestSameValueInAnotherDressPasses(t *testing.T) {
	for _, reply := range []string{
		"Revenue was $5,466 million [1].", "Revenue was 5.5 billion [1].", "Revenue was $5.47B, or 5,466,312,000 dollars [1].", "About $5,500 million [1].",
		"It spent 1,577 [1].", "It spent $1.577 million, or -1577 thousand [1].", "The margin was 12.3%, so 12 percent, or 0.1234 [1].",
		"On 31 December 2018 [1].", "As of Dec. 31, 2019 [1].",
		"With 0.75 cores [2].", "After 15 minutes, with 2 retries [2].", "A 900-second limit [2].", "Since March 5th, 2021, or 05/03/2021, so in March 2021 [2].",
		"It says “Refunds are never given … sale items” [2].", "> refunds are never given [2]",
		"It was €1,234.5 million, or 1.23 billion, on May 7, 2020 [3].", "Version 3.2.2 keeps it for thirty days [3].",
		"The totals are 337 and 744 [4].", "25 staff and 350 million yuan [4].",
		"Three seats at 25 euros cost 75 [2].",
		"Spending rose from 1,373 to 1,577, by 204 or 14.9% [1].", "Together 1,577 and 1,373 make 2,950, on average 1,475 [1].",
		"The margin went from 11.1% to 12.34%, up 1.24 percentage points or 124 bps [1].",
		"365 × ((800 + 600) / 2) / 5,466,312 = 365 × 700 / 5,466,312 ≈ **0.0467** [1].",
		`\frac{5{,}466{,}312 - 4{,}900{,}100}{4{,}900{,}100} \times 100 \approx 11.56\% [1]`,
		"(5,466,312 / 4,900,100)^(1/2) − 1 = 0.0562 = 5.6% [1]",
		"1. Open `port 8080` in us-east-1 on EC2, as the 10-K says.\n2. See https://a.example/99 [2].\n```\nx = 77\n```",
		"There are 41 files (my count), of 9 GB (my estimate).", "There are 4 ways:\n- a\n- b\n- c\n- d", "It costs $51.2 billion.",
	} {
		if answer := shownReport().Check(reply); answer.Unsupported != nil || answer.Text != reply {
			t.Errorf("%q\n became %q", reply, answer.Text)
		}
	}
}

func TestUnsupportedClaimsAreCaught(t *testing.T) {
	for reply, want := range map[string]string{
		"It costs $87.3 billion [2].":             "$87.3 billion",
		"It costs $87.3 billion.":                 "$87.3 billion",
		"It costs $51.2 million [2].":             "$51.2 million",
		"Revenue was $5,466,312 million [1].":     "$5,466,312 million",
		"Revenue was 5.4 billion [1].":            "5.4 billion",
		"After 900 minutes [2].":                  "900 minutes",
		"It has `901` disks [2].":                 "901",
		"It has 13.000 disks [2].":                "13.000",
		"So 1,577 / 1,373 = 1.25 (my count) [1].": "1.25",
		"It has 13 billion disks [2].":            "13 billion",
		"Five retries follow [2].":                "Five",
		"Since March 6, 2021 [2].":                "March 6, 2021",
		"Version 3.3.2 [3].":                      "3.3.2",
		`It says "refunds are always given" [2].`: `"refunds are always given"`,
		"From 1,373 to 1,577, so by 15.9% [1].":   "15.9%",
		"1,577 + 1,373 = 800 [1].":                "800",
		"1,578 + 1,373 = 2,951 [1].":              "1,578; 2,951",
		"The lease runs 17 years [2].":            "17 years",
	} {
		answer := shownReport().Check(reply)
		if got := strings.Join(answer.Unsupported, "; "); got != want || !strings.Contains(answer.Text, UnsupportedMark) {
			t.Errorf("%q: got %q in %q", reply, got, answer.Text)
		}
	}
}

func TestWrongCitationIsMendedWithinItsDocument(t *testing.T) {
	s := shownReport()
	s.Add(5, excerptOf("a.md", 40, "Other terms"))
	answer := s.Check("It costs $51.2 billion [5]. It times out after 900 seconds [3].")
	if want := "It costs $51.2 billion [5][2]. It times out after 900 seconds [unsupported] [3]."; answer.Text != want {
		t.Errorf("got %q", answer.Text)
	}
	FindKeyLines(answer.Text, answer.Citations, answer.Marks())
	if c := answer.Citations[1]; c.Number != 2 || c.KeyLine != 12 {
		t.Errorf("got %+v", c)
	}
}

func TestNotFound(t *testing.T) {
	for reply, want := range map[string]string{
		`NOT FOUND: nothing on "free parking".`: `nothing on "free parking".`,
		"**NOT FOUND:** Nothing.":               "Nothing.",
		"NOT FOUND: none for March 2001.":       "none for March 2001.",
		"NOT FOUND":                             "The documents do not say.",
	} {
		if answer := shownReport().Check(reply); !answer.NotFound || answer.Text != want || answer.Unsupported != nil {
			t.Errorf("%q: %+v", reply, answer)
		}
	}
}

func TestValuesAreLocated(t *testing.T) {
	answer := shownReport().Locate([]byte(`{"spending":[1577,1373],"rise":204,"rule":"never given","since":"2021-03-05","score":8.5,"mood":"calm","none":null}`))
	var got []string
	for _, c := range answer.Citations {
		got = append(got, c.Field+" "+c.byPath())
	}
	if want := "spending[0] [report.md:4], spending[1] [report.md:4], rule [a.md:13], since [a.md:13]"; strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
	if strings.Join(answer.Unsupported, ",") != "8.5" || answer.NotFound || !shownReport().Locate([]byte(`{"a":null}`)).NotFound {
		t.Errorf("got %+v", answer)
	}
}

func FuzzClaims(f *testing.F) {
	for _, seed := range []string{"$5,466 million [1] on 5. März 2020", "(1+2)/3 = 1 “a b” `3` 2020年3月", "> a\n1) x 二十 5 % [2]", results, "Sales rose from -$5 to €7m at 9:30 pm, 增长5万元 per day"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		s := shownReport()
		answer := s.Check(reply)
		if answer.Unsupported != nil && !strings.Contains(answer.Text, strings.TrimSpace(UnsupportedMark)) {
			t.Errorf("%q became %q", reply, answer.Text)
		}
		for _, c := range answer.Claims {
			if c.Start > c.End || c.End > len(answer.Text) || c.Ground.End > len(c.Ground.Passage.Text) {
				t.Errorf("%q has the claim %+v", reply, c)
			}
		}
		quoted, _ := json.Marshal(map[string]string{reply: reply})
		s.Locate(quoted)
		CheckText(reply, []display.Excerpt{excerptOf("a.md", 1, reply), excerptOf("a.csv", 1, reply)})
		CheckText("In 2024 sales rose by $5 million, from 7% at 9 am.", []display.Excerpt{excerptOf("a.md", 1, reply)})
		s.Add(5, display.Excerpt{Passage: passage.Passage{Path: "a", StartLine: 1, EndLine: 1 + strings.Count(reply, "\n"), Text: reply}})
		s.Check("It is 7 on 5 May, \"so they say\" [5].")
	})
}

func TestLocatedValueKeepsItsOrigin(t *testing.T) {
	s := &Shown{}
	s.Add(1, display.Excerpt{Passage: passage.Passage{Path: "orders.csv", SQL: "SELECT sum(n) FROM orders", Verbatim: true, StartLine: 1, EndLine: 2, Text: "sum(n)\n4498"}})
	s.Add(2, display.Excerpt{Passage: passage.Passage{Path: "scan.pdf", OCR: true, StartLine: 4, EndLine: 5, Text: "Fee\n731"}})
	cited := s.Locate([]byte(`{"total":4498,"fee":731}`)).Citations
	if len(cited) != 2 || cited[0].Location() != "orders.csv, by SELECT sum(n) FROM orders" || !cited[1].OCR || cited[1].StartLine != 5 {
		t.Errorf("got %+v", cited)
	}
}
