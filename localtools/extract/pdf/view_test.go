package pdf_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"

	"docagent/internal/mask"
	"docagent/localtools"
	"docagent/localtools/extract"
	"docagent/localtools/extract/internal/extracttest"
	"docagent/localtools/extract/layout"
	"docagent/localtools/extract/pdf"
	"docagent/localtools/source"
)

const drawChart = "q 300 0 0 200 100 300 cm BI/W 1/H 1/BPC 8/CS/G/F/AHx ID c0> EI Q\n"

func withViewer(t *testing.T, e *extract.Extractor, file string, kept source.Lines, use func(*extract.Viewer)) {
	t.Helper()
	viewer, err := e.Viewer(t.Context(), &source.Content{SectionReader: extracttest.SectionOf(file), Name: "drawn.pdf", Kept: kept}, false)
	if err != nil {
		t.Fatal(err)
	}
	defer viewer.Close()
	use(viewer)
}

func pageOf(t *testing.T, e *extract.Extractor, file string, kept source.Lines, page int) (picture *image.RGBA) {
	t.Helper()
	withViewer(t, e, file, kept, func(viewer *extract.Viewer) {
		views, err := viewer.Page(t.Context(), page)
		if err != nil {
			t.Fatal(err)
		}
		picture = views[0].Image
	})
	return picture
}

// shows reports whether the page looks different when some digits in it are changed. All digits are as wide as each other.
func shows(t *testing.T, e *extract.Extractor, file drawnPDF, kept source.Lines, digits string) bool {
	t.Helper()
	other := strings.Map(func(digit rune) rune { return '0' + (digit-'0'+3)%10 }, digits)
	page := len(file.pages)
	return !bytes.Equal(pageOf(t, e, file.String(), kept, page).Pix, pageOf(t, e, strings.ReplaceAll(file.String(), digits, other), kept, page).Pix)
}

func testViews(t *testing.T, e *extract.Extractor) {
	t.Run("secrets", func(t *testing.T) { testSecretsArePaintedOver(t, e) })
	t.Run("a narrow text layer", func(t *testing.T) { testInkPastTheTextLayerIsPaintedOver(t, e) })
	t.Run("scope", func(t *testing.T) { testOnlyKeptLinesAreShown(t, e) })
	t.Run("clips", func(t *testing.T) { testClips(t, e) })
	t.Run("attachments", func(t *testing.T) { testAttachmentsAreNotThePage(t, e) })
	t.Run("a scan without tesseract", func(t *testing.T) {
		t.Setenv("PATH", "")
		blind := extract.New(pdf.CacheDir)
		defer blind.Close()
		scan := onePage(strings.Replace(drawImage, "CS/G/F/AHx ID c0", "CS/RGB/F/AHx ID c01020", 1))
		picture := pageOf(t, blind, scan.String(), nil, 1)
		if got := picture.RGBAAt(600, 800); picture.Rect.Dx() < 1200 || got.R != 0xc0 || got.G != 0x10 || got.B != 0x20 || got.A != 0xff {
			t.Errorf("a page of %v has the colour %v", picture.Rect, got)
		}
	})
}

