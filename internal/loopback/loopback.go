// Package loopback tells this machine's names from all others.
package loopback

import (
	"net/netip"
	"strings"
)

// IsHost reports whether a host name or address stands for this machine.
func IsHost(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
