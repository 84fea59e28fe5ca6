package extract

import (
	"strings"
	"testing"
)

// wordRun takes the properties of a run and its text.
func wordRun(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func wordCell(properties, text string) string {
	return "<w:tc><w:tcPr>" + properties + "</w:tcPr><w:p>" + wordRun("", text) + "</w:p></w:tc>"
}

func wordFile(paragraphs ...string) parts {
	return parts{
		"word/_rels/document.xml.rels": relationships("styles", "styles.xml", "comments", "comments.xml", "footnotes", "notes.xml", "footer", "footer.xml"),
		"word/styles.xml": `<w:styles><w:style w:styleId="Old"><w:rPr><w:dstrike/></w:rPr></w:style>
			<w:style w:styleId="Older"><w:basedOn w:val="Old"/></w:style></w:styles>`,
		"word/comments.xml": `<w:comments><w:comment w:id="4" w:author="Ann"><w:p>` + wordRun("", "Too long?") + `</w:p></w:comment></w:comments>`,
		"word/notes.xml": `<w:footnotes><w:footnote w:id="20"><w:p>` + wordRun("", "Gone.") + `</w:p></w:footnote>
			<w:footnote w:id="21"><w:p>` + wordRun("", "Net.") + `</w:p></w:footnote></w:footnotes>`,
		"word/footer.xml":   `<w:ftr/>`,
		"word/document.xml": "<w:document><w:p>" + strings.Join(paragraphs, "</w:p><w:p>") + "</w:p></w:document>",
	}
}

const raised, lowered = `<w:vertAlign w:val="superscript"/>`, `<w:vertAlign w:val="subscript"/>`

var wordMarks = wordFile(
	wordRun("<w:strike/>", "5")+wordRun("<w:strike/><w:b/>", "00")+wordRun(`<w:strike w:val="0"/>`, "650")+wordRun("<w:vanish/>", "9"),
	wordRun(`<w:rStyle w:val="Older"/>`, "30 ")+wordRun(`<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>`, "60 days")+`<w:r><w:commentReference w:id="4"/></w:r>`,
	`<w:pPr><w:pStyle w:val="Old"/></w:pPr>`+wordRun("", "Void"),
	`<w:pPr><w:rPr><w:strike/></w:rPr></w:pPr>`+wordRun("", "10")+wordRun(raised, "-")+wordRun(raised, "3")+wordRun("", " CO")+wordRun(lowered, "2")+
		wordRun("", " 10")+wordRun(`<w:position w:val="6"/>`, "6"),
	wordRun("", "50 ")+`<w:r><w:sym w:font="Symbol" w:char="F06D"/><w:t>g </w:t></w:r>`+wordRun(`<w:rFonts w:ascii="Symbol"/>`, "\uf0a3 5 W"),
	`<w:r><w:sym w:font="Wingdings" w:char="F0FE"/><w:fldChar><w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:ffData></w:fldChar>
		<w:ffData><w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox></w:ffData>
		<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="Monthly"/><w:listEntry w:val="Yearly"/></w:ddList></w:ffData></w:r>`,
	`<w:del><w:r><w:footnoteReference w:id="20"/></w:r></w:del>`+wordRun("", "Sum 7")+`<w:r><w:rPr>`+raised+`</w:rPr><w:footnoteReference w:id="21"/></w:r>`,
).with("word/footer.xml", `<w:ftr><w:p>`+wordRun("", "Page ")+`<w:fldSimple w:instr=" PAGE ">`+wordRun("", "2")+`</w:fldSimple></w:p></w:ftr>`)

func TestWordMarks(t *testing.T) {
	wantKinds(t, "a.docx", wordMarks.zip(t), `~~500~~650
~~30~~ 60 days
Comment by Ann: Too long?
~~Void~~
10^-3 CO2 10^6
50 µg ≤ 5 Ω
☑ ☒ ☐ Yearly
Sum 7[^1]
[^1]: Net.
skip¦Page 2`)
}

var wordTable = wordFile().with("word/document.xml", `<w:document><w:p>`+wordRun("", "Table 1: Fares")+`</w:p><w:tbl>
	<w:tr>`+wordCell(`<w:vMerge w:val="restart"/>`, "Depot")+wordCell(`<w:gridSpan w:val="2"/>`, "Fare")+`</w:tr>
	<w:tr>`+wordCell(`<w:vMerge/>`, "")+wordCell("", "Adult")+wordCell("", "Child")+`</w:tr>
	<w:tr>`+wordCell(`<w:vMerge w:val="restart"/>`, "North")+wordCell("", "12")+wordCell("", "6")+`</w:tr>
	<w:tr>`+wordCell(`<w:vMerge/>`, "")+wordCell("", "")+wordCell("", "9")+`</w:tr>
	<w:tr><w:trPr><w:del/></w:trPr>`+wordCell("", "Gone")+`</w:tr>
	<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>`+wordCell("", "a|b")+`</w:tr></w:tbl></w:document>`)

func TestWordTable(t *testing.T) {
	wantKinds(t, "a.docx", wordTable.zip(t), `cap¦Table 1: Fares
th¦Depot | Fare | Fare
th¦Depot | Adult | Child
tr¦North | 12 | 6
tr¦North | | 9
tr¦| a\|b`)
}

func TestOnlyVisibleParagraphsAreNumbered(t *testing.T) {
	item := func(endMark, text string) string {
		return `<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:rPr>` + endMark + `</w:rPr></w:pPr>` + text + `</w:p>`
	}
	body := item("<w:del/>", "<w:del>"+wordRun("", "Gone")+"</w:del>") + item("<w:vanish/>", wordRun("<w:vanish/>", "Unseen")) +
		item("<w:vanish/><w:specVanish/>", wordRun("", "Rent")) + item("", wordRun("", "Notice"))
	wantText(t, "a.docx", docx.with("word/document2.xml", "<w:document>"+body+"</w:document>").zip(t), "4. Rent\n5. Notice\nDraft")
}

func TestOfficeEquations(t *testing.T) {
	// In these, (x) is a run with the text x.
	runs := strings.NewReplacer("(", "<m:r><m:t>", ")", "</m:t></m:r>")
	for want, markup := range map[string]string{
		"2 3/4":        `(2)<m:f><m:num>(3)</m:num><m:den>(4)</m:den></m:f>`,
		"(a+b)/(2c) d": `<m:f><m:num>(a+b)</m:num><m:den>(2c)</m:den></m:f>(d)`,
		"1/(ab) ∛x":    `<m:f><m:num>(1)</m:num><m:den>(ab)</m:den></m:f><m:rad><m:deg>(3)</m:deg><m:e>(x)</m:e></m:rad>`,
		"10^6":         `<m:sSup><m:e>(10)</m:e><m:sup>(6)</m:sup></m:sSup>`,
		"x_i^(n+1) y":  `<m:sSubSup><m:e>(x)</m:e><m:sub>(i)</m:sub><m:sup>(n+1)</m:sup></m:sSubSup>(y)`,
		"√49":          `<m:rad><m:deg/><m:e>(49)</m:e></m:rad>`,
		"32^(1/5)":     `<m:rad><m:deg>(5)</m:deg><m:e>(32)</m:e></m:rad>`,
		"2(n+5)":       `(2)<m:d><m:e>(n+5)</m:e></m:d>`,
		"∑_(i=1)^n i":  `<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr><m:sub>(i=1)</m:sub><m:sup>(n)</m:sup><m:e>(i)</m:e></m:nary>`,
		"[1, 2; 3, 4]": `<m:d><m:dPr><m:begChr m:val="["/><m:endChr m:val="]"/></m:dPr><m:e><m:m><m:mr><m:e>(1)</m:e><m:e>(2)</m:e></m:mr><m:mr><m:e>(3)</m:e><m:e>(4)</m:e></m:mr></m:m></m:e></m:d>`,
		"log_2(8)":     `<m:func><m:fName><m:sSub><m:e>(log)</m:e><m:sub>(2)</m:sub></m:sSub></m:fName><m:e>(8)</m:e></m:func>`,
		"5":            `<w:del>(4)</w:del><w:ins>(5)</w:ins>`,
	} {
		formula := "<m:oMath>" + runs.Replace(markup) + "</m:oMath>"
		wantText(t, "a.docx", wordFile(formula).zip(t), want)
		wantText(t, "a.pptx", deckOf("<p:sld><a:p><a14:m>"+formula+"</a14:m></a:p></p:sld>").zip(t), "p1 "+want)
	}
}

func TestEquationEditorObjectsInWord(t *testing.T) {
	document := wordFile(`<o:OLEObject ProgID="Equation.3" r:id="a.bin"/>`, `<o:OLEObject ProgID="Equation.DSMT4" r:id="missing"/>`).
		with("word/_rels/document.xml.rels", relationships("oleObject", "a.bin")).with("word/a.bin", testdata(t, "equation.bin"))
	wantText(t, "a.docx", document.zip(t), "3/4+10^6+√49\n[equation, not read]")
}

func deckOf(slide string) parts {
	return parts{
		"ppt/presentation.xml":            `<p:presentation><p:sldId r:id="slide.xml"/></p:presentation>`,
		"ppt/_rels/presentation.xml.rels": relationships("slide", "slide.xml", "commentAuthors", "authors.xml"),
		"ppt/_rels/slide.xml.rels":        relationships("comments", "comments.xml", "chart", "chart.xml"),
		"ppt/slide.xml":                   slide,
	}
}

var slideMarks = deckOf(`<p:sld show="0"><a:p><a:r><a:rPr strike="sngStrike"/><a:t>500</a:t></a:r><a:r><a:rPr strike="noStrike" baseline="0"/><a:t>650 m</a:t></a:r>
	<a:r><a:rPr baseline="30000"/><a:t>2</a:t></a:r><a:r><a:rPr><a:sym typeface="Symbol"/></a:rPr><a:t> 5 `+"\uf06d"+`m</a:t></a:r></a:p>
	<a:p><a:pPr><a:buAutoNum type="arabicPeriod" startAt="3"/></a:pPr><a:r><a:t>Hire</a:t></a:r></a:p>
	<a:p><a:pPr><a:buAutoNum type="arabicPeriod" startAt="3"/></a:pPr><a:r><a:t>Ship</a:t></a:r></a:p>
	<p:sp><p:nvSpPr><p:cNvPr hidden="1"/></p:nvSpPr><a:t>Unseen</a:t></p:sp>
	<a:tbl><a:tblPr firstRow="1"/><a:tr><a:tc><a:t>Depot</a:t></a:tc><a:tc><a:t>10</a:t></a:tc></a:tr>
	<a:tr><a:tc rowSpan="2"><a:t>North</a:t></a:tc><a:tc><a:t>12</a:t></a:tc></a:tr><a:tr><a:tc vMerge="1"/><a:tc><a:t>18</a:t></a:tc></a:tr></a:tbl>`+
	shape("title", "Fares")+shape("ftr", "Acme")+`</p:sld>`).
	with("ppt/authors.xml", `<l><p:cmAuthor id="0" name="Ann"/></l>`).
	with("ppt/comments.xml", `<l><p:cm authorId="0"><p:text>Check</p:text></p:cm>
		<p188:cm><p188:replyLst><p188:reply><p188:txBody><a:p><a:t>Yes</a:t></a:p></p188:txBody></p188:reply></p188:replyLst><p188:txBody><a:p><a:t>Sure?</a:t></a:p></p188:txBody></p188:cm></l>`).
	with("ppt/chart.xml", `<c:chart><c:ser><c:tx><c:v>Share</c:v></c:tx><c:cat><c:pt idx="0"><c:v>May</c:v></c:pt><c:pt idx="1"><c:v>June</c:v></c:pt></c:cat>
		<c:val><c:formatCode>0%</c:formatCode><c:pt idx="1"><c:v>0.25</c:v></c:pt></c:val></c:ser></c:chart>`)

func TestSlideMarks(t *testing.T) {
	wantKinds(t, "a.pptx", slideMarks.zip(t), `h1¦# Fares
(hidden slide)
~~500~~650 m^2 5 µm
3. Hire
4. Ship
th¦Depot | 10
tr¦North | 12
tr¦North | 18
skip¦Acme
th¦| Share
tr¦June | 25%
Comment by Ann: Check
Comment: Sure?
Comment: Yes`)
}

var markedPages = map[string]string{
	`Notice is <del>30</del><ins>60</ins> days`: "Notice is ~~30~~60 days",
	`<s><p>one<p>two</s><p>three`:               "~~one~~\n~~two~~\nthree",
	`<style>/* a */ span.was, .x{text-decoration:line-through}</style><span class="a was">500</span>650`:                                                "~~500~~650",
	`10<sup>&minus;3</sup> x<sup>n+1</sup>y 1<sup>st</sup> H<sub>2</sub>O log<sub>2</sub>8 V<sub>max</sub> 101<sub>2</sub> 5<sup>[1]</sup>`:             "10^−3 x^(n+1) y 1st H2O log2 8 V_max 101_2 5[1]",
	`10<span style="vertical-align: super">6</span> <font face=Symbol>m</font>g`:                                                                        "10^6 µg",
	`1<span hidden>2</span><b style="DISPLAY: none">3<b>4</b>5</b><p hidden>6<p>7`:                                                                      "1\n7",
	`<style>.h{display:none}.t{display:none}.t.on{display:block}@media print{.p{display:none}}</style><i class=h>a</i><i class=t>b</i><i class=p>c</i>`: "bc",
	`<div role=tabpanel hidden>Linux</div>`: "Linux",
	`<input type=checkbox checked>Yes <input type=radio>No <input value=Ada><input type=password value=x><select><option>1<option selected>2</select>`: "☒ Yes ☐ No Ada 2",
	`<ol type=a start=2><li>x<li value=5>y</ol>`: "b. x\ne. y",
	`2<math><semantics><mrow><mfrac><mn>3</mn><mn>4</mn></mfrac><mo>+</mo><msup><mn>10</mn><mn>6</mn></msup><msqrt><mi>x</mi><mo>+</mo><mn>1</mn></msqrt></mrow>
		<annotation>\frac34</annotation></semantics></math><span class=katex-html>43</span>.`: "2 3/4+10^6 √(x+1).",
	`<h2>Set-up<a class=headerlink>¶</a></h2><pre>a<sup>2</sup></pre>`: "h2¦## Set-up\ncode¦a^2",

	`<table><caption>Fares</caption><tr><th>Depot<th>Service<th>Fare<tr><td rowspan=2>North<td>Day<td rowspan=2>12<tr><td>Night
		<tr><td colspan=2>All<td style="display:none">x<td>24</table>`: "cap¦Fares\nth¦Depot | Service | Fare\ntr¦North | Day | 12\ntr¦North | Night | 12\ntr¦All | | 24",
	`<table><tr><th>Type<td>Public<tr><th>Seat<td>Leeds</table>`:                                                            "tr¦Type | Public\ntr¦Seat | Leeds",
	`<p>(In millions)<table><tr><td colspan=4>Results<tr><td><td><td>2023<td>2024<tr><td>Sales<td>&nbsp;<td>5<td>6</table>`: "cap¦(In millions)\ncap¦Results\nth¦| 2023 | 2024\ntr¦Sales | 5 | 6",
	`<table><tr><th>a<th>b<tr><td><table><tr><td>1<td>2<tr><td>3<td>4</table><td>5</table><table><tr><td>6<td>7</table>`:    "th¦a | b\ntr¦1, 2; 3, 4 | 5\n6 | 7",
	`<table><tr><td>Menu<td><h1>Title</h1>` + strings.Repeat("x", 300) + `</table>`:                                         "Menu\nh1¦# Title\n" + strings.Repeat("x", 300),
}

func TestHTMLMarks(t *testing.T) {
	for page, want := range markedPages {
		wantKinds(t, "a.html", page, want)
	}
}

func TestEPUBUsesItsStyleSheet(t *testing.T) {
	book := epub.with("book/a.xhtml", `<link rel="stylesheet" href="a.css"/>10<span class="up">6</span>`).with("book/a.css", ".up { vertical-align: super }")
	wantText(t, "a.epub", book.zip(t), "h1 # One\nBegin\n10^6")
}

func TestNotebookShowsTablesAsJupyterDoes(t *testing.T) {
	wantKinds(t, "a.ipynb", `{"cells": [{"cell_type": "code", "source": "df", "outputs": [{"data": {"text/plain": "  a ...",
		"text/html": "<table><tr><th><th>a<th>b<tr><th>0<td>1<td>2</table>"}}]}]}`, "code¦```\ncode¦df\ncode¦```\nth¦| a | b\ntr¦0 | 1 | 2")
}

func TestSymbolFontIsComplete(t *testing.T) {
	if got := fromSymbolFont(greekSymbols, "a~\u00b1\u00b4\u00d6\u00e5\u00f2\u00fe"); got != "α∼±×√∑∫⎭" {
		t.Errorf("got %s", got)
	}
}

func TestWordMarginsRunButALetterheadDoesNot(t *testing.T) {
	file := wordFile(wordRun("", "Dear Ann")+`<w:sectPr><w:headerReference w:type="first" r:id="first.xml"/></w:sectPr>`).
		with("word/_rels/document.xml.rels", relationships("header", "first.xml", "header", "odd.xml", "header", "even.xml", "footer", "footer.xml"))
	for name, text := range map[string]string{"first": "Invoice 17", "odd": "Draft", "even": "Draft", "footer": "Harbour Ferries"} {
		file["word/"+name+".xml"] = "<w:hdr><w:p>" + wordRun("", text) + "</w:p></w:hdr>"
	}
	wantKinds(t, "a.docx", file.zip(t), "Dear Ann\nInvoice 17\nskip¦Draft\nskip¦Harbour Ferries")
}

func TestFiguresKeepTheirValueInHTML(t *testing.T) {
	for page, want := range map[string]string{
		`50 <font face="Symbol, serif">m</font>g`:                        "50 µg",
		`<div style="display:flex"><span>10</span><span>20</span></div>`: "10 20",
		`1<sup>1</sup>&frasl;<sub>2</sub> cups`:                          "1 1/2 cups",
		`(<sup>3</sup>/<sub>16</sub> in)`:                                "(3/16 in)",
		`a/<sub>2</sub>`:                                                 "a/_2",
	} {
		wantText(t, "a.html", page, want)
	}
}
