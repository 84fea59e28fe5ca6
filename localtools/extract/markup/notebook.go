package markup

import (
	"context"
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"sync"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/html"
)

type notebookCell struct {
	Type    string           `json:"cell_type"`
	Source  multiline        `json:"source"`
	Outputs []notebookOutput `json:"outputs"`
}

type notebookOutput struct {
	Text multiline `json:"text"`
	Data struct {
		Text     multiline `json:"text/plain"`
		HTML     multiline `json:"text/html"`
		Markdown multiline `json:"text/markdown"`
		LaTeX    multiline `json:"text/latex"`
		// These are unquoted only if the picture is read.
		PNG  json.RawMessage `json:"image/png"`
		JPEG json.RawMessage `json:"image/jpeg"`
	} `json:"data"`
	ErrorName  string `json:"ename"`
	ErrorValue string `json:"evalue"`
}

// multiline is text that a notebook stores as a string or as a list of them.
type multiline string

func (m *multiline) UnmarshalJSON(raw []byte) error {
	if raw[0] != '[' {
		return json.Unmarshal(raw, (*string)(m))
	}
	var lines []string
	err := json.Unmarshal(raw, &lines)
	*m = multiline(strings.Join(lines, ""))
	return err
}

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// Notebook writes a Jupyter notebook's cells and their outputs.
func Notebook(ctx context.Context, source *io.SectionReader, out *doc.Writer) error {
	text, err := doc.Decode(source)
	if err != nil {
		return err
	}
	var notebook struct {
		Cells []notebookCell `json:"cells"`
	}
	if err := json.NewDecoder(doc.Interruptible(ctx, text)).Decode(&notebook); err != nil {
		return err
	}
	if notebook.Cells == nil {
		return doc.Unreadable{Reason: "not a notebook of format 4: save it again with Jupyter"}
	}
	for _, cell := range notebook.Cells {
		if cell.Type == "markdown" {
			writeMarkdown(string(cell.Source), out)
			continue
		}
		out.VerbatimOf(doc.Code, "```\n"+strings.TrimRight(string(cell.Source), "\n")+"\n```")
		for _, output := range cell.Outputs {
			if err := output.write(out); err != nil {
				return err
			}
		}
	}
	return nil
}

// write prefers the form that Jupyter shows where the plain one says less: that
// of a table folds its columns, and that of rich text only names an object.
func (o notebookOutput) write(out *doc.Writer) error {
	plain, page := string(o.Text+o.Data.Text), string(o.Data.HTML)
	namesObject := plain == "" || plain[0] == '<'
	if o.showPicture(out) && namesObject && !strings.Contains(page, "<table") {
		return nil
	}
	switch {
	case o.ErrorName != "":
		plain = o.ErrorName + ": " + o.ErrorValue
	case o.Data.Markdown != "":
		writeMarkdown(string(o.Data.Markdown), out)
		return nil
	case strings.Contains(page, "<table") || page != "" && namesObject:
		return html.Write(strings.NewReader(page), out)
	case o.Data.LaTeX != "" && namesObject:
		plain = string(o.Data.LaTeX)
	}
	out.Verbatim(colourCode().ReplaceAllString(plain, ""))
	return nil
}

// showPicture marks a plot or another image, and reports whether there is one.
func (o notebookOutput) showPicture(out *doc.Writer) bool {
	quoted := o.Data.PNG
	if quoted == nil {
		quoted = o.Data.JPEG
	}
	if quoted == nil {
		return false
	}
	return out.Show(doc.Picture{Read: func() ([]byte, error) {
		var data multiline
		if err := json.Unmarshal(quoted, &data); err != nil {
			return nil, err
		}
		return doc.PictureInBase64(string(data)).Read()
	}})
}

func writeMarkdown(text string, out *doc.Writer) {
	lines := outline{syntax: &markdown{}, yield: func(line doc.Line) bool {
		switch line.Kind {
		case doc.Heading:
			out.Heading(line.Level, line.Title)
		case doc.DocumentTitle:
			out.Line(doc.DocumentTitle, line.Title)
		default:
			out.VerbatimOf(line.Kind, line.Text+"\n")
		}
		return true
	}}
	for i, line := range strings.Split(text, "\n") {
		lines.add(doc.Line{Number: i + 1, Text: strings.TrimSuffix(line, "\r")})
	}
	lines.flush()
}
