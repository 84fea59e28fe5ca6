package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"docagent/internal/config"
	"docagent/internal/passage"
	"docagent/localtools"
)

// takeSourceArguments makes sources of the files and folders that follow a
// quoted question, and returns the words that are left.
func (a *app) takeSourceArguments(arguments []string) (question []string, err error) {
	if len(arguments) < 2 {
		return arguments, nil
	}
	if !isWholeQuestion(arguments[0]) {
		a.warnOfFileAsWord(arguments)
		return arguments, nil
	}
	question = []string{arguments[0]}
	for _, argument := range arguments[1:] {
		switch {
		case passage.IsURL(argument):
			return nil, usageError("an address follows the question; put -d before it to read it, or move it inside the quotes")
		case exists(argument), looksLikePath(argument): // a mistyped one must not become words
			a.settings.AddSource(argument)
		default:
			question = append(question, argument)
		}
	}
	return question, nil
}

// isWholeQuestion also knows the scripts that put no spaces between words.
func isWholeQuestion(argument string) bool {
	return strings.ContainsFunc(argument, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	})
}

func looksLikePath(argument string) bool {
	if dir := filepath.Dir(argument); argument == localtools.Stdin || dir != "." && dir != "/" && exists(dir) {
		return true
	}
	return regexp.MustCompile(`^[^\s]*[\pL\d*}\])_-]\.[A-Za-z][A-Za-z\d]{1,7}$|^[^\n]{1,100}\.(?i:pdf|docx|xlsx|pptx)$`).MatchString(argument)
}

// warnOfFileAsWord speaks up when the answer will not come from a file that the question names.
func (a *app) warnOfFileAsWord(arguments []string) {
	if a.settings.Get(config.Docs).Origin == config.Flag {
		return
	}
	for _, word := range arguments {
		if info, err := os.Stat(word); filepath.Ext(word) != "" && err == nil && info.Mode().IsRegular() {
			a.warn("%s counts as a word of the question; to ask that file, put -d before it", word)
			return
		}
	}
}

// readsStdin reports whether standard input is one of the sources.
func (a *app) readsStdin() bool { return a.settings.HasSource(localtools.Stdin, "/dev/stdin") }
