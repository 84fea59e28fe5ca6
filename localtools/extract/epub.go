package extract

import (
	"bytes"
	"io"
	"path"
	"strings"
)

func convertEPUB(a *archive, out *writer) error {
	chapters, err := readingOrder(a)
	if err != nil {
		return err
	}
	// Many free books encrypt their fonts alone.
	encrypted := map[string]bool{}
	err = a.scan("META-INF/encryption.xml", func(n node) {
		if n.name == "CipherReference" {
			encrypted[resolvePart("", n.attr("URI"))] = true
		}
	})
	for i := 0; i < len(chapters) && err == nil; i++ {
		if encrypted[chapters[i]] {
			return Unreadable{"locked with DRM"}
		}
		err = a.read(chapters[i], func(chapter io.Reader) error {
			data, err := io.ReadAll(chapter)
			if err != nil {
				return err
			}
			text, err := decode(bytes.NewReader(data))
			if err != nil {
				return err
			}
			return writeHTML(text, out, false) // a chapter's title is mostly the book's
		})
	}
	return err
}

func readingOrder(a *archive) (chapters []string, err error) {
	contents := ""
	err = a.parse("META-INF/container.xml", func(root node) {
		for n := range root.descendants() {
			if n.name == "rootfile" && contents == "" {
				contents = n.attr("full-path")
			}
		}
	})
	if err != nil {
		return nil, err
	}
	parts := map[string]string{}
	var spine []string
	err = a.parse(contents, func(root node) {
		for n := range root.descendants() {
			switch {
			case n.name == "item" && strings.Contains(n.attr("media-type"), "html"):
				parts[n.attr("id")] = resolvePart(path.Dir(contents), n.attr("href"))
			case n.name == "itemref":
				spine = append(spine, n.attr("idref"))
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
