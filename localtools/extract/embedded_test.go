package extract_test

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"docagent/localtools/extract"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/extracttest"
	"docagent/localtools/extract/internal/testpicture"
	"docagent/localtools/source"
)

// plainPNG is large enough for a mark, and too small a file for OCR.
func plainPNG(t *testing.T, shade uint8) string {
	return testpicture.PNG(t, 200, 160, func(int, int) uint8 { return shade })
}

const inch = 914400

// pic is a picture in DrawingML whose link has the given id.
func pic(id, description string, width, height int, crop string) string {
	return fmt.Sprintf(`<pic><nvPicPr><cNvPr name="Picture 3" descr=%q/></nvPicPr><blipFill><blip embed=%q/><srcRect %s/></blipFill>`+
		`<spPr><xfrm><ext cx="%d" cy="%d"/></xfrm></spPr></pic>`, description, id, crop, width, height)
}

func chart(id, description string) string { return pic(id, description, 4*inch, 3*inch, "") }

// links takes each link's id, kind and target, with spaces between them.
func links(all ...string) string {
	list := "<Relationships>"
	for _, link := range all {
		fields := strings.Fields(link)
		list += fmt.Sprintf(`<Relationship Id=%q Type=%q Target=%q/>`, fields[0], fields[1], fields[2])
	}
	return list + "</Relationships>"
}

func wordWith(t *testing.T, body string) extracttest.Parts {
	return extracttest.Parts{
		"word/document.xml":            "<document>" + body + "</document>",
		"word/_rels/document.xml.rels": links("a image a.png", "b image b.png", "old image c.emf", "far image ../../a.png", "h header h.xml"),
		"word/h.xml":                   "<hdr><p><r><inline>" + chart("a", "Letterhead") + "</inline></r></p></hdr>",
		"word/a.png":                   plainPNG(t, 1), "word/b.png": plainPNG(t, 2), "word/c.emf": "\x01\x00\x00\x00",
	}
}

func embeddedIn(t *testing.T, content *source.Content, from, to int) []extract.EmbeddedPicture {
	t.Helper()
	pictures, err := extract.New("").EmbeddedPictures(t.Context(), content, from, to)
	if err != nil {
		t.Fatal(err)
	}
	return pictures
}

// wantPictures checks a file's text, in which each mark is followed by its picture's shade and crop, or by the start of its error.
func wantPictures(t *testing.T, name, data, want string) {
	t.Helper()
	lines, err := extracttest.LinesOf(t, extract.New(""), extracttest.Save(t, name, data))
	if err != nil {
		t.Fatal(err)
	}
	for _, picture := range embeddedIn(t, &source.Content{SectionReader: extracttest.SectionOf(data), Name: name}, 1, math.MaxInt) {
		lines[picture.Line-1].Text += " → " + describePicture(picture)
	}
	if diff := cmp.Diff(want, extracttest.Show(lines)); diff != "" {
		t.Errorf("%s:\n%s", name, diff)
	}
}

func describePicture(picture extract.EmbeddedPicture) string {
	data, err := picture.Read()
	if err != nil {
		return strings.Join(strings.Fields(err.Error())[:4], " ")
	}
	decoded, _, err := image.Decode(strings.NewReader(string(data)))
	if err != nil {
		return err.Error()
	}
	shade, _, _, _ := decoded.At(0, 0).RGBA()
	if picture.Crop != (doc.Crop{}) {
		return fmt.Sprint(shade>>8, " ", picture.Crop.Of(decoded.Bounds()))
	}
	return fmt.Sprint(shade >> 8)
}

