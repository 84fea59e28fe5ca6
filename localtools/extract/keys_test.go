package extract

import (
	"strings"
	"testing"
)

// The parts are joined here so that no secret scanner takes this file for a key.
const (
	keyStart    = "-----BEGIN RSA " + "PRIVATE KEY-----"
	keyBody     = "bm90IGEgcmVhbCBrZXksIG9ubHkgYSB0ZXN0IGZpeHR1cmUgZm9yIHRoZSBtYXNr"
	keyEnd      = "-----END RSA " + "PRIVATE KEY-----"
	wholeKey    = keyStart + "\n" + keyBody + "\nYQ==\n" + keyEnd + "\n"
	certificate = "-----BEGIN CERTIFICATE-----\n" + keyBody + "\n-----END CERTIFICATE-----"
)

func TestKeyFilesUnderAnyName(t *testing.T) {
	for name, content := range map[string]string{
		"deploy":       wholeKey,
		"windows.txt":  "\ufeff\r\n" + strings.ReplaceAll(wholeKey, "\n", "\r\n"),
		"bundle.crt":   certificate + "\n" + wholeKey,
		"secret.asc":   "-----BEGIN PGP " + "PRIVATE KEY BLOCK-----\n\n" + keyBody,
		"putty":        "PuTTY-User-Key-" + "File-3: ssh-rsa\n",
		"age.txt":      "# created: today\nAGE-SECRET-" + "KEY-1QQQQ\n",
		"account.json": "{\n \"type\": \"service_account\",\n \"private_key\": \"" + keyStart + `\n` + keyBody + "\"\n}",
	} {
		wantUnreadable(t, New(""), save(t, name, content), ErrPrivateKey.Reason)
	}
	wantText(t, "site.crt", certificate, certificate)
}

func TestKeysInsideDocumentsAreMasked(t *testing.T) {
	stars := strings.Repeat("*", len(keyBody))
	wantText(t, "guide.txt", "Example:\n"+wholeKey+keyBody, "Example:\n"+keyStart+"\n"+stars+"\n****\n"+keyEnd+"\n"+keyBody)
	wantText(t, "page.html", "<p>"+keyStart+"\n"+keyBody+"\n"+keyEnd, keyStart+" "+stars+" "+keyEnd)

	mention := "A key starts with " + keyStart + ".\naVeryLongIdentifier=1\ntwo\nthree\nfour\n" + keyBody
	wantText(t, "mention.txt", mention, mention)

	// Wherever a long line is cut, the key in it is found.
	for padding := maxPieceBytes - 120; padding < maxPieceBytes+5; padding++ {
		before := strings.Repeat(".", padding) + keyStart + `\n`
		lines, err := linesOf(t, New(""), save(t, "state.json", before+strings.Repeat(keyBody+`\n`, 3)+keyEnd))
		if text := show(lines); err != nil || strings.Contains(text, keyBody[44:]) {
			t.Fatalf("after %d bytes: %v, %s", padding, err, text[padding:])
		}
	}
}
