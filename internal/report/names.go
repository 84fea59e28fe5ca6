package report

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"docagent/internal/passage"
	"docagent/localtools/source"
)

// names keep the reader from learning where the documents are kept. A path that starts
// outside the working folder shrinks to as much of its end as tells it from the others.
type names struct {
	short map[string]string
	// inText shortens those paths wherever they stand, and inMessage those of their neighbours too.
	inText, inMessage *strings.Replacer
	// elsewhere matches any other absolute path, and any server's address.
	elsewhere *regexp.Regexp
}

func namesOf(paths []string) names {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	sharing := map[string]int{}
	for _, name := range paths {
		for _, ending := range endingsOf(name) {
			sharing[ending]++
		}
	}
	short, folders := map[string]string{}, map[string]string{}
	for _, name := range paths {
		if !isOutside(name) || strings.Trim(name, `./\`) == "" { // which any text may have
			continue
		}
		for _, ending := range endingsOf(name) {
			short[strings.TrimSuffix(name, "/")] = ending
			if sharing[ending] == 1 {
				break
			}
		}
		if folder := path.Dir(filepath.ToSlash(name)); folder != "/" {
			folders[folder+"/"] = ""
		}
	}
	inText := maps.Clone(short)
	if home, err := os.UserHomeDir(); err == nil && filepath.Dir(home) != home {
		inText[home+string(filepath.Separator)] = "~/"
	}
	maps.Copy(folders, inText)
	return names{
		short: short, inText: longestFirst(inText), inMessage: longestFirst(folders),
		elsewhere: regexp.MustCompile(`(^|[\s"'(])(?:~|\.\.|[A-Z]:)?[/\\]\S+[/\\]|\w+://[^\s"]+|(?:\b[\w-]+(?:\.[\w-]+)*\.\d+|localhost|\[[\da-f:]+\]):\d+`),
	}
}

// foldersOfGlobs lets the paths of a glob's files be shortened, though they are not cited.
func foldersOfGlobs(sources []string) (folders []string) {
	for _, name := range sources {
		if source.IsGlob(name) {
			folder, _ := source.SplitGlob(name)
			folders = append(folders, folder)
		}
	}
	return folders
}

func isOutside(name string) bool {
	return name != "" && !passage.IsURL(name) && !filepath.IsLocal(name)
}

// endingsOf returns a path's last element, then its last two, and so on, as far as the home folder.
func endingsOf(name string) (endings []string) {
	if home, err := os.UserHomeDir(); err == nil {
		name = strings.TrimPrefix(name, home+string(filepath.Separator))
	}
	elements := strings.Split(strings.Trim(filepath.ToSlash(name), "/"), "/")
	for i := range slices.Backward(elements) {
		endings = append(endings, strings.Join(elements[i:], "/"))
	}
	return endings
}

func longestFirst(replacements map[string]string) *strings.Replacer {
	var pairs []string
	for _, old := range slices.SortedFunc(maps.Keys(replacements), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, old, replacements[old])
	}
	return strings.NewReplacer(pairs...)
}

func (n names) of(name string) string {
	switch {
	case passage.IsURL(name):
		return withoutPassword(name)
	case isOutside(name):
		return cmp.Or(n.short[strings.TrimSuffix(name, "/")], filepath.Base(name))
	}
	return name
}

func withoutPassword(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return address
	}
	parsed.User = nil
	return parsed.String()
}

// within hides the folders and servers in a message. One that starts with a page's address is about that page.
func (n names) within(message string) string {
	lead := ""
	if passage.IsURL(strings.TrimPrefix(message, `"`)) {
		lead, message, _ = strings.Cut(message, " ")
		lead = withoutPassword(strings.ReplaceAll(lead, `"`, "")) + " "
	}
	return lead + n.elsewhere.ReplaceAllString(n.inMessage.Replace(message), "$1…")
}
