package cli

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"docagent/internal/config"
	"docagent/internal/passage"
	"docagent/internal/ui"
	"docagent/localtools"
	"docagent/localtools/source/site"
)

// configureSites applies the settings, shows a crawl on progress, and warns of the pages that it misses.
func (a *app) configureSites(options *site.Options, progress *ui.Progress) (err error) {
	options.Refresh = a.settings.Get(config.Refresh).Bool()
	options.Progress = func(done, known int) {
		if known == 0 {
			progress.Clear()
		} else if !a.quiet {
			progress.Update("Fetching: %d of %d pages", done, known)
		}
	}
	options.Warn = func(err error) {
		progress.Clear()
		a.warn("%s", a.settings.Redactor().Replace(explain(err)))
	}
	options.MaxPages, err = a.settings.Get(config.MaxPages).Int(1, site.DefaultMaxPages)
	return err
}

// openWebPage is [app.openDocument] for an address. With no source named by a
// flag, that page is fetched and no other.
func (a *app) openWebPage(ctx context.Context, typed string) (d document, err error) {
	if d.path, d.from, d.to, err = parseWebLocation(typed); err != nil {
		return d, err
	}
	if a.settings.Get(config.Docs).Origin == config.Flag {
		d.Docs, err = a.openDocs(ctx)
	} else {
		d.Docs, err = a.openSources(ctx, localtools.Sources{Names: []string{d.path}, Site: site.Options{PageOnly: true}})
	}
	if anchor := passage.AnchorOf(d.path); err == nil && anchor != "" && d.from == 1 && d.to == 0 {
		a.keepToAnchor(ctx, &d, anchor)
	}
	return d, err
}

// parseWebLocation is [parseLocation] for an address, which may be followed by
// the " (lines 3-9)" of a source list, and may have a port.
func parseWebLocation(typed string) (address string, from, to int, err error) {
	typed = regexp.MustCompile(` \(lines (\d+-\d+)\).*$`).ReplaceAllString(typed, ":$1")
	if strings.Count(typed, "/") == len("//") { // there is no path
		return typed, 1, 0, nil
	}
	return parseLocation(typed)
}

// keepToAnchor narrows d to the section or the PDF's page that an anchor leads to.
func (a *app) keepToAnchor(ctx context.Context, d *document, anchor string) {
	if number, isPage := strings.CutPrefix(anchor, "page="); isPage {
		page, _ := strconv.Atoi(number) // 0 is every page
		if from, to, err := d.Locate(ctx, d.path, localtools.Selection{Page: page}); err == nil {
			d.from, d.to = from, to
			return
		}
	}
	sections, err := d.Outline(ctx, d.path) // the command meets any error again
	if i := slices.IndexFunc(sections, func(s localtools.Section) bool { return s.Anchor == anchor }); i >= 0 {
		d.from, d.to = sections[i].StartLine, sections[i].EndLine
	} else if err == nil {
		a.note("no heading has the anchor #%s, so this is the whole page", anchor)
	}
}
