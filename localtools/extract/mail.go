package extract

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"docagent/internal/plaintext"
)

// isMessage knows a message by its header, as those in a Maildir have no extension.
func isMessage(start []byte) bool {
	var hasSender, hasMailField bool
	for line := range bytes.Lines(start) {
		if len(bytes.TrimSpace(line)) == 0 {
			break
		}
		switch name := strings.ToLower(fieldName(line)); name {
		case "":
			if line[0] != ' ' && line[0] != '\t' {
				return false
			}
		case "from", "return-path", "delivered-to":
			hasSender = true
		case "received", "message-id", "mime-version":
			hasSender = hasSender || hasMailField
			hasMailField = true
		}
		if hasSender && hasMailField {
			return true
		}
	}
	return false
}

// fieldName returns the name of the header field that line begins, if it does.
func fieldName(line []byte) string {
	end := bytes.IndexFunc(line, func(r rune) bool { return r <= ' ' || r == ':' || r > '~' })
	if end < 0 || line[end] != ':' {
		return ""
	}
	return string(line[:end])
}

func (r *reading) convertMessage(ctx context.Context, source *io.SectionReader, out *writer) error {
	data := make([]byte, source.Size())
	if _, err := io.ReadFull(source, data); err != nil {
		return err
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) { // saved again as UTF-16
		data = []byte(decodeLabelled(data, ""))
	}
	return r.writeMessage(ctx, out, data)
}

