package mask

import (
	"encoding/base64"
	"strings"
)

// shortestToken is the shortest word that a token starts with.
const shortestToken = 16

// encodedKeyStart is "-----BEGIN " in Base64.
const encodedKeyStart = "LS0tLS1CRUdJTi"

// A shape is a kind of token that its issuer made easy to recognise.
type shape struct {
	prefix string
	body   int // the least number of characters after the prefix
	// common says that ordinary words hold the prefix too, as "task-" holds
	// "sk-". It must then start a word, and the rest must look random.
	common bool
}

var shapes = [...]shape{
	{"gsk_", 20, false}, // Groq
	{"sk-proj-", 20, false}, {"sk-ant-", 20, false}, {"sk-or-v1-", 20, false}, {"sk-", 20, true}, {"csk-", 30, true},
	{"xai-", 40, true}, {"pplx-", 30, false}, {"nvapi-", 30, false}, {"hf_", 30, true}, {"r8_", 30, true},
	{"ghp_", 20, false}, {"gho_", 30, false}, {"ghu_", 30, false}, {"ghs_", 30, true}, {"ghr_", 30, false},
	{"github_pat_", 20, false}, {"glpat-", 20, false}, {"glrt-", 20, false},
	{"npm_", 30, true}, {"pypi-Ag", 30, false}, {"dckr_pat_", 20, false},
	{"xoxb-", 15, false}, {"xoxp-", 15, false}, {"xoxa-", 15, false}, {"xoxs-", 15, false}, {"xapp-1-", 15, false}, // Slack
	{"sk_live_", 16, false}, {"sk_test_", 16, false}, {"rk_live_", 16, false}, {"whsec_", 20, false}, // Stripe
	{"AIza", 35, true}, {"GOCSPX-", 20, false}, // Google
	{"dop_v1_", 40, false}, {"shpat_", 30, false}, {"glsa_", 30, false}, {"lin_api_", 30, false}, {"ntn_", 40, true},
	{"tskey-", 20, true}, {"ATATT3", 40, false}, {"sntrys_", 40, false}, {"sbp_", 40, true}, {"dapi", 32, true},
}

// shapeStarts holds a bit for the first two bytes of each prefix. It spares
// nearly every position a look at the shapes.
var shapeStarts = func() (starts [256]uint64) {
	for _, s := range shapes {
		starts[s.prefix[0]] |= 1 << (s.prefix[1] % 64)
	}
	return starts
}()

// findToken looks at a long word, and at what dots join to it.
func (d *Document) findToken(start, end int) {
	line, word := d.line, d.line[start:end]
	switch {
	case strings.HasPrefix(word, "AGE-SECRET-KEY-1") && len(word) > 40:
		d.add(start, end)
	case strings.HasPrefix(word, encodedKeyStart) && isEncodedKey(word):
		d.add(start, skip(line, base64Bytes.skip(line, start), "="))
	}
	if d.keysOnly {
		return
	}
	if at := strings.Index(word, "eyJ"); at >= 0 && isJWT(line[start+at:]) ||
		hasSuffix(line[:start], "SG.", "ya29.", "hvs.") && isRandom(word) { // SendGrid, Google and Vault
		token := strings.TrimRight(line[:tokenBytes.skip(line, end)], ".")
		d.add(start+max(at, 0), len(token))
		return
	}
	if len(word) == 20 && hasPrefix(word, "AKIA", "ASIA") && only(word, upperCase+digits) && !isSample(word) {
		d.add(start, end)
	}
	for i := start; i <= end-shortestToken; i++ {
		if shapeStarts[line[i]]&(1<<(line[i+1]%64)) == 0 {
			continue
		}
		for _, s := range shapes {
			body, ok := strings.CutPrefix(line[i:end], s.prefix)
			if ok && len(body) >= s.body && (!s.common || startsWord(line, i) && isRandom(body)) {
				if !isSample(body) {
					d.add(i, end)
				}
				return
			}
		}
	}
}

// startsWord also holds after an escape such as \n or %3D.
func startsWord(line string, i int) bool {
	return i == 0 || !base64Bytes[line[i-1]] || line[i-1] == '/' || line[i-1] == '+' ||
		i >= 2 && line[i-2] == '\\' || i >= 3 && line[i-3] == '%'
}

// isJWT wants a header, a payload and a signature.
func isJWT(text string) bool {
	const shortestPart = 10
	for range 2 {
		n := wordBytes.skip(text, 0)
		if n < shortestPart || !strings.HasPrefix(text[n:], ".") {
			return false
		}
		text = text[n+1:]
	}
	return wordBytes.skip(text, 0) >= shortestPart
}

// isEncodedKey knows a PEM key in Base64, as Kubernetes stores it.
func isEncodedKey(word string) bool {
	start, _ := base64.StdEncoding.DecodeString(word[:min(len(word), 48)&^3]) // a part will do
	return strings.Contains(string(start), "PRIVATE")
}
