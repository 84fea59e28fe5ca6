package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"docagent/internal/llm/llmtest"
)

func init() {
	suites["whole"] = suite{"the tokens of ask --whole, against the limits of Groq's free plan", wholeSuite}
}

func wholeSuite(b *bench) error {
	corpus, _, err := b.dataset("long-pdfs")
	if err != nil {
		return err
	}
	// The model thinks a little, and then uses every word that it is allowed.
	allowance := regexp.MustCompile(`(\d+) words`)
	wordy := func(request llmtest.Request) llmtest.Reply {
		words := 200
		if m := allowance.FindStringSubmatch(request.Messages[0].Text()); m != nil {
			words, _ = strconv.Atoi(m[1])
		}
		return llmtest.Reply{Reasoning: thinking, Text: strings.Repeat("notes ", words) + "[1]"}
	}

	table("Document", "Its tokens", "Model calls", "413s", "Tokens spent", "Ratio")
	for _, name := range []string{"Independents-Report.pdf", "2312.10997v5.pdf", "COSTCO_2021_10K.pdf", "NIKE_2021_10K.pdf"} {
		path := filepath.Join(corpus, name)
		text, err := run(b.docagent("read", path))
		if err != nil {
			return err
		}
		own := len(regexp.MustCompile(`(?m)^\s*\d+\t`).ReplaceAllString(text, "")) / 4
		plan := &llmtest.FreePlan{Minute: planClock}
		model := llmtest.NewServer(plan.Limit(wordy))
		_, err = run(b.docagent("ask", "--whole", "--no-log", "--base-url", model.URL, "-d", path, "Summarise this document."))
		model.Close()
		if err != nil {
			return err
		}
		tally := plan.Tally()
		row(name, own, tally.Served, tally.TooLarge, tally.Tokens, fmt.Sprintf("%.2f", float64(tally.Tokens)/float64(own)))
	}
	return nil
}
