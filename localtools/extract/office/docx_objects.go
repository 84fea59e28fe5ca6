package office

import (
	"bytes"
	"strings"

	"docagent/internal/format"
	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/xmltree"
)

// visitGraphic writes what is drawn in a document, or inserted into it from elsewhere.
func (d *wordDocument) visitGraphic(n xmltree.Node) {
	switch n.Name {
	case "inline", "anchor", "object":
		if n.Name != "anchor" {
			d.out.EndFigure()
		}
		d.inFrame(n, wordFrame{isObject: n.Name == "object" || d.frame.isObject})
		return
	case "wgp", "grpSp":
		d.inFrame(n, d.frame)
		return
	case "docPr":
		d.frame.describe(n.Load())
		return
	case "grpSpPr":
		d.frame.zoom = zoomInside(n, d.frame.zoom)
		return
	case "pic":
		d.writePicture(n)
		return
	case "imagedata":
		d.writeOldPicture(n)
	case "shape":
		if !strings.Contains(n.Attr("style"), "absolute") { // or else it floats above the text
			d.out.EndFigure()
		}
		frame := wordFrame{isObject: d.frame.isObject}
		frame.Description, frame.Size = n.Attr("alt"), doc.SizeInStyle(n.Attr("style"))
		d.inFrame(n, frame)
		return
	case "textpath": // WordArt, as in a watermark
		d.out.Aside(func() { d.out.Write(n.Attr("string")) })
	case "chart", "relIds":
		d.writeLinked(n, d.out)
	case "OLEObject", "objectEmbed", "objectLink":
		d.writeObject(d.parts[n.Attr("id")], d.out)
	case "altChunk":
		d.writeInserted(d.parts[n.Attr("id")])
	case "subDoc":
		d.out.NotReadAside("a subdocument, which is a file of its own")
	case "control":
		d.out.NotReadAside("an ActiveX control")
	}
	n.Each(d.visit)
}

// writeInserted writes a whole file that Word makes a part of the text when it opens
// the document. Programs that fill in templates add theirs in this way.
func (d *wordDocument) writeInserted(part string) {
	write := func() {
		d.fail(d.out.Enclosed("an inserted part", 0, func(yield func(doc.Line) bool) error {
			data, err := d.content(part)
			if err != nil {
				return doc.Damaged(err)
			}
			return d.readFile(d.ctx, "part"+insertedFormat(part, data).Extension(), data, yield)
		}))
	}
	if d.out.InTable() {
		d.out.Aside(write) // a cell is one line, in which a mark would be lost
	} else {
		write()
	}
}

// insertedFormat goes by the content first, since such parts are often named .dat or .bin.
func insertedFormat(part string, data []byte) format.Format {
	start := bytes.TrimLeft(data[:min(len(data), format.SampleBytes)], "\ufeff \t\r\n")
	switch f := format.OfBinary(string(data)); {
	case f != format.Unknown:
		return f
	case format.Named(part) != format.Unknown:
		return format.Named(part)
	case bytes.HasPrefix(start, []byte("<")):
		return format.HTML
	case bytes.Contains(start, []byte("MIME-Version:")):
		return format.WebArchive
	}
	return format.Text
}
