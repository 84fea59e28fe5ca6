package report

import (
	"path/filepath"
	"strings"

	"docagent/agent/cite"
	"docagent/internal/format"
	"docagent/internal/passage"
	"docagent/localtools/extract/doc"
)

// An original is what a cited document adds to a citation. It is empty unless the document still has the cited text.
type original struct {
	// path is how the documents know it.
	path string
	// kinds are those of the cited lines, by number.
	kinds map[int]doc.Kind
	// head names the columns of the table that the citation starts in.
	head []string
	// isMarkdown needs the kinds, as only they tell a listing, whose stars and backslashes are no markup.
	isMarkdown bool
}

func (p *page) originalOf(c cite.Citation, folder string) original {
	// No text can show that a picture is still the one that the model saw.
	if p.Docs == nil || c.Source != passage.Local || c.Picture && p.IsPast {
		return original{}
	}
	o := original{path: c.Path, kinds: map[int]doc.Kind{}}
	if folder != p.Docs.Root() && !filepath.IsAbs(c.Path) {
		o.path = filepath.Join(folder, c.Path)
	}
	if c.Picture {
		return o
	}
	var now strings.Builder
	for line, err := range p.Docs.Read(p.ctx, o.path, c.StartLine, c.EndLine) {
		if err != nil {
			return original{}
		}
		now.WriteString(line.Text)
		o.kinds[line.Number] = line.Kind
	}
	if findWords(now.String(), c.Text) == nil {
		return original{}
	}
	o.isMarkdown = format.Named(c.Path) == format.Markdown
	if isRow(o.kinds[c.StartLine]) {
		o.head = p.headAbove(o.path, c.StartLine)
	}
	return o
}

func isRow(kind doc.Kind) bool { return kind == doc.TableHeader || kind == doc.TableRow }

// headAbove returns the lines that name the columns of a row, as far as they stand above it.
func (p *page) headAbove(path string, row int) (head []string) {
	isSeparated := format.Named(path).IsSeparated()
	isWhole := false
	for line, err := range p.Docs.Read(p.ctx, path, 1, row) {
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
			if line.Number < row {
				head = append(head, line.Text)
			}
		}
	}
	return head
}