func TestPicturesInWord(t *testing.T) {
	run := func(content string) string { return "<r><inline>" + content + "</inline></r>" }
	text := func(words string) string { return "<r><t>" + words + "</t></r>" }
	for body, want := range map[string]string{
		"<p>" + text("Sales ") + run(`<docPr descr="By year&#10;&#10;Description automatically generated"/>`+chart("b", "b.png")) + text("rose.") + "</p>": "Sales rose.\n[picture: By year] → 2",

		"<tbl><tr><tc><p>" + text("North") + "</p></tc><tc><p>" + run(chart("a", "Picture 3")) + text("12") + "</p></tc></tr></tbl>": "North | 12\n[picture] → 1",

		run(pic("a", "", 4*inch, 3*inch, `l="25000" b="50%" r="-100"`)):                                             "[picture] → 1 (50,0)-(200,80)",
		run(chart("old", "")) + run(chart("far", "")):                                                               "[picture] → it is a drawing,\n[picture] → the document links to",
		`<shape style="width:4in;height:200pt" alt="Map"><imagedata id="b" croptop=".5"/></shape>`:                  "[picture: Map] → 2 (0,80)-(200,160)",
		text("Icon") + run(pic("a", "", inch, inch, "")):                                                            "Icon",
		text("Rule") + run(pic("a", "", 7*inch, inch/4, "")):                                                        "Rule",
		text("Logo") + run(chart("a", "Acme logo")):                                                                 "Logo",
		text("Deleted") + "<del>" + run(chart("a", "")) + "</del>":                                                  "Deleted\n" + doc.TrackedChanges,
		text("Hidden") + run(`<docPr hidden="1"/>`+chart("a", "")):                                                  "Hidden",
		text("First page") + `<headerReference type="first" id="h"/>`:                                               "First page",
		text("Preview") + `<object><shape style="width:4in"><imagedata id="a"/></shape></object>`:                   "Preview",
		text("Decorative") + run(`<docPr><extLst><ext><decorative val="1"/></ext></extLst></docPr>`+chart("a", "")): "Decorative",
	} {
		wantPictures(t, "a.docx", wordWith(t, body).Zip(t), want)
	}
}

func TestPicturesInSlides(t *testing.T) {
	enlarged := `<grpSp><grpSpPr><xfrm><ext cx="4000000"/><chExt cx="400"/></xfrm></grpSpPr>` + pic("a", "Grouped", 400, 300, "") + "</grpSp>"
	filled := `<sp><spPr><blipFill><blip embed="a"/><stretch><fillRect l="-100000"/></stretch></blipFill></spPr></sp>`
	deck := extracttest.Parts{
		"ppt/presentation.xml":            `<presentation><sldId r:id="1"/><sldId r:id="2"/></presentation>`,
		"ppt/_rels/presentation.xml.rels": links("1 slide 1.xml", "2 slide 2.xml"),
		"ppt/1.xml":                       `<sld><bg><blipFill><blip embed="a"/></blipFill></bg>` + enlarged + pic("a", "", 400, 300, "") + "</sld>",
		"ppt/_rels/1.xml.rels":            links("a image a.png", "l slideLayout l.xml"),
		"ppt/l.xml":                       `<p:sldLayout ><p:sp><p:cNvPr /><a:p><a:t>Acme</a:t></a:p></p:sp>` + chart("a", "") + "</p:sldLayout>",
		"ppt/2.xml":                       "<sld>" + filled + "</sld>",
		"ppt/_rels/2.xml.rels":            links("a image b.png", "n notesSlide n.xml"),
		"ppt/n.xml":                       "<notes>" + chart("a", "") + "</notes>",
		"ppt/_rels/n.xml.rels":            links("a image a.png"),
		"ppt/a.png":                       plainPNG(t, 1), "ppt/b.png": plainPNG(t, 2),
	}
	wantPictures(t, "a.pptx", deck.Zip(t), "p1 [picture: Grouped] → 1\np1 Acme\np2 [picture] → 2 (100,0)-(200,160)\np2 [picture] → 1")
}

