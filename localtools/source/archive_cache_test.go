package source

import (
	"bytes"
	"encoding/gob"
	"os"
	"testing"

	"docagent/internal/version"
)

// Two builds of one version may have different rules for what is left out.
func TestAnotherBuildsListIsNotUsed(t *testing.T) {
	cache, files := listCache{t.TempDir(), "/a.tar", 1}, []File{{Path: "a.md"}}
	cache.store(files)
	if _, ok := cache.load(); !ok {
		t.Fatal("this build's list was not used")
	}
	var other bytes.Buffer
	check(t, gob.NewEncoder(&other).Encode(cachedList{version.String(), cache.stamp, files}))
	check(t, os.WriteFile(cache.path(), other.Bytes(), 0o600))
	if _, ok := cache.load(); ok {
		t.Error("a list that names only the version was used")
	}
}
