// Package mdcode tells the Markdown code in a model's reply from its prose.
package mdcode

import (
	"regexp"
	"strings"
	"sync"
)

var code = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?ms)^[ \t>]*```.*?(?:^[ \t>]*```|\\z)|^[ \t>]*~~~.*?(?:^[ \t>]*~~~|\\z)|``[^\n]+?``|`[^`\n]+`")
})

// Blank replaces code blocks and code spans by spaces, so that every offset stays.
func Blank(text string) string {
	if !strings.ContainsAny(text, "`~") {
		return text
	}
	return code().ReplaceAllStringFunc(text, func(code string) string { return strings.Repeat(" ", len(code)) })
}

// Unwrap returns what is inside text, if all of it is one piece of code.
func Unwrap(text string) string {
	if strings.HasPrefix(text, "```") && strings.HasSuffix(text, "```") {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.Trim(text, "` \r\n")
}