func TestPicturesInOpenDocument(t *testing.T) {
	const clipped = `<automatic-styles><style family="graphic" name="cut"><graphic-properties clip="rect(0cm, 1cm, 0cm, 0cm)"/></style></automatic-styles>`
	for frame, want := range map[string]string{
		`<frame width="9cm" height="6cm"><image href="a.png"/><svg:desc>Fares</svg:desc></frame>`: "[picture: Fares] → 1",
		`<frame width="1cm" height="1cm"><image href="a.png"/><svg:desc>Fares</svg:desc></frame>`: "Fares",
		`<frame style-name="cut"><image href="a.png"/></frame>`:                                   "[picture] → it is cropped, which",
	} {
		file := extracttest.Parts{"content.xml": "<content>" + clipped + "<text><p>See " + frame + "here</p></text></content>", "a.png": plainPNG(t, 1)}
		wantPictures(t, "a.odt", file.Zip(t), "See here\n"+want)
	}
}

func TestPicturesInHTML(t *testing.T) {
	stored := `src="data:image/png;base64,` + base64.StdEncoding.EncodeToString([]byte(plainPNG(t, 1))) + `"`
	standIn := `src="data:image/png;base64,` + base64.StdEncoding.EncodeToString([]byte(testpicture.PNG(t, 1, 1, testpicture.Noise()))) + `"`
	const linked = " → the document links to"
	for page, want := range map[string]string{
		`<p>Before<p><img alt="Fares" ` + stored + `><p>After`:                            "Before\n[picture: Fares] → 1\nAfter",
		`<h2>Our <img alt="new" ` + stored + `> fares</h2>`:                               "h2 ## Our new fares\n[picture: new] → 1",
		`<figure><img src="a.png"><figcaption>Fares <b>by</b> year</figcaption></figure>`: "Fares by year\n[picture: Fares by year]" + linked,
		`<img width=600 height=400 ` + standIn + `>`:                                      "[picture]" + linked,
		`Pixel<img ` + standIn + `>`:                                                      "Pixel",
		`<table><tr><td>Wi-Fi<td><img src="y.png" alt="Yes"></table>`:                     "Wi-Fi | Yes",
		`<img src="a.png" alt="Up" style="height:1em">`:                                   "Up",
		`<img src="//img.example.org/badge/a.svg" alt="Passing">`:                         "Passing",
		`<header><img src="a.png" alt="Acme"></header>`:                                   "Acme",
		`Icon<svg viewBox="0 0 512 512"><path/></svg>`:                                    "Icon",
		`<svg><title>Fares</title><text>1</text><text>2</text><text>3</text></svg>`:       "1 2 3\n[picture: Fares] → it is a drawing,",
	} {
		wantPictures(t, "a.html", page, want)
	}
}

func TestALongDescriptionFollowsItsMark(t *testing.T) {
	description := strings.TrimSpace(strings.Repeat("Fares rose. ", 100))
	wantPictures(t, "a.html", `<img src="a.png" alt="`+description+`">`, "[picture] → the document links to\n"+description)
}

func TestPicturesInOtherFormats(t *testing.T) {
	book := extracttest.Parts{
		"META-INF/container.xml": `<container><rootfile full-path="book.opf"/></container>`,
		"book.opf":               `<package><item id="1" href="text/1.html" media-type="text/html"/><itemref idref="1"/></package>`,
		"text/1.html":            `<p><img src="../star.png"/></p><p><img src="../a.png"/></p>`,
		"a.png":                  plainPNG(t, 1), "star.png": testpicture.PNG(t, 30, 30, testpicture.Noise()),
	}
	wantPictures(t, "a.epub", book.Zip(t), "[picture] → 1")

	plot := base64.StdEncoding.EncodeToString([]byte(plainPNG(t, 1)))
	wantPictures(t, "a.ipynb", `{"cells":[{"source":"plot()","outputs":[{"data":{"text/plain":"<Figure>","image/png":"`+plot+`\n"}}]}]}`,
		"```\nplot()\n```\n[picture] → 1")

	pict := `{\pict{\*\picprop 00}\picwgoal4000\pichgoal3000\piccropl2000\pngblip ` + hex.EncodeToString([]byte(plainPNG(t, 1))) + "}"
	wantPictures(t, "a.rtf", `{\rtf1 See{\*\shppict`+pict+`}{\nonshppict`+pict+`}here}`, "See here\n[picture] → 1 (100,0)-(200,160)")
}

