package markup_test

import (
	"testing"

	"docagent/localtools/extract/internal/extracttest"
	"docagent/localtools/extract/markup"
)

const notebook = `{"cells": [{"cell_type": "markdown", "source": ["## Model\n", "Words"]},
	{"cell_type": "code", "source": "# comment\nfit()", "outputs": [{"text": ["\u001b[31mloss\u001b[0m 0.1\n"]},
	{"data": {"image/png": "AAAA", "text/plain": ["<Figure>"]}}, {"ename": "KeyError", "evalue": "x"}]}]}`

func TestNotebook(t *testing.T) {
	extracttest.WantText(t, "a.ipynb", notebook, "h2 ## Model\nWords\n```\n# comment\nfit()\n```\nloss 0.1\n[picture]\nKeyError: x")
}

func FuzzNotebook(f *testing.F) { extracttest.FuzzFile(f, markup.Notebook, notebook) }

func TestNotebookShowsTablesAsJupyterDoes(t *testing.T) {
	extracttest.WantKinds(t, "a.ipynb", `{"cells": [{"cell_type": "code", "source": "df", "outputs": [{"data": {"text/plain": "  a ...",
		"text/html": "<table><tr><th><th>a<th>b<tr><th>0<td>1<td>2</table>"}}]}]}`, "code¦```\ncode¦df\ncode¦```\nth¦| a | b\ntr¦0 | 1 | 2")
}
