package doccmd

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/internal/cli/command"
	"docagent/internal/cli/open"
	"docagent/internal/cli/save"
	"docagent/internal/format"
	"docagent/internal/report"
	"docagent/internal/words"
	"docagent/localtools"
	"docagent/localtools/compare"
)

// Diff is docagent diff.
func Diff(env *command.Env) *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "show what changed between two documents; needs no model",
		ArgsUsage: "OLD [NEW]",
		UsageText: `docagent diff sent.docx signed.pdf
docagent diff 2023.pdf 2024.pdf --section "Risk factors"
docagent diff policies-2023.zip policies/ --json
docagent diff redline.docx                        # its tracked changes`,
		Description: "The status is 0 if the texts are the same, 1 if they differ, and 3 if a part could not be read.",
		Flags:       command.SourceFlags(command.PageFlag(), command.SectionFlag(), command.JSONFlag(), save.Flag()),
		Action:      env.Action(diff),
	}
}

func diff(ctx context.Context, env *command.Env, args []string) error {
	part, err := open.Selection(env)
	if err != nil {
		return err
	}
	out, err := save.Out(env, args)
	if err != nil {
		return err
	}
	var result compare.Result
	switch {
	case len(args) == 1 && !isCollection(args[0]):
		result, err = diffDocuments(ctx, env, args, part)
	case len(args) != 2:
		return command.UsageError("diff takes OLD and NEW, or one Word file with tracked changes; put ask before a question")
	case isCollection(args[0]) != isCollection(args[1]):
		return command.UsageError("diff takes two documents, or two folders or archives, and not one of each")
	case !isCollection(args[0]):
		result, err = diffDocuments(ctx, env, args, part)
	case part != localtools.Selection{}:
		return command.UsageError("--page and --section narrow two documents, and not two folders")
	default:
		result, err = diffFolders(ctx, env, args)
	}
	if err != nil {
		return command.AsUsageIfWrongPath(err)
	}
	if err := printChanges(env, result.Changes); err != nil {
		return err
	}
	options := report.Options{Scope: localtools.Scope{Part: part}.String(), Secrets: env.Settings.Redactor()}
	return save.Write(ctx, env, out, report.Diff{Names: args, Result: result}, options, concludeDiff(env, result))
}

func isCollection(name string) bool { return open.IsFolder(name) || format.Named(name).IsArchive() }

func diffDocuments(ctx context.Context, env *command.Env, names []string, part localtools.Selection) (compare.Result, error) {
	var versions []localtools.Version
	for _, name := range names {
		document, err := openVersion(ctx, env, name)
		if err != nil {
			return compare.Result{}, err
		}
		defer document.Close()
		version := localtools.Version{Docs: document.Docs, Path: document.Path, From: document.From, To: document.To}
		if root := document.Root(); root != "" {
			version.Label = filepath.ToSlash(filepath.Join(root, document.Path))
		}
		versions = append(versions, version)
	}
	if len(versions) == 1 {
		return localtools.TrackedChanges(ctx, versions[0], part)
	}
	return localtools.Compare(ctx, versions[0], versions[1], part)
}

// openVersion also takes stdin, and a pipe such as <(git show HEAD:terms.md).
func openVersion(ctx context.Context, env *command.Env, name string) (open.Part, error) {
	if name != localtools.Stdin && (!open.Exists(name) || open.IsFile(name)) {
		return open.Document(ctx, env, name)
	}
	docs, err := open.Sources(ctx, env, localtools.Sources{Names: []string{name}})
	if name == localtools.Stdin {
		name = agent.PipedName
	}
	return open.Part{Docs: docs, Path: name}, err
}

func diffFolders(ctx context.Context, env *command.Env, names []string) (compare.Result, error) {
	var folders []*localtools.Docs
	for _, name := range names {
		docs, err := open.Sources(ctx, env, localtools.Sources{Names: []string{name}})
		if err != nil {
			return compare.Result{}, err
		}
		defer docs.Close()
		folders = append(folders, docs)
	}
	return localtools.CompareFolders(ctx, folders[0], folders[1])
}

// concludeDiff counts the changes, and returns the error that gives the status.
func concludeDiff(env *command.Env, result compare.Result) error {
	if result.Coarse {
		env.Warn("a long stretch had too little in common to compare word by word, so it is shown as removed and added")
	}
	for _, path := range result.Tracked {
		env.Warn("%s has tracked changes, which count as accepted; diff with that file alone shows them", path)
	}
	for _, path := range result.OtherMargins {
		env.Warn("%s has other words in its running header or footer, which count as no change; read shows them", path)
	}
	if result.HasPictures {
		env.Note("what the pictures show is not compared")
	}
	if len(result.Changes) > 0 {
		env.Note("%s", result.Count())
	}
	switch {
	case len(result.Unread) > 0:
		var places strings.Builder
		const most = 10
		for _, unread := range result.Unread[:min(len(result.Unread), most)] {
			fmt.Fprint(&places, "\n  ", unread)
		}
		if more := len(result.Unread) - most; more > 0 {
			fmt.Fprintf(&places, "\n  and %d more", more)
		}
		return command.WithStatus(command.StatusIncomplete, fmt.Errorf("the comparison is incomplete, since %s could not be read:%s", words.Count(len(result.Unread), "part"), &places))
	case len(result.Changes) > 0:
		return command.ErrReported
	}
	env.Note("no changes")
	return nil
}
