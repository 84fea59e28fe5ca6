package main

import (
	"fmt"
	"strings"
	"time"
)

// table starts a Markdown table.
func table(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

// row prints one row of the current table.
func row(cells ...any) {
	for _, cell := range cells {
		if d, ok := cell.(time.Duration); ok {
			cell = roughly(d)
		}
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

func roughly(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.3g s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}

// ratio says how many times larger a is than b.
func ratio[T ~int | ~int64 | ~float64](a, b T) string {
	return fmt.Sprintf("%.1fx", float64(a)/float64(b))
}
