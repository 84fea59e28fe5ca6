package open

import (
	"context"
	"errors"
	"slices"
	"strings"

	"docagent/internal/cli/command"
	"docagent/internal/config"
	"docagent/internal/lang"
	"docagent/internal/words"
	"docagent/localtools"
	"docagent/localtools/source"
)

// splitLines takes the range off a source that is PATH:FROM-TO. A file may have such a name itself.
func splitLines(name string) (path string, lines source.LineRange, err error) {
	colon := strings.LastIndexByte(name, ':')
	if colon < 0 || Exists(name) || !IsFile(name[:colon]) && !localtools.IsInArchive(name[:colon]) {
		return name, lines, nil
	}
	path, lines.From, lines.To, err = parseLocation(name)
	return path, lines, err
}

// FileOf returns the file that a source or an argument names, with or without a range of lines.
func FileOf(name string) string {
	path, _, _ := splitLines(source.ExpandHome(name)) // a wrong range is reported when the source is opened
	return path
}

// isLinesOfFile reports whether an argument is PATH:FROM-TO. A lone line number is more likely a word of the question.
func isLinesOfFile(arg string) bool {
	path, _, err := splitLines(arg)
	return err != nil || path != arg && strings.Contains(arg[len(path):], "-")
}

// splitAllLines returns the sources without their ranges, and those by path. A file that is also named whole has none.
func splitAllLines(names []string) (paths []string, ranges map[string][]source.LineRange, err error) {
	ranges = map[string][]source.LineRange{}
	for _, name := range names {
		path, lines, err := splitLines(name)
		if err != nil {
			return nil, nil, err
		}
		paths = append(paths, path)
		if path != name && !slices.Contains(names, path) {
			ranges[path] = append(ranges[path], lines)
		}
	}
	return paths, ranges, nil
}

// period reads --since and --until.
func period(env *command.Env) (lang.Period, error) {
	since, until := env.Settings.Get(config.Since), env.Settings.Get(config.Until)
	for _, end := range []config.Value{since, until} {
		if end.IsSet() && strings.TrimSpace(end.Text) == "" {
			return lang.Period{}, command.UsageError("--%s is empty; give a day, a month or a year", end.Key)
		}
	}
	period, err := lang.ParsePeriod(since.Text, until.Text)
	if err != nil {
		return period, command.UsageError("--%w", err)
	}
	return period, nil
}

// keepTo keeps docs to --in, if asked, and to a scope whose paths are as the user typed them.
func keepTo(ctx context.Context, docs *localtools.Docs, in string, scope localtools.Scope) error {
	if in != "" {
		in, _ = docs.FromWorkingFolder(in)
		if err := docs.Narrow(ctx, in); err != nil {
			return err
		}
	}
	typed := scope.Lines
	scope.Lines = map[string][]source.LineRange{}
	for name, ranges := range typed {
		path, err := docs.PathOf(ctx, name)
		if err != nil {
			return err
		}
		scope.Lines[path] = append(scope.Lines[path], ranges...)
	}
	docs.KeepTo(scope)
	return nil
}

// checkScope refuses a scope that has nothing in it, and tells the user what it leaves out.
func checkScope(ctx context.Context, env *command.Env, docs *localtools.Docs) error {
	lacking, err := docs.CheckScope(ctx)
	if errors.Is(err, localtools.ErrNothingDated) {
		return command.WithStatus(command.StatusNotFound, err)
	}
	if len(lacking) > 0 {
		env.Warn("%s left out for lack of %s, such as %s", words.Count(len(lacking), "document"), localtools.Scope{Part: docs.Scope().Part}, lacking[0].Path)
	}
	if scope := docs.Scope().String(); scope != "" && err == nil {
		env.Note("Keeping to %s.", scope)
	}
	return err
}
