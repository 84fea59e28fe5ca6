package askcmd

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"docagent/agent/cite"
	"docagent/internal/cli/command"
	"docagent/internal/launch"
	"docagent/internal/passage"
	"docagent/localtools/extract"
	"docagent/mcpclient"
)

// openSource shows a source of the last answer in the program that suits it.
func (t *Conversation) openSource(ctx context.Context, typed string) error {
	citation, err := t.sourceNumbered(typed)
	if err != nil {
		return err
	}
	line, environ := citation.StartLine, t.env.Settings.Environ()
	if !citation.Picture {
		line = cmp.Or(citation.KeyLine, line)
	}
	file, isFile := citedFile(t.last(), citation)
	switch {
	case passage.IsURL(citation.URL):
		t.env.Note("Opening %s", citation.URL)
		if err := mcpclient.OpenBrowser(citation.URL); err != nil {
			return fmt.Errorf("cannot open a browser: %w; set BROWSER, or see the text with /sources", err)
		}
		return nil
	case isFile && file.HasViewer():
		t.env.Note("Opening %s", sourceLine(t.last(), citation))
		err := file.View(environ)
		if err == nil {
			return nil
		}
		t.env.Warn("%v; showing its text instead", err)
	case isFile && hasOwnLines(file):
		return file.Edit(line, environ)
	}
	if citation.Source != passage.Local || t.asker.Toolset.Docs == nil {
		return command.UsageError("%s cannot be opened from here; /sources shows its text", sourceLine(t.last(), citation))
	}
	if file, err = t.copyText(ctx, citation.Path); err != nil {
		return err
	}
	return file.Edit(line, environ)
}

// sourceNumbered finds the source that the list calls [N], or the Nth of a list without numbers. Nothing typed means the first.
func (t *Conversation) sourceNumbered(typed string) (cite.Citation, error) {
	sources := listedSources(t.last())
	if len(sources) == 0 {
		return cite.Citation{}, command.UsageError("there is no answer with sources yet")
	}
	typed = strings.Trim(typed, " []")
	if typed == "" {
		return sources[0], nil
	}
	n, _ := strconv.Atoi(typed) // no source is number 0
	if i := slices.IndexFunc(sources, func(c cite.Citation) bool { return c.Number == n }); n > 0 && i >= 0 {
		return sources[i], nil
	}
	if n > 0 && n <= len(sources) && sources[n-1].Number == 0 {
		return sources[n-1], nil
	}
	return cite.Citation{}, command.UsageError("the last answer has no source %s; give a number from its list, as in /open %d", typed, max(sources[0].Number, 1))
}

// hasOwnLines reports whether an editor numbers the file's lines as citations do.
func hasOwnLines(file launch.File) bool {
	data, err := os.Open(string(file))
	if err != nil {
		return false
	}
	defer data.Close()
	return !extract.IsConverted(string(file), data)
}

// copyText writes a document's text to a private file, for an editor that could not
// show the document itself. The file lasts as long as the conversation.
func (t *Conversation) copyText(ctx context.Context, document string) (launch.File, error) {
	file, err := os.CreateTemp("", "docagent-*.txt")
	if err != nil {
		return "", err
	}
	defer file.Close()
	t.copies = append(t.copies, file.Name())
	out := bufio.NewWriter(file)
	for line, err := range t.asker.Toolset.Docs.Read(ctx, document, 1, 0) {
		if err != nil {
			return "", err
		}
		fmt.Fprintln(out, line.Text)
	}
	t.env.Note("This is a copy of the text of %s; changes to it are not kept.", path.Base(document))
	copied, _ := launch.Find(file.Name())
	return copied, out.Flush()
}

func (t *Conversation) close() {
	t.asker.Toolset.Close()
	for _, name := range t.copies {
		os.Remove(name)
	}
}
