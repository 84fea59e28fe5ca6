package mask

import "strings"

const addressEnds = " \t\"'<>`\\"

// findInURLs finds what comes before a host, and the addresses of webhooks,
// which are their own password.
func (d *Document) findInURLs() {
	const longestLogin = 2000
	for at := range occurrences(d.line, "://") {
		start := at + len("://")
		line := d.line[:min(len(d.line), start+longestLogin)]
		authority := line[start:until(line, start, addressEnds+"/")]
		if _, port, _ := strings.Cut(authority, ":"); !strings.Contains(authority, "@") && !only(port, digits) {
			// That is no port, so it may be a password with a slash in it.
			authority = line[start:until(line, start, addressEnds+"?")]
		}
		if host := strings.LastIndexByte(authority, '@'); host >= 0 {
			user, password, _ := strings.Cut(authority[:host], ":")
			if !strings.ContainsAny(user, "?#[") && !isPlaceholder(password) {
				d.add(start+host-len(password), start+host)
			}
			if only(user, letters+digits) && isRandom(user) && !isSample(user) { // a token
				d.add(start, start+len(user))
			}
		}
		for _, hook := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/"} {
			if strings.HasPrefix(line[start:], hook) {
				if end := until(line, start, addressEnds+"),"); end > start+len(hook)+20 && !isPlaceholder(line[start+len(hook):end]) {
					d.add(start+len(hook), end)
				}
			}
		}
	}
	for at := range occurrences(d.line, "@tcp(") { // MySQL's USER:PASSWORD@tcp(HOST)
		from := max(0, at-longestLogin)
		d.findInLogin(from+strings.LastIndexAny(d.line[from:at], addressEnds+"=/(")+1, at)
	}
}

// findInCommands finds curl's -u USER:PASSWORD and mysql's -pPASSWORD.
func (d *Document) findInCommands() {
	line := d.line
	if !strings.Contains(line, "-u") && !strings.Contains(line, "-p") {
		return
	}
	if strings.Contains(line, "curl ") {
		for _, flag := range [...]string{" -u ", " --user "} {
			for at := range occurrences(line, flag) {
				start := skip(line, at+len(flag), `"'`)
				d.findInLogin(start, until(line, start, addressEnds))
			}
		}
	}
	if _, command, ok := strings.Cut(line, "mysql"); ok {
		if at := strings.Index(command, " -p"); at >= 0 {
			start := skip(line, len(line)-len(command)+at+len(" -p"), `"'`)
			if end := until(line, start, addressEnds); isUnlikeAWord(line[start:end]) && !isPlaceholder(line[start:end]) {
				d.add(start, end)
			}
		}
	}
}

// findInLogin takes the place of USER:PASSWORD.
func (d *Document) findInLogin(start, end int) {
	if _, password, _ := strings.Cut(d.line[start:end], ":"); !isPlaceholder(password) && !namesASecret(password) {
		d.add(end-len(password), end)
	}
}

// findInCookies takes the NAME=VALUE pairs of a Cookie header, from line[from:] on.
func (d *Document) findInCookies(from int) {
	line := d.line[:until(d.line, from, `"'`)]
	for !d.keysOnly && from < len(line) {
		end := until(line, from, "; ")
		if _, value, _ := strings.Cut(line[from:end], "="); isRandom(value) && !isPlaceholder(value) {
			d.add(end-len(value), end)
		}
		if !strings.HasPrefix(line[end:], ";") {
			return
		}
		from = skip(line, end, "; ")
	}
}
