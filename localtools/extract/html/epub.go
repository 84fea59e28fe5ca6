package html

import (
	"bytes"
	"context"
	"io"
	"path"
	"strings"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/internal/xmltree"
	"docagent/localtools/extract/internal/zipped"
)

// EPUB writes a book's chapters in reading order.
func EPUB(ctx context.Context, source *io.SectionReader, out *doc.Writer) error {
	a, err := zipped.Open(ctx, source)
	if err != nil {
		return err
	}
	chapters, err := readingOrder(a)
	if err != nil {
		return err
	}
	// Many free books encrypt their fonts alone.
	encrypted := map[string]bool{}
	err = a.Scan("META-INF/encryption.xml", func(n xmltree.Node) {
		if n.Name == "CipherReference" {
			encrypted[zipped.ResolvePart("", n.Attr("URI"))] = true
		}
	})
	sheets, pictures := bookStyles{}, bookPictures{}
	for i := 0; i < len(chapters) && err == nil; i++ {
		if encrypted[chapters[i]] {
			return doc.Unreadable{Reason: "locked with DRM"}
		}
		err = a.Read(chapters[i], func(chapter io.Reader) error {
			data, err := io.ReadAll(chapter)
			if err != nil {
				return err
			}
			text, err := doc.Decode(bytes.NewReader(data))
			if err != nil {
				return err
			}
			// A chapter's title is mostly the book's, and is left out.
			dir := path.Dir(chapters[i])
			page := pageReader{
				out:    out,
				linked: func(href string) styleSheet { return sheets.load(a, zipped.ResolvePart(dir, href)) },
				stored: func(src string) doc.Picture { return pictures.find(a, zipped.ResolvePart(dir, src)) },
			}
			return page.write(text)
		})
	}
	return err
}

// bookStyles holds a book's style sheets by their parts, since its chapters share them.
type bookStyles map[string]styleSheet

func (sheets bookStyles) load(a *zipped.Document, part string) styleSheet {
	if sheets[part] == nil {
		sheets[part] = styleSheet{}
		// A book whose style sheet is missing can still be read.
		_ = a.Read(part, func(content io.Reader) error {
			css, err := io.ReadAll(content)
			sheets[part].add(string(css))
			return err
		})
	}
	return sheets[part]
}

// bookPictures holds a book's pictures by their parts, since an ornament recurs in every chapter.
type bookPictures map[string]doc.Picture

func (pictures bookPictures) find(a *zipped.Document, part string) doc.Picture {
	picture, isKnown := pictures[part]
	if !isKnown {
		picture = doc.Picture{Size: a.PictureSize(part), Read: a.Picture(part)}
		pictures[part] = picture
	}
	return picture
}

func readingOrder(a *zipped.Document) (chapters []string, err error) {
	contents := ""
	err = a.Parse("META-INF/container.xml", func(root xmltree.Node) {
		for n := range root.Descendants() {
			if n.Name == "rootfile" && contents == "" {
				contents = n.Attr("full-path")
			}
		}
	})
	if err != nil {
		return nil, err
	}
	parts := map[string]string{}
	var spine []string
	err = a.Parse(contents, func(root xmltree.Node) {
		for n := range root.Descendants() {
			switch {
			case n.Name == "item" && (strings.Contains(n.Attr("media-type"), "html") || n.Attr("media-type") == "image/svg+xml"):
				parts[n.Attr("id")] = zipped.ResolvePart(path.Dir(contents), n.Attr("href"))
			case n.Name == "itemref":
				spine = append(spine, n.Attr("idref"))
			}
		}
	})
	for _, id := range spine {
		if part, ok := parts[id]; ok {
			chapters = append(chapters, part)
		}
	}
	return chapters, err
}