func testSecretsArePaintedOver(t *testing.T, e *extract.Extractor) {
	const secret, plain = "48151623", "90210"
	const password = "Tq" + secret + "gy"
	body := drawPlain(72, 720, "The ferry carried "+plain+" people this year.")
	login := body + drawPlain(72, 700, "password: "+password)
	columns := []float64{72, 200, 330}
	rows := []string{"Host|Password|Port", "north|Zx7kP2mq9w|5432", "south|Rb4nV8yt1c|5433", "west|Hd6sJ3ue5a|5434"}
	keyLine := strings.Repeat("MIIEvQIBADANBgkq", 3)
	form := func(entries string) drawnPDF {
		return drawnPDF{
			pages: []string{body + drawPlain(72, 600, "Password:")}, catalog: "/AcroForm<</Fields[3 0 R]/DA(/Helv 10 Tf 0 g)/NeedAppearances true>>", page: "/Annots[3 0 R]" + entries,
			objects: []string{"<</Type/Annot/Subtype/Widget/FT/Tx/F 4/T(Password)/V(" + password + ")/Rect[130 595 300 612]>>"},
		}
	}
	const note = "BT/R 10 Tf 2 5 Td(password: " + password + ")Tj ET"
	for name, file := range map[string]drawnPDF{
		"after a label":         onePage(login),
		"within a word":         onePage(body, drawPlain(72, 700, "postgres://app:"+password+"@db.example.org/main")),
		"wrapped at a hyphen":   onePage(body, drawPlain(72, 700, "password: Tq7x-"), drawPlain(72, 688, "k"+secret+"gy")),
		"wrapped in its prefix": onePage(body, drawPlain(72, 700, "Sign in with glpat-"), drawPlain(72, 688, "qm7Lp"+secret+"Vb81KdW today.")),
		"wrapped at the margin": onePage(body, drawPlain(72, 700, "API_KEY=sk-proj-qZyL4tR8wB2m"), drawPlain(72, 688, "oaG7FoB2Q"+secret+"DnzI4rOc")),
		"in a column":           onePage(body, drawRows(columns, 680, append(rows, "east|"+password+"|5435")...)),
		"in a column that is drawn first": onePage(drawRows(columns, 680, "|Password", "|Zx7kP2mq9w", "|"+password, "|Hd6sJ3ue5a"),
			drawRows(columns, 680, "Host||Port", "north||5432", "east||5435", "west||5434"), body),
		"in a column that began on the page before": {pages: []string{
			drawRows(columns, 100, rows...),
			drawRows(columns, 740, "east|"+password+"|"+plain, "hill|Wm2cF9ko4e|5436", "dale|Yp5gB1ia8s|5437"),
		}},
		"in a caption":     onePage(drawChart, drawPlain(100, 285, "Figure 1: In "+plain+" days, password: "+password)),
		"in a private key": onePage(body, drawRows(columns, 700, "-----BEGIN PRIVATE KEY-----", keyLine, keyLine+secret, keyLine, "-----END PRIVATE KEY-----")),
		"turned right":     {pages: []string{login}, page: "/Rotate 90"},
		"upside down":      {pages: []string{login}, page: "/Rotate 180"},
		"turned left":      {pages: []string{login}, page: "/Rotate 270/CropBox[40 300 500 780]"},
		"set on its side":  onePage("0 1 -1 0 760 0 cm ", login),
		"set at a slant":   onePage(body, "BT/R 10 Tf .8 .6 -.6 .8 100 300 Tm(password: "+password+")Tj ET"),
		"in a field":       form(""),
		"in a turned form": form("/Rotate 90"),
		"in a note that stays level": {pages: []string{body}, page: "/Rotate 90/Annots[3 0 R]", objects: []string{
			"<</Subtype/FreeText/F 20/Rect[100 400 300 420]/Contents(password: " + password + ")/AP<</N 4 0 R>>>>",
			"<</Subtype/Form/BBox[0 0 200 20]/Resources<</Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>/Length 45>>stream\n" + note + "\nendstream",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if shows(t, e, file, nil, secret) {
				t.Error("the secret shows")
			}
			if !shows(t, e, file, nil, plain) {
				t.Error("the rest of the page does not show")
			}
			unmasked := *e
			unmasked.Mask = mask.Masker{KeysOnly: true}
			if isKey := name == "in a private key"; shows(t, &unmasked, file, nil, secret) == isKey {
				t.Errorf("without masking, the secret shows: %v", isKey)
			}
		})
	}
}

func testInkPastTheTextLayerIsPaintedOver(t *testing.T, e *extract.Extractor) {
	// The layer's word ends at 187 points. The red box stands for the ink of one more letter.
	for label, wantRed := range map[string]bool{"password": false, "passages": true} {
		scan := onePage(drawImage, "1 0 0 rg 188 700 6 7 re f 0 g 3 Tr ", drawPlain(72, 700, label+": Tq48151623gy"), drawPlain(72, 400, bodyText))
		if hasRed := bytes.Contains(pageOf(t, e, scan.String(), nil, 1).Pix, []byte{0xff, 0, 0, 0xff, 0xff, 0, 0, 0xff, 0xff}); hasRed != wantRed {
			t.Errorf("after %q, the last letter shows: %v", label, hasRed)
		}
	}
}

func testOnlyKeptLinesAreShown(t *testing.T, e *extract.Extractor) {
	text := drawPlain(72, 720, "The north quay took 48151 tons.") + drawPlain(72, 700, "The south quay took 90210 tons.")
	first := source.Lines{{From: 1, To: 1}}
	if !shows(t, e, onePage(text), first, "48151") || shows(t, e, onePage(text), first, "90210") {
		t.Error("the first line alone should show")
	}
	file := drawnPDF{pages: []string{text + drawChart, text}}
	withViewer(t, e, file.String(), source.Lines{{From: 2, To: 2}}, func(viewer *extract.Viewer) {
		if _, err := viewer.Page(t.Context(), 1); err == nil || !strings.Contains(err.Error(), "outside the chosen part") {
			t.Errorf("a page whose picture is not kept gave %v", err)
		}
		if _, err := viewer.Page(t.Context(), 2); !errors.Is(err, extract.ErrNotKept) {
			t.Errorf("a page that is not kept gave %v", err)
		}
	})
}

func testAttachmentsAreNotThePage(t *testing.T, e *extract.Extractor) {
	const attached = "<img src=a.png alt=Fares><p>password: Tq48151623gy"
	file := drawnPDF{
		pages:   []string{drawPlain(72, 600, bodyText)},
		catalog: "/Names<</EmbeddedFiles<</Names[(a)<</F(fares.html)/EF<</F 3 0 R>>>>]>>>>",
		objects: []string{fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(attached), attached)},
	}
	withViewer(t, e, file.String(), nil, func(viewer *extract.Viewer) {
		views, err := viewer.Page(t.Context(), 1)
		if err != nil || len(views) != 2 || views[0].To != 1 || views[1].From != 3 || views[1].Refusal == nil {
			t.Errorf("the page gave %d views, %v", len(views), err)
		}
		if _, err := viewer.PictureAt(t.Context(), 3, extract.ClipPixels); err == nil || !strings.Contains(err.Error(), "attached file") {
			t.Errorf("the attachment's picture gave %v", err)
		}
	})
}

