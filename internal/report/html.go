package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"io"

	"golang.org/x/net/html"
)

//go:embed report.css
var style string

// writeHTML writes a page that runs no script and may fetch nothing.
func writeHTML(out io.Writer, title string, body *html.Node) error {
	digest := sha256.Sum256([]byte(style))
	policy := "default-src 'none'; img-src data:; style-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'; base-uri 'none'; form-action 'none'"
	head := el("head",
		set(el("meta"), "charset", "utf-8"),
		set(el("meta"), "http-equiv", "Content-Security-Policy", "content", policy),
		set(el("meta"), "name", "viewport", "content", "width=device-width, initial-scale=1"),
		set(el("meta"), "name", "referrer", "content", "no-referrer"),
		set(el("link"), "rel", "icon", "href", "data:,"), // or a browser asks the server for one
		el("title", text(title)),
		el("style", text(style)),
	)
	doctype := &html.Node{Type: html.DoctypeNode, Data: "html"}
	return html.Render(out, add(&html.Node{Type: html.DocumentNode}, doctype, set(el("html", head, body), "lang", "en")))
}
