package config

import (
	"cmp"
	"os"
	"path/filepath"
)

// CacheDir returns the folder for indexes and extracted text. It is empty, for
// no cache, if the user has no home folder.
func (s *Settings) CacheDir() (string, error) {
	if named := s.Get(CacheDir); named.IsSet() {
		return named.Text, named.trustFolder("the cache folder")
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", nil
	}
	return filepath.Join(dir, "docagent"), nil
}

// LogDir returns the folder of the run logs.
func (s *Settings) LogDir() (string, error) {
	named := s.Get(LogDir)
	return cmp.Or(named.Text, DefaultLogDir), named.trustFolder("the log folder")
}

// HistoryFile returns where the lines typed in conversations are kept, or "" if they are not.
func (s *Settings) HistoryFile() string {
	if s.Get(NoLog).Bool() {
		return ""
	}
	return userFile("XDG_STATE_HOME", ".local/state", "history")
}

// userFile returns the path of a file of ours in one of the user's XDG folders,
// or "" if there is no home. Only the environment can move it, and never .env.
func userFile(variable, underHome, name string) string {
	dir := os.Getenv(variable)
	if !filepath.IsAbs(dir) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		dir = filepath.Join(home, underHome)
	}
	return filepath.Join(dir, "docagent", name)
}

func (v Value) trustFolder(kind string) error {
	return v.trust(place{kind: kind, name: v.Text, foreign: v.Origin == Dotenv && !underWorkingDir(v.Text)})
}

// underWorkingDir reports whether path, which need not exist yet, stays under
// the working folder once its links are followed.
func underWorkingDir(path string) bool {
	relative, err := filepath.Rel(resolve("."), resolve(path))
	return err == nil && filepath.IsLocal(relative)
}

// resolve makes path absolute and follows the links in the part that exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	if filepath.IsAbs(path) {
		return path
	}
	working, _ := os.Getwd()
	working, _ = filepath.EvalSymlinks(working)
	return filepath.Join(working, path)
}
