package askcmd

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"docagent/agent"
	"docagent/internal/ask"
	"docagent/internal/cli/command"
	"docagent/internal/cli/open"
	"docagent/internal/cli/save"
	"docagent/internal/config"
	"docagent/internal/passage"
	"docagent/internal/report"
	"docagent/internal/runlog"
	"docagent/localtools"
)

func reportOptions(env *command.Env, asker *ask.Asker) report.Options {
	options := report.Options{Docs: asker.Toolset.Docs, Secrets: asker.Recorder.Secrets}
	if options.Docs != nil {
		options.Scope = options.Docs.Scope().String()
	}
	if asker.Toolset.Folder == "" { // the model sees the paths within one folder without its name
		options.Sources = env.Settings.Texts(config.Docs)
	}
	return options
}

// saveAnswers writes a report of some answers, in order, to the file called name.
func saveAnswers(ctx context.Context, env *command.Env, asker *ask.Asker, name string, answers []ask.Answer) error {
	file, err := save.As(env, name)
	if err != nil {
		return err
	}
	return save.Write(ctx, env, file, report.Answers(answers), reportOptions(env, asker), nil)
}

// unasked returns the documents that have no row, since the run stopped before them.
func unasked(documents []localtools.Document, rows []report.Row) (paths []string) {
	for _, document := range documents[len(rows):] {
		paths = append(paths, document.Path)
	}
	return paths
}

// saveRun writes the report of a past run, with pictures from those of its cited files that are still there.
func saveRun(ctx context.Context, env *command.Env, file *report.File, run *runlog.Run, answer ask.Answer) error {
	if file == nil {
		return nil
	}
	answer.Folder = cmp.Or(run.Folder, run.WorkingFolder)
	if run.Folder != "" && filepath.IsAbs(run.Source) && open.IsFolder(run.Source) { // which holds from any working folder
		answer.Folder = run.Source
	}
	var cited []string
	for _, c := range answer.AllCitations() {
		path := c.Path
		if !filepath.IsAbs(path) {
			path = filepath.Join(answer.Folder, path)
		}
		if c.Source == passage.Local && !slices.Contains(cited, path) && open.IsFile(path) {
			cited = append(cited, path)
		}
	}
	options := report.Options{Scope: run.Scope(), Secrets: env.Settings.Redactor(), Time: run.Time.Local(), IsPast: true}
	if run.Folder == "" {
		options.Sources = strings.Split(run.Source, ", ")
	}
	showsMore := env.Settings.Masker().KeysOnly && run.Masking != runlog.MaskingOff
	if cited != nil && !showsMore {
		docs, err := open.Sources(ctx, env, localtools.Sources{Names: cited})
		if err == nil { // the log has the text, so the report can do without them
			defer docs.Close()
			options.Docs = docs
		}
	}
	var result report.Result = report.Answers{answer}
	if isCheck(answer) {
		name, against := strings.TrimPrefix(answer.Question, "check "), ""
		// A text's own name may have the word, but not after its extension.
		if text, document, ok := strings.Cut(name, " against "); ok && (filepath.Ext(text) != "" || text == agent.PipedName) {
			name, against = text, document
		}
		result = report.Check{Name: name, Rows: []report.Row{{Path: against, Answer: answer}}}
	}
	return save.Write(ctx, env, file, result, options, nil)
}
