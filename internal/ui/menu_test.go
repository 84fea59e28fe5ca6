package ui

import (
	"context"
	"fmt"
	"testing"

	"docagent/internal/ptytest"
)

func TestMenuFiltersAsYouType(t *testing.T) {
	p := atTerminal(t, func() {
		choices := []Choice{{"other", "not tool-49"}}
		for n := 499; n > 0; n-- {
			choices = append(choices, Choice{fmt.Sprint("tool-", n), "does\nthings"})
		}
		menu := Menu{Title: "Tools"}
		for {
			chosen, err := menu.Choose(context.Background(), choices)
			if err != nil {
				fmt.Println(err)
				return
			}
			fmt.Println("chose", choices[chosen].Name)
		}
	})
	p.Expect("500 of 500")
	p.Type("TOOL-49")
	p.Expect("┃ > tool-49   does things\n┃   tool-499  does things")
	p.Expect("┃   other     not tool-49\n12 of 500")
	p.Type(ptytest.Enter, ptytest.Down, ptytest.Enter, "zzz", ptytest.Enter)
	p.Expect("nothing here")
	p.Type(ptytest.Esc)
	p.Expect("500 of 500")
	p.Type(ptytest.Esc)
	p.Wait()
	if got, want := p.Screen(), "chose tool-49\nchose tool-48\ncancelled"; got != want {
		t.Errorf("the screen is %q, want %q", got, want)
	}
}