func (r *reading) writeMessage(ctx context.Context, out *writer, data []byte) error {
	data = bytes.TrimLeft(data, "\ufeff\r\n")
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	message, err := mail.ReadMessage(bytes.NewReader(mendHeader(data)))
	if err != nil { // it has no header, so all of it is what the writer typed
		out.verbatim(decodeLabelled(data, ""))
		return nil
	}
	header := textproto.MIMEHeader(message.Header)
	writeEnvelope(out, func(field string) string { return decodeField(strings.Join(header.Values(field), ", ")) })
	m := mimeWriter{reading: r, out: out}
	if err := m.write(ctx, readPart(header, message.Body), 0); err != nil {
		return err
	}
	for _, part := range m.attachments {
		if err := r.attach(ctx, out, part.name, part.body); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// mendHeader indents each line that is no header field, which makes it part of
// the field before. Editors and mailing lists wrap long fields without the indent.
func mendHeader(data []byte) []byte {
	var mended []byte
	copied, at := 0, 0
	for line := range bytes.Lines(data) {
		if len(bytes.TrimRight(line, "\r\n")) == 0 {
			if mended == nil {
				break
			}
			return append(mended, data[copied:]...)
		}
		if fieldName(line) == "" && line[0] != ' ' && line[0] != '\t' {
			mended, copied = append(append(mended, data[copied:at]...), ' '), at
		}
		at += len(line)
	}
	return data
}

// writeEnvelope writes the fields that a mail program shows above a message.
func writeEnvelope(out *writer, field func(name string) string) {
	out.heading(1, cmp.Or(strings.TrimSpace(field("Subject")), "(no subject)"))
	for _, name := range [...]string{"From", "To", "Cc", "Bcc", "Date"} {
		if value := field(name); value != "" {
			out.lineOf(Text, name+": "+value)
		}
	}
}

func decodeField(value string) string {
	value = decodeLabelled([]byte(value), "")
	decoder := mime.WordDecoder{CharsetReader: func(label string, input io.Reader) (io.Reader, error) {
		data, err := io.ReadAll(input)
		return strings.NewReader(decodeLabelled(data, label)), err
	}}
	if decoded, err := decoder.DecodeHeader(value); err == nil {
		return decoded
	}
	return value
}

// decodeLabelled turns text into UTF-8. Mail programs often give a wrong label or
// none, and text that is valid UTF-8 beyond ASCII is never so by chance.
func decodeLabelled(data []byte, label string) string {
	if utf8.Valid(data) && utf8.RuneCount(data) < len(data) {
		return string(data)
	}
	if encoding, name := charset.Lookup(label); encoding != nil && name != "utf-8" && name != "replacement" {
		if text, err := encoding.NewDecoder().Bytes(data); err == nil {
			return string(text)
		}
	}
	if text, err := plaintext.Decode(data); err == nil {
		return text
	}
	return strings.ToValidUTF8(string(data), "\ufffd")
}

// A mimePart is a message's body, or one part of it, without its transfer encoding.
type mimePart struct {
	mediaType    string
	parameters   map[string]string
	name         string
	isAttachment bool
	body         []byte
	isDamaged    bool // body is only the part before the fault
}

func readPart(header textproto.MIMEHeader, body io.Reader) mimePart {
	var part mimePart
	part.mediaType, part.parameters = parseField(cmp.Or(header.Get("Content-Type"), "text/plain"))
	disposition, parameters := parseField(header.Get("Content-Disposition"))
	part.name = decodeField(cmp.Or(parameters["filename"], part.parameters["name"]))
	part.isAttachment = disposition == "attachment" || part.name != ""

	encoding := strings.ToLower(strings.TrimSpace(header.Get("Content-Transfer-Encoding")))
	if encoding == "quoted-printable" {
		body = quotedprintable.NewReader(body)
	}
	var err error
	part.body, err = io.ReadAll(body)
	part.isDamaged = err != nil
	if encoding == "base64" {
		part.body, err = decodeBase64(part.body)
		part.isDamaged = part.isDamaged || err != nil
	}
	return part
}

// parseField also takes what the standard forbids and programs send: a repeated
// parameter, or a file name with spaces and no quotes.
func parseField(value string) (kind string, parameters map[string]string) {
	if kind, parameters, err := mime.ParseMediaType(value); err == nil {
		return kind, parameters
	}
	kind, rest, _ := strings.Cut(value, ";")
	parameters = map[string]string{}
	for parameter := range strings.SplitSeq(rest, ";") {
		name, value, _ := strings.Cut(parameter, "=")
		parameters[strings.ToLower(strings.TrimSpace(name))] = strings.Trim(value, "\" \t")
	}
	return strings.ToLower(strings.TrimSpace(kind)), parameters
}

// decodeBase64 goes on after padding, as some programs pad every line.
func decodeBase64(encoded []byte) (decoded []byte, err error) {
	encoded = slices.DeleteFunc(encoded, func(c byte) bool { return c <= ' ' })
	for run := range bytes.SplitSeq(encoded, []byte("=")) {
		if decoded, err = base64.RawStdEncoding.AppendDecode(decoded, run); err != nil {
			break
		}
	}
	return decoded, err
}

func (p mimePart) text() string { return decodeLabelled(p.body, p.parameters["charset"]) }

func (p mimePart) isMultipart() bool { return strings.HasPrefix(p.mediaType, "multipart/") }

// parts returns those that come before any fault.
func (p mimePart) parts() (parts []mimePart) {
	reader := multipart.NewReader(bytes.NewReader(p.body), p.parameters["boundary"])
	for {
		raw, err := reader.NextRawPart()
		if err != nil {
			if !errors.Is(err, io.EOF) && len(parts) > 0 {
				parts[len(parts)-1].isDamaged = true
			}
			return parts
		}
		if p.mediaType == "multipart/digest" && raw.Header.Get("Content-Type") == "" {
			raw.Header.Set("Content-Type", "message/rfc822")
		}
		parts = append(parts, readPart(raw.Header, raw))
	}
}

// fileName gives an attachment the extension of its type, if its name has none.
func (p mimePart) fileName() string {
	name := cmp.Or(p.name, "unnamed")
	if extension(name) != "" {
		return name
	}
	switch kind, subtype, _ := strings.Cut(p.mediaType, "/"); {
	case p.mediaType == "message/rfc822":
		return name + ".eml"
	case p.mediaType == "text/html", p.mediaType == "text/csv", kind == "image":
		return name + "." + subtype
	}
	return name
}

// A mimeWriter writes a message's text, and sets its attachments aside to follow it.
type mimeWriter struct {
	*reading
	out         *writer
	attachments []mimePart
}

func (m *mimeWriter) write(ctx context.Context, part mimePart, depth int) (err error) {
	const deepest = 16
	switch kind := part.mediaType; {
	case kind == "multipart/encrypted", strings.HasSuffix(kind, "pkcs7-mime"):
		m.out.lineOf(Text, "[not read: the message is encrypted or sealed; save it from a mail program that can open it]")
	case part.isMultipart() && depth == deepest:
		m.out.lineOf(Text, "[not read: its parts are nested too deeply]")
	case part.isMultipart():
		return m.writeParts(ctx, part, depth+1)
	case strings.HasSuffix(kind, "-signature"):
	case !part.isAttachment && kind == "text/html":
		err = writeHTML(strings.NewReader(part.text()), m.out, false)
	case !part.isAttachment && (kind == "text/plain" || !strings.Contains(kind, "/")):
		m.out.verbatim(strings.TrimRight(unflow(part), "\r\n"))
	default:
		if part.parameters["charset"] != "" && (kind == "text/plain" || kind == "text/csv" || kind == "text/html") {
			part.body = []byte(part.text())
		}
		part.name = part.fileName()
		m.attachments = append(m.attachments, part)
	}
	if part.isDamaged {
		m.out.lineOf(Text, "["+cmp.Or(part.name, "the message")+" is cut short or damaged]")
	}
	return err
}

func (m *mimeWriter) writeParts(ctx context.Context, whole mimePart, depth int) error {
	parts := whole.parts()
	if len(parts) == 0 { // the boundary is wrong or missing
		m.out.verbatim(whole.text())
	}
	// Alternatives say the same, and the last is the richest: HTML keeps the
	// columns of a table, and shows what is struck out.
	areAlternatives := whole.mediaType == "multipart/alternative"
	if areAlternatives {
		slices.Reverse(parts)
	}
	before := m.out.size()
	for _, part := range parts {
		isBody := !part.isAttachment && (part.mediaType == "text/plain" || part.mediaType == "text/html")
		if areAlternatives && isBody && m.out.size() > before {
			continue
		}
		if err := cmp.Or(m.write(ctx, part, depth), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// unflow joins the lines that the sender broke only for transport, which may be inside a word.
func unflow(part mimePart) string {
	text := strings.ReplaceAll(part.text(), "\r\n", "\n")
	if strings.EqualFold(part.parameters["format"], "flowed") && strings.EqualFold(part.parameters["delsp"], "yes") {
		return strings.NewReplacer("\n-- \n", "\n-- \n", " \n>", "\n>", " \n", "").Replace(text)
	}
	return text
}
