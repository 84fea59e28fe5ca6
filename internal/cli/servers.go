package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"docagent/mcpclient"
)

// targets returns the servers that the flags name, which may be none.
func (a *app) targets(c *cli.Context) ([]mcpclient.Target, error) {
	var targets []mcpclient.Target
	for _, address := range distinct(c.StringSlice("remote")) {
		target, err := a.remoteTarget(c, address)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	if len(targets) == 0 && c.IsSet("header") {
		return nil, usageError("--header goes to --remote; add that, or put the header in the server's entry of --mcp-config")
	}
	for _, line := range distinct(c.StringSlice("stdio")) {
		words, err := mcpclient.SplitCommand(line)
		if err != nil {
			return nil, usageError(`--stdio %w; write it as --stdio "npx -y some-server"`, err)
		}
		targets = append(targets, commandTarget(words))
	}
	named, err := a.namedTargets(c)
	return append(targets, named...), err
}

func distinct(values []string) []string {
	var kept []string
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}

// commandTarget takes ~/ and leading NAME=value words as a shell would have,
// had they not been inside the flag's quotes.
func commandTarget(words []string) mcpclient.Target {
	home, err := os.UserHomeDir()
	for i, word := range words {
		if strings.HasPrefix(word, "~/") && err == nil {
			words[i] = home + word[1:]
		}
	}
	var target mcpclient.Target
	for len(words) > 1 {
		if name, _, assigns := strings.Cut(words[0], "="); !assigns || strings.ContainsAny(name, `/\`) {
			break
		}
		target.Env, words = append(target.Env, words[0]), words[1:]
	}
	target.Command, target.Args = words[0], words[1:]
	return target
}

// namedTargets returns the servers of --server, or else all those of --mcp-config.
func (a *app) namedTargets(c *cli.Context) ([]mcpclient.Target, error) {
	entries := map[string]mcpclient.Entry{}
	var enabled []string
	for _, path := range distinct(c.StringSlice("mcp-config")) {
		listed, err := mcpclient.ReadConfig(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, usageError("there is no file %s; give --mcp-config a file with mcpServers in it", path)
		} else if err != nil {
			return nil, usageError("%w", err)
		}
		for _, entry := range listed {
			if _, twice := entries[entry.Name]; twice {
				return nil, usageError("two config files name the server %q; rename one", entry.Name)
			}
			if entries[entry.Name] = entry; !entry.Disabled {
				enabled = append(enabled, entry.Name)
			}
		}
	}
	names := distinct(c.StringSlice("server"))
	if len(names) == 0 {
		if names = enabled; len(names) == 0 && len(entries) > 0 {
			return nil, usageError("every server of --mcp-config is disabled; name one with --server")
		}
	}

	targets := make([]mcpclient.Target, len(names))
	for i, name := range names {
		var err error
		if entry, listed := entries[name]; listed {
			targets[i], err = a.entryTarget(entry)
		} else if builtIn := []string{"docs", "users", "cypher"}; slices.Contains(builtIn, name) {
			targets[i], err = a.builtInTarget(c, name)
		} else {
			err = usageError("there is no server %q; use %s, or an entry of --mcp-config FILE", name, strings.Join(append(enabled, builtIn...), ", "))
		}
		if err != nil {
			return nil, err
		}
	}
	return targets, nil
}

func (a *app) entryTarget(entry mcpclient.Entry) (mcpclient.Target, error) {
	variables := a.trackVariables()
	target, err := entry.Target(mcpclient.Variables{Get: variables.get, ReadFile: readEnvFile})
	if err != nil {
		return target, usageError("%w", err)
	}
	if target.URL == "" {
		return target, nil
	}
	withoutDotenv := entry.Address(environment{}.Get)
	if secret := variables.firstExported(); secret != "" && !mcpclient.SameOrigin(target.URL, withoutDotenv) {
		return target, usageError("only .env gives the address of the server %q, so %s does not go there; export the variable in its \"url\" to allow it", entry.Name, secret)
	}
	return target, variables.keepModelKeysFrom(target)
}

func readEnvFile(path string) (map[string]string, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("cannot read its envFile: %w", err)
	}
	file, err := loadEnvironment(path)
	return file.dotenv, err
}

// builtInTarget runs one of our own servers as a child. It is handed only
// exported settings: it reads .env itself, and so knows which to trust less.
func (a *app) builtInTarget(c *cli.Context, name string) (mcpclient.Target, error) {
	self, err := os.Executable()
	if err != nil {
		return mcpclient.Target{}, err
	}
	target := mcpclient.Target{Name: name, Command: self, Args: []string{"serve", name, "--quiet"}}
	var prefixes []string
	switch name {
	case "docs":
		dir, err := a.docsDir(c)
		if _, cacheErr := a.cacheDir(); cmp.Or(err, cacheErr) != nil {
			return target, cmp.Or(err, cacheErr)
		}
		target.Args, prefixes = append(target.Args, "--docs="+dir), []string{"DOCAGENT_CACHE_DIR="}
	case "cypher":
		if err := a.checkNeo4jAddress(); err != nil {
			return target, err
		}
		prefixes = []string{"NEO4J_", "READ_ONLY="}
	}
	for _, entry := range os.Environ() {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) }) {
			target.Env = append(target.Env, entry)
		}
	}
	return target, nil
}
