package agent

import (
	"net/mail"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"time"
)

// stringFormat describes a JSON Schema format and returns its test. The test is
// nil for a format that we do not know, which then constrains nothing.
func stringFormat(name string) (description string, matches func(string) bool) {
	switch name {
	case "date":
		return "a date such as 2026-03-15", isDate
	case "time":
		return "a time with its zone, such as 09:30:00Z", isTime
	case "date-time":
		return "a date and time with its zone, such as 2026-03-15T09:30:00Z", func(text string) bool {
			date, clock, _ := strings.Cut(strings.ToUpper(text), "T")
			return isDate(date) && isTime(clock)
		}
	case "duration":
		units := regexp.MustCompile(`^P(\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?(\d+S)?)?)$`)
		return "a duration such as P3DT12H", func(text string) bool {
			return units.MatchString(text) && text != "P" && !strings.HasSuffix(text, "T")
		}
	case "email":
		return "an email address", func(text string) bool {
			address, err := mail.ParseAddress(text)
			return err == nil && address.Address == text
		}
	case "hostname":
		const label = `[[:alnum:]]([[:alnum:]-]{0,61}[[:alnum:]])?`
		return "a host name", regexp.MustCompile(`^` + label + `(\.` + label + `)*$`).MatchString
	case "ipv4":
		return "an IPv4 address", func(text string) bool {
			address, err := netip.ParseAddr(text)
			return err == nil && address.Is4()
		}
	case "ipv6":
		return "an IPv6 address", func(text string) bool {
			address, err := netip.ParseAddr(text)
			return err == nil && address.Is6() && address.Zone() == ""
		}
	case "uri":
		return "a whole address such as https://example.org/a", func(text string) bool {
			address, err := url.Parse(text)
			return err == nil && address.IsAbs() && !strings.Contains(text, " ")
		}
	case "uuid":
		return "a UUID", regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`).MatchString
	default:
		return "", nil
	}
}

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

func isTime(text string) bool {
	_, err := time.Parse("15:04:05Z07:00", strings.ToUpper(text))
	// Parse also takes an hour of one digit, and a comma before the fraction.
	return err == nil && text[2] == ':' && !strings.Contains(text, ",")
}
