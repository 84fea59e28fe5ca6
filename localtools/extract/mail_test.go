package extract

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
)

func gzipped(t testing.TB, content string) string {
	t.Helper()
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	if _, err := packer.Write([]byte(content)); err != nil || packer.Close() != nil {
		t.Fatal("cannot compress")
	}
	return packed.String()
}

const repairMessage = `From: =?iso-8859-1?Q?Jos=E9?= <a@harbour.example>
To: b@harbour.example,
 c@harbour.example
Subject: =?koi8-r?B?8sXNz87U?=
Content-Type: text/plain; charset="utf-8"
Content-Transfer-Encoding: base64
MIME-Version: 1.0

VGhlIGdhbmd3YXkgd2lsbCBiZSByZXBhaXJlZCBvbiAx
MiBNYXJjaCBmb3IgODQwIGV1cm9zLgo=
`

const repairText = `h1 # Ремонт
From: José <a@harbour.example>
To: b@harbour.example, c@harbour.example
The gangway will be repaired on 12 March for 840 euros.`

func TestMessageAsPeopleSaveIt(t *testing.T) {
	for name, content := range map[string]string{
		"plain.eml":        repairMessage,
		"CRLF.eml":         strings.ReplaceAll(repairMessage, "\n", "\r\n"),
		"CR.eml":           strings.ReplaceAll(repairMessage, "\n", "\r"),
		"BOM.eml":          "\ufeff" + repairMessage,
		"unindented.eml":   strings.Replace(repairMessage, "\n c@", "\nc@", 1),
		"with From.eml":    "From a@harbour.example Mon Jan  4 10:00:00 2027\n" + repairMessage,
		"1700.M1.host:2,S": repairMessage,
		"misnamed.msg":     repairMessage,
		"packed.eml.gz":    gzipped(t, repairMessage),
	} {
		wantText(t, strings.ReplaceAll(name, ":", "_"), content, repairText)
	}
}

// mixedMessage takes the parts of a multipart message, each with its header.
func mixedMessage(kind string, parts ...string) string {
	return fmt.Sprintf("Content-Type: multipart/%s; boundary=%[1]s\n\n--%[1]s\n%s\n--%[1]s--\n", kind, strings.Join(parts, "\n--"+kind+"\n"))
}

func attached(name, content string) string {
	return "Content-Type: application/octet-stream\nContent-Disposition: attachment; filename=" + name +
		"\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(content))
}

func messageWithAttachments(t testing.TB) string {
	return "Subject: Offer\n" + mixedMessage("mixed",
		attached("price list.md.gz", gzipped(t, "# Prices\nRope 12")),
		mixedMessage("alternative",
			"Content-Type: text/plain\n\nOpen this in a browser.",
			"Content-Type: text/html; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\n<p>It costs =A36=\n50.</p>"),
		attached("notes.txt", "-----BEGIN RSA PRIVATE KEY-----\nMIIEow\n"),
		attached("server.p12", "secret"),
		attached("call.mp3", "sound"),
		"Content-Type: message/rfc822\n\nSubject: Earlier\n\nNo rope.")
}

func TestAttachmentsAreReadOrNamed(t *testing.T) {
	wantText(t, "a.eml", messageWithAttachments(t), `h1 # Offer
It costs £650.
h2 ## Attachment: price list.md.gz
h3 ### Prices
Rope 12
h2 ## Attachment: notes.txt
[not read: a private key]
h2 ## Attachment: server.p12
[not read: named like a private key or a hidden file]
h2 ## Attachment: call.mp3
[not read: sound or video]
h2 ## Attachment: unnamed.eml
h3 ### Earlier
No rope.`)
}

func TestDamagedMessageKeepsWhatCameBefore(t *testing.T) {
	cut := strings.TrimSuffix(mixedMessage("mixed", "\nFirst part", "\nSecond pa"), "\n--mixed--\n")
	wantText(t, "a.eml", cut, "h1 # (no subject)\nFirst part\nSecond pa\n[the message is cut short or damaged]")
}

func TestForwardedMessagesAreBounded(t *testing.T) {
	lines, err := linesOf(t, New(""), save(t, "a.eml", strings.Repeat("Content-Type: message/rfc822\n\n", 1000)+"\nthe end"))
	if err != nil || !strings.Contains(show(lines), "[not read: it lies inside more than 8") {
		t.Errorf("got %v and %s", err, show(lines))
	}
}

const mailbox = `From a@example.org Mon Jan  4 10:00:00 2027
Subject: One

>From here on, 3 m.

From 10:30 we are closed
for lunch.

From b@example.org Mon Jan  4 11:00:00 2027
Subject: Two
Content-Type: text/plain; format=flowed; delsp=yes

It is 12` + " \n" + `50 euros.`

func TestMailbox(t *testing.T) {
	wantText(t, "Inbox", mailbox, "h1 # One\nFrom here on, 3 m.\n\nFrom 10:30 we are closed\nfor lunch.\nh1 # Two\nIt is 1250 euros.")
}

func TestTextThatLooksLikeMailIsLeftAsStored(t *testing.T) {
	for name, content := range map[string]string{
		"fix":       "From 0123abc Mon Sep 17 00:00:00 2001\nFrom: a\nMIME-Version: 1.0\n\ntext",
		"memo":      "From: Ada\nTo: Bob\n\ntext",
		"app.log.1": ".hidden was not found",
		"Pose.msg":  "float64 x",
	} {
		wantText(t, name, content, content)
	}
}

func TestGzip(t *testing.T) {
	wantText(t, "README.md.gz", gzipped(t, "# One\n")+gzipped(t, "two")+strings.Repeat("\x00", 20), "h1 # One\ntwo")
	wantText(t, "page.html.GZ", gzipped(t, "<p>a<p>b"), "a\nb")
	wantText(t, "unpacked.md.gz", "# One", "h1 # One")
	e, packed := New(""), gzipped(t, "some text")
	wantUnreadable(t, e, save(t, "a.txt.gz", packed[:len(packed)-6]), "damaged: cut short")
	wantUnreadable(t, e, save(t, "id_rsa.gz", packed), "private key")
	wantUnreadable(t, e, save(t, "backup.gz", gzipped(t, "-----BEGIN PRIVATE KEY-----\nMIIE")), "private key")
	wantUnreadable(t, e, save(t, "bomb.gz", strings.Repeat(gzipped(t, strings.Repeat(" ", 1<<20)), 201)), "unpacks to over 200 MB")
	for range maxEnclosures {
		packed = gzipped(t, packed)
	}
	wantUnreadable(t, e, save(t, "onion.gz", packed), "inside more than")
}
