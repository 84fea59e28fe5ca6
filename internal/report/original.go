package report

import (
	"path/filepath"
	"strings"

	"docagent/agent/cite"
	"docagent/internal/format"
	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
)

// originalOf returns the path by which the documents know a cited one, if it still has the cited text.
func (p *page) originalOf(c cite.Citation, folder string) (path string, ok bool) {
	if p.Docs == nil || c.Source != passage.Local {
		return "", false
	}
	path = c.Path
	if folder != p.Docs.Root() && !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	if c.Picture { // no text can show that it is the picture that the model saw
		return path, !p.IsPast
	}
	var now strings.Builder
	for line, err := range p.Docs.Read(p.ctx, path, c.StartLine, c.EndLine) {
		if err != nil {
			return "", false
		}
		now.WriteString(line.Text)
	}
	return path, findWords(now.String(), c.Text) != nil
}

// headAbove returns the lines that name the columns of the table that a citation starts in.
func (p *page) headAbove(c cite.Citation, folder string) (head []string) {
	first, _, _ := strings.Cut(c.Text, "\n")
	isSeparated := format.Named(c.Path).IsSeparated()
	if c.Picture || !isSeparated && !strings.Contains(first, "|") {
		return nil
	}
	path, ok := p.originalOf(c, folder)
	if !ok {
		return nil
	}
	isWhole := false
	for line, err := range p.Docs.Read(p.ctx, path, 1, c.StartLine) {
		switch {
		case err != nil:
			return nil
		case line.Kind == doc.TableRow && isSeparated: // it has one table, which may be long
			return head
		case line.Kind == doc.TableRow:
			isWhole = true
		case isRule(line.Text) || line.Offset > 0 || line.Kind == doc.Furniture:
		case line.Kind != doc.TableHeader:
			head = nil
		default:
			if isWhole {
				head, isWhole = nil, false
			}
			if line.Number < c.StartLine {
				head = append(head, line.Text)
			}
		}
	}
	return head
}
