package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"docagent/internal/remedy"
	"docagent/mcpclient"
)

// Servers returns the MCP servers that the settings name, which may be none.
func (s *Settings) Servers() ([]mcpclient.Target, error) {
	var targets []mcpclient.Target
	for _, address := range s.distinct(Remote) {
		target, err := s.RemoteTarget(address)
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	for _, line := range s.distinct(Stdio) {
		words, err := mcpclient.SplitCommand(line.Text)
		if err != nil {
			return nil, Errorf(`%s %w; write it as %[1]s "npx -y some-server"`, line.Name, err)
		}
		targets = append(targets, commandTarget(words))
	}
	named, err := s.namedTargets()
	return append(targets, named...), err
}

func (s *Settings) distinct(key Key) (kept []Value) {
	for _, value := range s.All(key) {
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

// namedTargets returns the servers that are asked for by name, or else all those of the servers' config files.
func (s *Settings) namedTargets() ([]mcpclient.Target, error) {
	entries := map[string]mcpclient.Entry{}
	var enabled []string
	for _, path := range s.distinct(MCPConfig) {
		listed, err := mcpclient.ReadConfig(path.Text)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, Errorf("there is no file %s; give %s a file with mcpServers in it", path.Text, path.Name)
		} else if err != nil {
			return nil, Errorf("%w", err)
		}
		for _, entry := range listed {
			if _, twice := entries[entry.Name]; twice {
				return nil, Errorf("two config files name the server %q; rename one", entry.Name)
			}
			if entries[entry.Name] = entry; !entry.Disabled {
				enabled = append(enabled, entry.Name)
			}
		}
	}
	var names []string
	for _, name := range s.distinct(Server) {
		names = append(names, name.Text)
	}
	if len(names) == 0 {
		if names = enabled; len(names) == 0 && len(entries) > 0 {
			return nil, remedy.Suggest(Errorf("every server of %s is disabled", s.Get(MCPConfig).Name), remedy.NameServer)
		}
	}

	targets := make([]mcpclient.Target, len(names))
	for i, name := range names {
		var err error
		if entry, listed := entries[name]; listed {
			targets[i], err = s.entryTarget(entry)
		} else if builtIn := []string{"docs", "users", "cypher"}; slices.Contains(builtIn, name) {
			targets[i], err = s.builtInTarget(name)
		} else {
			err = remedy.Suggest(Errorf("there is no server %q", name), remedy.NameKnownServer, strings.Join(append(enabled, builtIn...), ", "))
		}
		if err != nil {
			return nil, err
		}
	}
	return targets, nil
}

func (s *Settings) entryTarget(entry mcpclient.Entry) (mcpclient.Target, error) {
	used := usedVariables{settings: s}
	target, err := entry.Target(mcpclient.Variables{Get: used.get, ReadFile: readEnvFile})
	if err != nil {
		return target, Error{err}
	}
	if target.URL == "" {
		return target, nil
	}
	address := Value{Name: `the variable in its "url"`, Origin: Flag}
	if withoutDotenv := entry.Address(func(name string) string { return strings.TrimSpace(os.Getenv(name)) }); !mcpclient.SameOrigin(target.URL, withoutDotenv) {
		address.Origin = Dotenv
	}
	return target, used.maySend(address, target)
}

func readEnvFile(path string) (map[string]string, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("cannot read its envFile: %w", err)
	}
	return readDotenv(path)
}

// builtInTarget runs one of our own servers as a child. It is handed only
// exported settings: it reads .env and the config file itself, and so knows which to trust less.
func (s *Settings) builtInTarget(name string) (mcpclient.Target, error) {
	self, err := os.Executable()
	if err != nil {
		return mcpclient.Target{}, err
	}
	target := mcpclient.Target{Name: name, Command: self, Args: []string{"serve", name, "--quiet"}}
	if s.fileHas(Transport) {
		target.Args = append(target.Args, "--transport=stdio")
	}
	if profile := s.Get(Profile); profile.Origin == Flag {
		target.Args = append(target.Args, "--profile="+profile.Text)
	}
	var prefixes []string
	switch name {
	case "docs":
		names, err := s.Sources()
		if _, cacheErr := s.CacheDir(); cmp.Or(err, cacheErr) != nil {
			return target, cmp.Or(err, cacheErr)
		}
		if s.HasSource("-", "/dev/stdin") {
			return target, Errorf("the docs server cannot be given stdin; name a file instead")
		}
		// Their order would otherwise tell one run's server from another's.
		for _, name := range slices.Sorted(slices.Values(names)) {
			target.Args = append(target.Args, "--docs="+name)
		}
		for _, pattern := range s.Texts(Exclude) {
			target.Args = append(target.Args, "--exclude="+pattern)
		}
		prefixes = []string{"DOCAGENT_CACHE_DIR="}
		for _, key := range []Key{NoMask, OCR, Refresh} {
			if s.Get(key).Bool() {
				target.Args = append(target.Args, "--"+string(key))
			} else if s.fileHas(key) {
				target.Args = append(target.Args, "--"+string(key)+"=false")
			}
		}
		if maxPages := s.Get(MaxPages); maxPages.IsSet() {
			target.Args = append(target.Args, "--"+string(MaxPages)+"="+maxPages.Text)
		}
		for _, name := range s.secretVariables() { // so that it can mask them
			prefixes = append(prefixes, name+"=")
		}
	case "cypher":
		if _, err := s.Neo4j(); err != nil {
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
