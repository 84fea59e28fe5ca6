package site

import "net/url"

// maxAddresses bounds the memory of a crawl whose site makes up links without end.
const maxAddresses = 200_000

// A frontier holds the addresses that a crawl has yet to visit, in the order in which they were found.
type frontier struct {
	// Those of llms.txt come first, as they make others needless. Those with a
	// query come last: most are a page again, sorted or filtered.
	curated, plain, withQuery []*url.URL

	seen, spared map[string]bool // by identity
}

// see reports whether an address is new, which it is only once.
func (f *frontier) see(address *url.URL) bool {
	id := identity(address)
	if f.seen[id] || len(f.seen) >= maxAddresses {
		return false
	}
	f.seen[id] = true
	return true
}

func (f *frontier) push(address *url.URL) {
	if address.RawQuery == "" {
		f.plain = append(f.plain, address)
	} else {
		f.withQuery = append(f.withQuery, address)
	}
}

// promote puts the addresses pushed so far before all later ones.
func (f *frontier) promote() { f.curated, f.plain = f.plain, nil }

// spare keeps pages from being taken.
func (f *frontier) spare(ids []string) {
	for _, id := range ids {
		f.spared[id] = true
	}
}

func (f *frontier) size() int { return len(f.curated) + len(f.plain) + len(f.withQuery) }

// take removes up to count addresses of the first queue that has any.
func (f *frontier) take(count int) (taken []*url.URL) {
	for _, queue := range []*[]*url.URL{&f.curated, &f.plain, &f.withQuery} {
		for ; len(*queue) > 0 && len(taken) < count; *queue = (*queue)[1:] {
			if next := (*queue)[0]; !f.spared[identity(next)] {
				taken = append(taken, next)
			}
		}
		if len(taken) > 0 {
			break
		}
	}
	return taken
}
