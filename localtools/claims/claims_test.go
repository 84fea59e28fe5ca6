package claims_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"docagent/internal/mask"
	"docagent/localtools"
)

func TestClaims(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want []string // line, context and claim
	}{
		"wrapped prose": {
			"The board met in March and agreed to buy the plant from\nAcme Inc. for a fair price. Nobody was against the\npurchase.",
			[]string{"1||The board met in March and agreed to buy the plant from Acme Inc. for a fair price.", "2||Nobody was against the purchase."},
		},
		"a line each": {
			"Payment is due within thirty days of the date of the invoice\nLiability is capped at one year's fees\nnotice must be in writing",
			[]string{"1||Payment is due within thirty days of the date of the invoice", "2||Liability is capped at one year's fees", "3||notice must be in writing"},
		},
		"a pronoun": {
			"# Acme\n\nMara Quist leads the firm. She joined in 2019. Her deputy is Tom Reed.",
			[]string{"3|Acme|Mara Quist leads the firm.", "3|Acme > Mara Quist leads the firm.|She joined in 2019.", "3|Acme > Mara Quist leads the firm. > She joined in 2019.|Her deputy is Tom Reed."},
		},
		"items": {
			"The contract must have:\n\n1. a cap on all liability\n2. a [named](https://example.com/a) court for disputes\n\nFees are fixed for a year.",
			[]string{"3|The contract must have:|a cap on all liability", "4|The contract must have:|a named court for disputes", "6||Fees are fixed for a year."},
		},
		"rows":      {"| Year | Sales |\n|---|---|\n| 2020 | 12 |", []string{"3|| Year | Sales ||| 2020 | 12 |"}},
		"no claims": {"# Title\n\nIs it so?\n\n```\nx = 1.\n```\n\n`make all`\n\n---\n\n![chart](a.png)\n[picture: Sales rose by 12% in 2024.]", nil},
		"Chinese":   {"公司有十四个仓库。收入增长了吗？", []string{"1||公司有十四个仓库。"}},
	} {
		draft, err := localtools.DraftOf(t.Context(), test.text, mask.Masker{})
		var got []string
		for _, c := range draft.Claims {
			got = append(got, fmt.Sprintf("%d|%s|%s", c.Line, c.Context, c.Text))
			if written := draft.Text[c.Start:c.End]; written[0] != c.Text[0] || !strings.HasSuffix(written, c.Text[len(c.Text)-5:]) {
				t.Errorf("%s: the place of %q holds %q", name, c.Text, written)
			}
		}
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestLongTextIsRefused(t *testing.T) {
	_, err := localtools.DraftOf(t.Context(), strings.Repeat("It is so.\n", 60_000), mask.Masker{})
	if err == nil || !strings.Contains(err.Error(), "split it") {
		t.Errorf("got %v", err)
	}
}

func TestBlankLinesCountTowardsTheLimit(t *testing.T) {
	_, err := localtools.DraftOf(t.Context(), "It rose."+strings.Repeat("\n", 500_000)+"It fell.", mask.Masker{})
	if err == nil || !strings.Contains(err.Error(), "limit of 500 kB") {
		t.Errorf("got %v", err)
	}
}