func testClips(t *testing.T, e *extract.Extractor) {
	// The cited line is red, and its figure blue, so that the pixels say where they are.
	page := drawPlain(72, 720, bodyText) + drawPlain(72, 500, "Fares rose by 12% in May.") +
		"BT/R 10 Tf 1 0 0 rg 72 400 Td(Fares rose by )Tj 0 0 1 rg(12%)Tj 1 0 0 rg( in May.)Tj ET 0 g\n" + drawPlain(72, 100, bodyText)
	for _, entries := range []string{"", "/Rotate 90"} {
		withViewer(t, e, drawnPDF{pages: []string{page}, page: entries}.String(), nil, func(viewer *extract.Viewer) {
			line := source.LineRange{From: 3, To: 3}
			clip, err := viewer.Clip(t.Context(), line, line, []string{"12%", "13%"})
			if err != nil {
				t.Fatal(err)
			}
			if size := clip.Image.Rect.Size(); size.X*size.Y > 500_000 || len(clip.Phrases[1]) > 0 {
				t.Errorf("%s: a clip of %v has the phrases %v", entries, size, clip.Phrases)
			}
			wantInk(t, clip.Image, clip.Lines, 0)
			wantInk(t, clip.Image, clip.Phrases[0], 2)
		})
	}

	// The lines that are not cited are red.
	red := func(y int, words string) string {
		return fmt.Sprintf("BT/R 10 Tf 1 0 0 rg 72 %d Td(%s)Tj ET 0 g\n", y, words)
	}
	page = red(712, "The captain earns more than the mate does, and nobody is to know it.") +
		drawPlain(72, 700, bodyText) + drawPlain(72, 688, "Fares rose by 12% in May.") + red(676, "The purser earns less than the cook.")
	withViewer(t, e, drawnPDF{pages: []string{page}}.String(), nil, func(viewer *extract.Viewer) {
		clip, err := viewer.Clip(t.Context(), source.LineRange{From: 3, To: 3}, source.LineRange{From: 2, To: 3}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if clip.Lines[0].Top < 0.4 {
			t.Errorf("the marked line is at %v, which leaves no room for the cited one above it", clip.Lines)
		}
		for i := 0; i < len(clip.Image.Pix); i += 4 {
			if clip.Image.Pix[i] > 200 && clip.Image.Pix[i+1] < 100 {
				t.Fatalf("row %d shows a line that is not cited", i/clip.Image.Stride)
			}
		}
	})
}

// wantInk checks that the boxes fit the ink of one of red, green and blue.
func wantInk(t *testing.T, picture *image.RGBA, boxes []layout.Box, colour int) {
	t.Helper()
	if len(boxes) == 0 {
		t.Fatal("there is no box")
	}
	var ink image.Rectangle
	for i := 0; i < len(picture.Pix); i += 4 {
		if picture.Pix[i+colour] > 200 && picture.Pix[i+1] < 100 {
			x, y := i%picture.Stride/4, i/picture.Stride
			ink = ink.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	all := boxes[0]
	for _, box := range boxes {
		all = all.Union(box)
	}
	w, h := float32(picture.Rect.Dx()), float32(picture.Rect.Dy())
	got := image.Rect(int(all.Left*w), int(all.Top*h), int(all.Right*w)+1, int(all.Bottom*h)+1)
	if !ink.In(got) || !got.In(ink.Inset(-10)) {
		t.Errorf("the ink is at %v, and the boxes at %v", ink, got)
	}
}

// BenchmarkTenClips includes the start of a process, as a report does.
func BenchmarkTenClips(b *testing.B) {
	const pages, lines = 300, 45
	var file drawnPDF
	for page := range pages {
		var content strings.Builder
		for line := range lines {
			content.WriteString(drawPlain(72, 700-13*float64(line), fmt.Sprint(page*lines+line, " ", bodyText)))
		}
		file.pages = append(file.pages, content.String())
	}
	path := extracttest.Save(b, "long.pdf", file.String())
	var places []localtools.Place
	for i := range 10 {
		places = append(places, localtools.Place{Path: path, StartLine: 30*i*lines + 10, EndLine: 30*i*lines + 20})
	}
	clip := func() {
		docs, err := localtools.OpenSources(b.Context(), localtools.Sources{Names: []string{path}}, localtools.Options{CacheDir: pdf.CacheDir})
		if err != nil {
			b.Fatal(err)
		}
		defer docs.Close()
		if clips := docs.Clips(b.Context(), places); clips[len(clips)-1].Lines == nil {
			b.Fatal("the lines were not found")
		}
	}
	clip() // which caches the text
	for b.Loop() {
		clip()
	}
}
