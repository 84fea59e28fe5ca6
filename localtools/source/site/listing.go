package site

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
)

const (
	llmsFile = "llms.txt"
	// llmsFullFile repeats the text of every page.
	llmsFullFile = "llms-full.txt"
	sitemapFile  = "sitemap.xml"

	maxSitemaps     = 100
	maxSitemapDepth = 3
	maxSitemapBytes = 50 << 20 // unpacked; the sitemap protocol's own limit
)

func isSitemap(address *url.URL) bool {
	name := strings.TrimSuffix(path.Base(address.Path), ".gz")
	return strings.Contains(name, "sitemap") && strings.HasSuffix(name, ".xml")
}

// isListing reports whether an address is that of a list of a site's pages.
func isListing(address *url.URL) bool {
	return path.Base(address.Path) == llmsFile || isSitemap(address)
}

// usualPlaces gives the addresses at which a listing is looked for.
func (c *crawl) usualPlaces(name string) []*url.URL {
	if c.scope.dir == "/" {
		return []*url.URL{c.scope.at("/" + name)}
	}
	return []*url.URL{c.scope.at(c.scope.dir + name), c.scope.at("/" + name)}
}

// listedByLLMSFile returns the pages in scope that the nearest llms.txt links to.
func (c *crawl) listedByLLMSFile(ctx context.Context) []*url.URL {
	for _, place := range c.usualPlaces(llmsFile) {
		answer, at, err := c.follow(ctx, request{place, acceptMarkdown}, anyPath)
		if err != nil || answer.Format == formatHTML { // some sites send a page for any address
			continue
		}
		if pages := c.inScope(at, markdownLinks(answer.body)); len(pages) > 0 {
			return pages
		}
		if c.scope.holds(at) { // it is no list, so it may be the text itself
			return []*url.URL{at}
		}
	}
	return nil
}

// listedBySitemaps returns the pages in scope that the site's sitemaps hold, nearest the top first.
func (c *crawl) listedBySitemaps(ctx context.Context, start *url.URL) (pages []*url.URL) {
	level := c.usualPlaces(sitemapFile)
	if isSitemap(start) {
		level = []*url.URL{start}
	}
	read := map[string]bool{}
	for depth := 0; len(level) > 0; depth++ {
		var named []string
		if depth == 0 {
			named = slices.Clone(c.robots.sitemaps)
		}
		for _, address := range level {
			if read[identity(address)] {
				continue
			}
			if depth > maxSitemapDepth || len(read) == maxSitemaps || len(pages) > maxAddresses {
				c.skip(address, failed, "not read, nor any sitemap after it: there are too many, or they nest too deep")
				break
			}
			read[identity(address)] = true
			found, err := c.readSitemap(ctx, address)
			// The usual places are only guesses, but a sitemap that the site names should be there.
			if err != nil && (depth > 0 || errors.Is(err, errLargeSitemap)) && !errors.Is(err, errNotFetched) {
				c.skip(address, failed, "unreadable sitemap: "+err.Error())
			}
			pages = append(pages, c.inScope(address, found.Pages)...)
			named = append(named, found.Sitemaps...)
		}
		level = nil
		for _, link := range named {
			if address := resolve(start, link); address != nil && hostOf(address) == hostOf(start) {
				level = append(level, c.scope.adopt(address))
			}
		}
	}
	depth := func(page *url.URL) int { return strings.Count(strings.TrimSuffix(page.Path, "/"), "/") }
	slices.SortStableFunc(pages, func(a, b *url.URL) int { return depth(a) - depth(b) })
	return pages
}

// A sitemap lists pages, or further sitemaps.
type sitemap struct {
	Pages    []string `xml:"url>loc"`
	Sitemaps []string `xml:"sitemap>loc"`
}

var errLargeSitemap = fmt.Errorf("over %d MB when unpacked", maxSitemapBytes>>20)

// readSitemap returns what came before a fault along with it.
func (c *crawl) readSitemap(ctx context.Context, address *url.URL) (found sitemap, err error) {
	answer, _, err := c.follow(ctx, request{address, acceptMarkdown}, anyPath)
	if err != nil {
		return found, err
	}
	text := &io.LimitedReader{R: bytes.NewReader(answer.body), N: maxSitemapBytes}
	if unpacked, err := gzip.NewReader(bytes.NewReader(answer.body)); err == nil {
		text.R = unpacked
	}
	decoder := xml.NewDecoder(text)
	decoder.Strict = false // a bare & in an address is common
	// Addresses are ASCII, whichever encoding is declared.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	if err = decoder.Decode(&found); text.N == 0 {
		err = errLargeSitemap
	}
	return found, err
}
