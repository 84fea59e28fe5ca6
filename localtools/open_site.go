package localtools

import (
	"docagent/localtools/source"
	"docagent/localtools/source/site"
)

func (o *opener) addSite(address string) error {
	options := o.siteOptions
	options.CacheDir, options.Exclude = o.options.CacheDir, o.exclusions
	s, err := site.Open(address, options)
	if err != nil {
		return err
	}
	if !o.isNew(origin{name: s.Address(), identity: s.Address()}) {
		return s.Close()
	}
	o.mounts, o.sites = append(o.mounts, source.Mount{Source: s}), append(o.sites, s)
	return nil
}

// fetchSites comes before any question, so that a site that cannot be read ends
// the command, and a long crawl is not counted against a question's time.
func (o *opener) fetchSites(inBackground bool) error {
	for _, s := range o.sites {
		if inBackground {
			go func() { _, _ = s.Walk(o.ctx) }() // the first search meets any error again
		} else if _, err := s.Walk(o.ctx); err != nil {
			return err
		}
	}
	return nil
}
