package runlog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/git-pkgs/gitignore"
)

// editingGitignore keeps the jobs of a batch from each adding the rule.
var editingGitignore sync.Mutex

// hideFromGit makes the .gitignore beside a log cover it, and keeps the rules
// that are there. Logs hold the documents' text, so they must not be committed
// by accident.
func hideFromGit(log string) error {
	editingGitignore.Lock()
	defer editingGitignore.Unlock()

	path := filepath.Join(filepath.Dir(log), ".gitignore")
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file, so git would not ignore the logs", path)
	}
	rules, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var matcher gitignore.Matcher
	matcher.AddPatterns(rules, "")
	if matcher.Match(filepath.Base(log)) {
		return nil
	}

	addition := prefix + "*" + suffix + "\n"
	switch {
	case len(rules) == 0: // the file is ours, so it hides itself too
		addition += ".gitignore\n"
	case !bytes.HasSuffix(rules, []byte("\n")):
		addition = "\n" + addition
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(addition)
	return cmp.Or(err, file.Close())
}
