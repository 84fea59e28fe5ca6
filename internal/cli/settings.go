package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"
)

const (
	defaultDocs   = "./docs"
	defaultLogDir = "./logs"
)

// A setting is a value, and whether only .env vouches for it.
type setting struct {
	value      string
	fromDotenv bool
}

// setting looks at the flag, then the environment, then .env, then the fallback.
func (a *app) setting(c *cli.Context, flag, variable, fallback string) setting {
	if value := c.String(flag); value != "" {
		return setting{value: value}
	}
	if value := a.env.Get(variable); value != "" {
		return setting{value, a.env.FromDotenv(variable)}
	}
	return setting{value: fallback}
}

// errNoDefaultDocs means that no folder was named and ./docs does not exist.
var errNoDefaultDocs = usageError("there is no ./docs here; name a folder with -d DIR, or use -d . for this one")

// docsDir returns the documents' folder, which exists.
func (a *app) docsDir(c *cli.Context) (string, error) {
	if c.IsSet("docs") && c.String("docs") == "" {
		return "", usageError("--docs is empty; name a folder, or use -d . for this one")
	}
	named := a.setting(c, "docs", "DOCAGENT_DOCS", "")
	dir := named.value
	if dir == "" {
		dir = defaultDocs
	}
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && named.value == "":
		return "", errNoDefaultDocs
	case errors.Is(err, fs.ErrNotExist):
		return "", usageError("there is no folder %s; name one with -d DIR", dir)
	case err != nil:
		return "", usageError("cannot open the folder: %w", err)
	case !info.IsDir():
		return "", usageError("%s is a file; give -d its folder, or pipe the file in as context", dir)
	case named.fromDotenv && !underWorkingDir(dir):
		return "", usageError(".env names the folder %s, outside this one; pass --docs %[1]s to allow it", dir)
	case named.value == "" && !underWorkingDir(dir): // a cloned repository can bring a link, too
		return "", usageError("./docs links to a folder outside this one; pass --docs docs to allow it")
	}
	return dir, nil
}

// cacheDir returns the folder for indexes and extracted text.
func (a *app) cacheDir() (string, error) {
	if dir := a.env.Get("DOCAGENT_CACHE_DIR"); dir != "" {
		if a.env.FromDotenv("DOCAGENT_CACHE_DIR") && !underWorkingDir(dir) {
			return "", usageError(".env names the cache folder %s, outside this one; export DOCAGENT_CACHE_DIR to allow it", dir)
		}
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil { // no home folder: work without a cache
		return "", nil
	}
	return filepath.Join(dir, "docagent"), nil
}

func (a *app) logDir(c *cli.Context) (string, error) {
	dir := a.setting(c, "log-dir", "DOCAGENT_LOG_DIR", defaultLogDir)
	if dir.fromDotenv && !underWorkingDir(dir.value) {
		return "", usageError(".env names the log folder %s, outside this one; pass --log-dir %[1]s to allow it", dir.value)
	}
	return dir.value, nil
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