func TestEachMarkInMailHasItsOwnPicture(t *testing.T) {
	message := extracttest.MixedMessage("mixed",
		"Content-Type: text/html\n\n"+`<p>[picture]<p><img src="https://example.org/a.png" width=600 alt="Offer">`,
		extracttest.Attached("a.docx", wordWith(t, chart("b", "")+chart("a", "")).Zip(t)),
		extracttest.Attached("c.png", plainPNG(t, 3)))
	content := &source.Content{SectionReader: extracttest.SectionOf(message), Name: "a.eml"}
	pictures := embeddedIn(t, content, 1, math.MaxInt)
	var got []string
	for _, picture := range pictures {
		got = append(got, describePicture(picture))
	}
	if diff := cmp.Diff([]string{"it is not stored", "2", "1", "3"}, got); diff != "" {
		t.Fatal(diff)
	}
	line := pictures[2].Line
	if one := embeddedIn(t, content, line, line); len(one) != 1 || describePicture(one[0]) != "1" {
		t.Errorf("line %d has %v", line, one)
	}
	content.Kept = source.Lines{{From: 1, To: line - 1}}
	if kept := embeddedIn(t, content, line, math.MaxInt); kept != nil {
		t.Errorf("lines that are not kept have %v", kept)
	}
}

func TestAHugePictureDoesNotSpoilTheText(t *testing.T) {
	file := wordWith(t, chart("a", "")).With("word/a.png", strings.Repeat("\x00", doc.MaxPictureBytes+1))
	wantPictures(t, "a.docx", file.Zip(t), "[picture] → too large: it unpacks")
}

func TestAMarkIsNoPartOfATable(t *testing.T) {
	const page = `<h1>Fares</h1><img src="a.png" alt="Fares in millions"><table><tr><th>Zone<th>Fare<tr><td>A<td>2<img src="b.png" width=300></table>`
	grids, err := extract.New("").Grids(t.Context(), &source.Content{SectionReader: extracttest.SectionOf(page), Name: "a.html"})
	if err != nil || len(grids) != 1 || grids[0].Caption != "Fares" || grids[0].LastLine != grids[0].Line+1 {
		t.Errorf("got %+v, %v", grids, err)
	}
}

func TestEachPictureOfASlideIsShownOrRefused(t *testing.T) {
	t.Setenv("PATH", "")
	deck := extracttest.Parts{
		"ppt/presentation.xml":            `<presentation><sldId r:id="1"/></presentation>`,
		"ppt/_rels/presentation.xml.rels": links("1 slide 1.xml"),
		"ppt/1.xml":                       "<sld>" + chart("old", "") + strings.Repeat(chart("a", ""), 6) + chart("b", "") + "</sld>",
		"ppt/_rels/1.xml.rels":            links("a image a.png", "b image b.png", "old image c.emf"),
		"ppt/a.png":                       plainPNG(t, 1), "ppt/b.png": plainPNG(t, 2), "ppt/c.emf": "\x01\x00\x00\x00",
	}
	viewer, err := extract.New("").Viewer(t.Context(), &source.Content{SectionReader: extracttest.SectionOf(deck.Zip(t)), Name: "a.pptx"}, true)
	if err != nil {
		t.Fatal(err)
	}
	views, err := viewer.Page(t.Context(), 1)
	var refused []int
	for _, view := range views {
		if view.Refusal != nil {
			refused = append(refused, view.From)
		}
	}
	if err != nil || len(views) != 8 || views[0].From != 2 || !cmp.Equal(refused, []int{1, 8}) {
		t.Errorf("of %d views, those at %v are refused: %v", len(views), refused, err)
	}
	if last, err := viewer.PictureAt(t.Context(), 8, extract.PagePixels); err != nil || last.Image.Pix[0] != 2 {
		t.Errorf("the last line gave another picture: %v", err)
	}
}
