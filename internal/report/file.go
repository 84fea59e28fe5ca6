package report

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"docagent/internal/format"
)

// A File is where a report goes.
type File struct {
	Name       string
	isMarkdown bool
	// inputs are files that the run reads, and so must outlive it.
	inputs []string
}

// NewFile checks that a report can be written under a name, and that nothing
// would be lost. Not even an earlier report is replaced if it is among the inputs.
func NewFile(name string, inputs []string) (*File, error) {
	f := &File{Name: name, inputs: inputs}
	switch strings.ToLower(filepath.Ext(name)) {
	case ".html", ".htm":
	case ".md":
		f.isMarkdown = true
	default:
		return nil, errors.New("the name of a report ends in .html or .md")
	}
	if err := f.checkReplaceable(); err != nil {
		return nil, err
	}
	dir := filepath.Dir(name)
	trial, err := os.CreateTemp(dir, "."+filepath.Base(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no folder %s; make it first", dir)
	} else if err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", dir, errors.Unwrap(err))
	}
	return f, errors.Join(trial.Close(), os.Remove(trial.Name()))
}

func (f *File) checkReplaceable() error {
	info, err := os.Lstat(f.Name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return errors.Unwrap(err) // the caller names the file
	case !info.Mode().IsRegular():
		return errors.New("it is a link, a folder or a device; choose another name")
	}
	for _, input := range f.inputs {
		if other, err := os.Stat(input); err == nil && os.SameFile(info, other) {
			return errors.New("this command reads or prints to that file; choose another name")
		}
	}
	isEmpty := info.Size() == 0 // as mktemp leaves it
	if !isEmpty && !format.IsReportAt(f.Name) {
		return errors.New("it exists, and is not a report as docagent wrote it; choose another name, or remove it")
	}
	return nil
}

// Write puts the report of a result in the file, whole or not at all.
func (f *File) Write(ctx context.Context, result Result, options Options) error {
	if diff, ok := result.(Diff); ok && len(diff.Changes) > maxChanges {
		return fmt.Errorf("%d changes are more than the %d that a report holds; keep to a part with --section, --page or PATH:FROM-TO", len(diff.Changes), maxChanges)
	}
	title, body := draw(ctx, result, options, !f.isMarkdown)
	var out strings.Builder
	if f.isMarkdown {
		out.WriteString(markdownOf(body))
	} else if err := writeHTML(&out, title, body); err != nil {
		return err
	}
	// A long run leaves time for another file to take the name.
	if err := errors.Join(ctx.Err(), f.checkReplaceable()); err != nil {
		return err
	}
	return maybe.WriteFile(f.Name, format.MarkReport(out.String()), 0o666)
}
