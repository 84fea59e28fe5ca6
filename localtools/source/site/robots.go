package site

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/temoto/robotstxt"
)

// maxRobotsBytes is the least that RFC 9309 has a crawler read.
const maxRobotsBytes = 500 << 10

var errForbidden = errors.New("robots.txt forbids it")

// robots is what a site's robots.txt asks of us. The zero value asks nothing.
type robots struct {
	rules    robotstxt.Group
	sitemaps []string
}

func (r *robots) allow(address *url.URL) bool { return r.rules.Test(address.RequestURI()) }

// readRobots fails if the site cannot say what its rules are: then nothing may be fetched.
func (c *crawl) readRobots(ctx context.Context, site *url.URL) error {
	c.robots = robots{}
	answer, _, err := c.follow(ctx, request{scopeBelow(site).at("/robots.txt"), acceptHTML}, anyPath)
	if errors.Is(err, errNotFetched) {
		if status, ok := errors.AsType[statusError](c.fetcher.whyStopped()); ok {
			return fmt.Errorf("%w: %w for its robots.txt, which has to be read first", ErrUnavailable, status)
		}
		return err
	}
	if err != nil { // there is none
		return ctx.Err()
	}
	c.robots = parseRobots(string(answer.body[:min(len(answer.body), maxRobotsBytes)]))
	c.fetcher.client.pace.setDelay(c.robots.rules.CrawlDelay)
	return nil
}

// parseRobots passes over faulty lines, for one of which the library would refuse the whole file.
func parseRobots(text string) robots {
	const nobody = "User-agent: nobody\nAllow: /\n" // owns the rules that come before any group
	var sound strings.Builder
	sound.WriteString(nobody)
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' || r == '\ufeff' }) {
		if _, err := robotstxt.FromString(nobody + line); err == nil {
			sound.WriteString(line + "\n")
		}
	}
	parsed, err := robotstxt.FromString(sound.String())
	if err != nil {
		return robots{}
	}
	return robots{*parsed.FindGroup(robotName), parsed.Sitemaps}
}
