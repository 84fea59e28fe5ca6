package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"docagent/internal/plaintext"
)

const (
	ignoreFile     = ".gitignore"
	maxIgnoreBytes = 4 << 20
)

// Hide makes the subfolder name of dir, with a rule that keeps all of it out of
// any walk. A cache may lie among the documents, and must not become one.
func Hide(dir, name string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if _, err := root.Lstat(name + "/" + ignoreFile); err == nil {
		return nil
	}
	return errors.Join(root.MkdirAll(name, 0o700), root.WriteFile(name+"/"+ignoreFile, []byte("*\n"), 0o600))
}

// ignoreRules are the .gitignore lines in force in one folder, outermost first.
type ignoreRules []ignoreRule

type ignoreRule struct {
	dir      string // where its file lies: empty, or ending in a slash
	glob     string
	suffix   string // like within, a part of glob that rules most paths out at once
	within   string
	anchored bool // matches the path below dir, not just the name
	dirOnly  bool
	negated  bool
}

// ignoreFiles remembers parsed files, as every open passes the same few.
type ignoreFiles struct{ byDir sync.Map }

type parsedIgnoreFile struct {
	stamp int64
	rules ignoreRules
}

// extend adds to outer the rules of root, whose place in the whole folder is dir.
func (files *ignoreFiles) extend(outer ignoreRules, root *os.Root, dir string) (ignoreRules, error) {
	own, err := files.load(root, dir)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errNotRegular):
		return outer, nil
	case err != nil:
		// Going on without the rules would show what they hide.
		return nil, fmt.Errorf("cannot read %s%s: %w", dir, ignoreFile, err)
	case len(outer) == 0:
		return own, nil
	}
	return slices.Concat(outer, own), nil
}

func (files *ignoreFiles) load(root *os.Root, dir string) (rules ignoreRules, err error) {
	info, err := root.Stat(ignoreFile)
	if err != nil {
		return nil, cause(err)
	}
	if known, ok := files.byDir.Load(dir); ok && known.(parsedIgnoreFile).stamp == Stamp(info) {
		return known.(parsedIgnoreFile).rules, nil
	}
	text, err := readIgnoreFile(root, info)
	if err != nil {
		return nil, err
	}
	for line := range strings.FieldsFuncSeq(fold(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if rule, ok := parseIgnoreRule(line); ok {
			rule.dir = fold(dir)
			rules = append(rules, rule)
		}
	}
	files.byDir.Store(dir, parsedIgnoreFile{Stamp(info), rules})
	return rules, nil
}

func readIgnoreFile(root *os.Root, info fs.FileInfo) (string, error) {
	if info.Size() > maxIgnoreBytes {
		return "", fmt.Errorf("larger than %d MB", maxIgnoreBytes>>20)
	}
	file, err := openRegular(root, ignoreFile, info)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxIgnoreBytes))
	if err != nil {
		return "", cause(err)
	}
	return plaintext.Decode(data)
}

func parseIgnoreRule(line string) (rule ignoreRule, ok bool) {
	glob := strings.TrimRight(line, " ")
	if glob == "" || glob[0] == '#' {
		return rule, false
	}
	if strings.HasSuffix(glob, `\`) && glob != line {
		glob += " "
	}
	glob, rule.negated = strings.CutPrefix(glob, "!")
	glob, rule.dirOnly = strings.CutSuffix(glob, "/")
	rule.anchored = strings.Contains(glob, "/")
	glob = strings.TrimPrefix(glob, "/")
	// Two places where git differs from doublestar: a/** is what lies inside a
	// but not a itself, and braces mean nothing.
	if strings.HasSuffix(glob, "/**") {
		glob += "/*"
	}
	glob = strings.ReplaceAll(strings.ReplaceAll(glob, `\{`, "{"), "{", `\{`)
	glob = strings.ReplaceAll(strings.ReplaceAll(glob, `\}`, "}"), "}", `\}`)
	rule.glob = glob
	rule.suffix = glob[strings.LastIndexAny(glob, `*?]\/`)+1:]
	rule.within = longestLiteral(glob)
	return rule, doublestar.ValidatePattern(glob)
}

// longestLiteral returns text that every match of glob contains.
func longestLiteral(glob string) (longest string) {
	glob, _, _ = strings.Cut(glob, "[")
	for literal := range strings.FieldsFuncSeq(glob, func(r rune) bool { return strings.ContainsRune(`*?\/`, r) }) {
		if len(literal) > len(longest) {
			longest = literal
		}
	}
	return longest
}

// ignore reports whether the last rule to match path excludes it. As in git,
// the folders above path must have been asked about first.
func (rules ignoreRules) ignore(path string, isDir bool) bool {
	if len(rules) == 0 {
		return false
	}
	path = fold(path)
	name := path[strings.LastIndexByte(path, '/')+1:]
	for i := len(rules) - 1; i >= 0; i-- {
		rule := &rules[i]
		if rule.dirOnly && !isDir || !strings.HasSuffix(name, rule.suffix) {
			continue
		}
		subject := name
		if rule.anchored {
			subject = strings.TrimPrefix(path, rule.dir)
		}
		if strings.Contains(subject, rule.within) && doublestar.MatchUnvalidated(rule.glob, subject) {
			return !rule.negated
		}
	}
	return false
}

// fold gives one spelling to the names that the file system takes for the
// same, so that SECRET.TXT is no way round a rule for secret.txt.
func fold(name string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(norm.NFC.String(name))
	}
	return name
}
