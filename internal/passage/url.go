package passage

import (
	"fmt"
	"net/url"
	"strings"
)

// IsURL reports whether a document's path is a web address.
func IsURL(path string) bool {
	return strings.HasPrefix(path, "https://") || strings.HasPrefix(path, "http://")
}

// URL gives the address at which a browser shows the passage, or "" if it is not on the web.
func (p Passage) URL() string {
	switch {
	case !IsURL(p.Path):
		return ""
	case p.Anchor != "":
		return p.Path + (&url.URL{Fragment: p.Anchor}).String()
	case p.Page > 0:
		return fmt.Sprintf("%s#page=%d", p.Path, p.Page)
	}
	return p.Path
}

// AnchorOf returns the anchor that an address ends in, if any.
func AnchorOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Fragment
}

// Reference is [Passage.Location] for people. A web address stands apart from
// the lines, so that a click on it leads to the heading.
func (p Passage) Reference() string {
	if !IsURL(p.Path) || p.SQL != "" {
		return p.Location()
	}
	return fmt.Sprintf("%s (lines %d-%d)", p.URL(), p.StartLine, p.EndLine)
}
