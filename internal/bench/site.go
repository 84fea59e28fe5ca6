package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func init() {
	suites["site"] = suite{"search a site on loopback, beside wget -r and the same pages in a folder", siteSuite}
}

func siteSuite(b *bench) error {
	table("Pages", "`wget -r`", "First search", "Against wget", "Its memory", "Second search", "The same in a folder", "With `--refresh`")
	for _, pages := range []int{500, 5000} {
		if err := b.siteOf(pages); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) siteOf(pages int) error {
	dir, fetched := filepath.Join(b.work, fmt.Sprint("site", pages)), filepath.Join(b.work, "fetched")
	if err := writeSite(dir, pages); err != nil {
		return err
	}
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	search := func(flags ...string) *exec.Cmd {
		return b.docagent(append([]string{"search", "-d", server.URL, "--max-pages", fmt.Sprint(pages), searchWords[0]}, flags...)...)
	}
	forget := func() error { return errors.Join(b.forgetIndexes(), os.RemoveAll(fetched)) }

	first, err := race(3, forget,
		running(func() *exec.Cmd { return b.command("wget", "-q", "-r", "-l", "inf", "-P", fetched, server.URL) }),
		running(func() *exec.Cmd { return search() }))
	if err = errors.Join(err, forget()); err != nil {
		return err
	}
	_, peakMB, err := watchMemory(search())
	if err != nil {
		return err
	}
	listed, err := run(b.docagent("list", "-d", server.URL, "--max-pages", fmt.Sprint(pages)))
	if count := strings.Count(listed, "\n"); err != nil || count != pages {
		return errors.Join(err, fmt.Errorf("%d of %d pages were read", count, pages))
	}
	later, err := race(9, running(func() *exec.Cmd { return search() }),
		running(func() *exec.Cmd { return b.docagent("search", "-d", dir, searchWords[0]) }))
	if err != nil {
		return err
	}
	refreshed, err := race(1, running(func() *exec.Cmd { return search("--refresh") }))
	if err == nil {
		row(pages, first[1], first[2], ratio(first[2], first[1]), fmt.Sprint(peakMB, " MB"), later[0], later[1], refreshed[0])
	}
	return err
}

// writeSite writes pages of 8 kB of text in chapters of 50. Each has a menu of
// the chapters and of its neighbours, and there is no sitemap.
func writeSite(dir string, pages int) error {
	const chapterPages, textBytes, sectionLines = 50, 8000, 20
	texts := dir + "-text"
	if err := writeLogs(texts, pages, textBytes); err != nil {
		return err
	}
	names, err := filepath.Glob(filepath.Join(texts, "*", "*"))
	if err != nil {
		return err
	}
	address := func(page int) string {
		if page == 0 {
			return "/"
		}
		return fmt.Sprintf("/chapter-%d/page-%d/", page/chapterPages, page)
	}
	for page, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		var html strings.Builder
		fmt.Fprintf(&html, "<!doctype html><title>Page %d</title><nav><ul>", page)
		for other := range pages {
			if other%chapterPages == 0 || other/chapterPages == page/chapterPages {
				fmt.Fprintf(&html, `<li class="menu-item"><a class="menu-link" href="%s">Page %d</a></li>`, address(other), other)
			}
		}
		html.WriteString("</ul></nav><main>")
		for i, line := range strings.Split(string(text), "\n") {
			if i%sectionLines == 0 {
				fmt.Fprintf(&html, `<h2 id="part-%d">Part %d</h2>`, i, i)
			}
			fmt.Fprintf(&html, "<p>%s</p>\n", line)
		}
		html.WriteString("</main>")
		path := filepath.Join(dir, address(page), "index.html")
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(html.String()), 0o600)); err != nil {
			return err
		}
	}
	return nil
}
