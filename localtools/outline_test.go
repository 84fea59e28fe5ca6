package localtools

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"
)

const guide = "# Guide\nIntro.\n## Linux\n### Setup\napt\n## The **Mac**\n### Setup\nbrew\n```\n# not a heading\n```\n# Index\n"

func TestOutline(t *testing.T) {
	sections, err := docsOf(t, map[string]string{"a.md": guide}).Outline(t.Context(), "a.md")
	var got []string
	for _, s := range sections {
		got = append(got, fmt.Sprint(s.Level, " ", s.Title, " ", s.StartLine, "-", s.EndLine))
	}
	const want = "1 Guide 1-11, 2 Linux 3-5, 3 Setup 4-5, 2 The Mac 6-11, 3 Setup 7-11, 1 Index 12-12"
	if strings.Join(got, ", ") != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

// deck returns a presentation with one line of text on each slide.
func deck(t *testing.T, slides ...string) string {
	const relations = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">%s</Relationships>`
	const kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	parts := map[string]string{
		"_rels/.rels": fmt.Sprintf(relations, `<Relationship Id="r" Type="`+kind+`/officeDocument" Target="ppt/presentation.xml"/>`),
	}
	var ids, links string
	for i, text := range slides {
		ids += fmt.Sprintf(`<sldId id="%d" r:id="r%[1]d"/>`, i)
		links += fmt.Sprintf(`<Relationship Id="r%d" Type="%s/slide" Target="slides/slide%[1]d.xml"/>`, i, kind)
		parts[fmt.Sprintf("ppt/slides/slide%d.xml", i)] = `<sld><sp><txBody><p><r><t>` + text + `</t></r></p></txBody></sp></sld>`
	}
	parts["ppt/presentation.xml"] = `<presentation xmlns:r="` + kind + `"><sldIdLst>` + ids + `</sldIdLst></presentation>`
	parts["ppt/_rels/presentation.xml.rels"] = fmt.Sprintf(relations, links)
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		part, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(part, content)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestReadingAPageOrASection(t *testing.T) {
	tool := docsOf(t, map[string]string{
		"a.md": guide, "plain.txt": "text", "talk.pptx": deck(t, "apple", "banana", "cherry"),
		"long.md": "# Long\n" + strings.Repeat("A line that is said over and over.\n", 400) + "# End\n",
	}).readTool()
	for arguments, want := range map[string]string{
		`{"path":"a.md","section":"## linux "}`:                "[1] a.md:3-5 | Guide > Linux\n",
		`{"path":"a.md","section":"mac"}`:                      "lines 6-11 of 12.",
		`{"path":"a.md","section":"the mac > setup"}`:          "[1] a.md:7-11 ",
		`{"path":"a.md","section":"Setup","start_line":8}`:     "[1] a.md:8-11 ",
		`{"path":"a.md","section":"","page":null}`:             "This is the whole document.",
		`{"path":"long.md","section":"Long"}`:                  ", end_line=401.",
		`{"path":"talk.pptx","page":2}`:                        "\tbanana\n\nThis is part of the document: ",
		`{"path":"talk.pptx","page":"2"}`:                      "on pages 2-2 of 3.",
		`{"path":"a.md","section":"Setup"}`:                    `2 sections fit "Setup"; give one's full title or its lines: "Guide > Linux > Setup" (4-5), `,
		`{"path":"a.md","section":"Windows"}`:                  `there is no section "Windows"; it has "Guide" (1-11), "Index" (12-12), "Linux" (3-5)`,
		`{"path":"a.md","section":"Index","end_line":5}`:       `the section "Index" is lines 12-12, outside the rest`,
		`{"path":"plain.txt","section":"Setup"}`:               "it has no headings",
		`{"path":"a.md","page":2}`:                             "it has no pages",
		`{"path":"talk.pptx","page":4}`:                        "there is no page 4: its text has 3 pages",
		`{"path":"missing.md","section":"Setup","page":false}`: "page must be a whole number",
	} {
		if got := reply(t, tool, arguments); !strings.Contains(got, want) {
			t.Errorf("%s\n got: %.300s\nwant: %s", arguments, got, want)
		}
	}
}
