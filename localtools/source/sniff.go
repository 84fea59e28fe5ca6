package source

import (
	"archive/zip"
	"compress/gzip"
	"io"
	"net/http"
	"strings"
)

const (
	zipMagic   = "PK\x03\x04"
	gzipMagic  = "\x1f\x8b"
	bzip2Magic = "BZh"
	// sampleBytes is a tar header, and all that [http.DetectContentType] looks at.
	sampleBytes = 512
)

// BinaryFormat returns the usual extension of the format that data is in, or ""
// for what is to be read as text. It is for data that comes without a name.
func BinaryFormat(data string) string {
	switch {
	case strings.HasPrefix(data, "%PDF-"):
		return ".pdf"
	case strings.HasPrefix(data, `{\rtf`):
		return ".rtf"
	case strings.HasPrefix(data, zipMagic):
		return zippedFormat(data)
	case strings.HasPrefix(data, "\xd0\xcf\x11\xe0"):
		return compoundFormat(data)
	case isTar(data):
		return ".tar"
	case strings.HasPrefix(data, gzipMagic):
		if unpacked, err := gzip.NewReader(strings.NewReader(data)); err == nil {
			if start, _ := io.ReadAll(io.LimitReader(unpacked, sampleBytes)); isTar(string(start)) {
				return ".tgz"
			}
		}
		return ".gz"
	case strings.HasPrefix(data, "II*\x00"), strings.HasPrefix(data, "MM\x00*"):
		return ".tiff"
	}
	switch kind := contentType(data); kind {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return "." + strings.TrimPrefix(kind, "image/")
	}
	return ""
}

// formatOf is [BinaryFormat], and also knows the text that is a page or a notebook.
func formatOf(data string) string {
	if format := BinaryFormat(data); format != "" {
		return format
	}
	start := strings.ToLower(strings.TrimLeft(data[:min(len(data), sampleBytes)], "\ufeff \t\r\n"))
	switch {
	case strings.HasPrefix(start, "<!doctype html"), strings.HasPrefix(start, "<html"):
		return ".html"
	case strings.HasPrefix(start, "{") && strings.Contains(data, `"nbformat":`) && strings.Contains(data, `"cell_type":`):
		return ".ipynb"
	}
	return ""
}

func contentType(data string) string {
	return http.DetectContentType([]byte(data[:min(len(data), sampleBytes)]))
}

func isTar(start string) bool {
	const magicAt = 257
	return len(start) >= sampleBytes && (strings.HasPrefix(start[magicAt:], "ustar\x00") || strings.HasPrefix(start[magicAt:], "ustar  \x00"))
}

// zippedFormat tells the documents that are ZIP files from an archive of documents.
func zippedFormat(data string) string {
	for mediaType, format := range map[string]string{
		"application/vnd.oasis.opendocument.text":         ".odt",
		"application/vnd.oasis.opendocument.spreadsheet":  ".ods",
		"application/vnd.oasis.opendocument.presentation": ".odp",
		"application/epub+zip":                            ".epub",
	} {
		// These store their type first, and uncompressed, to be known by it.
		if strings.Contains(data[:min(len(data), sampleBytes)], mediaType) {
			return format
		}
	}
	parts, _ := zip.NewReader(strings.NewReader(data), int64(len(data)))
	format, isOffice := ".zip", false
	for i := 0; parts != nil && i < len(parts.File); i++ {
		switch folder, _, _ := strings.Cut(strings.ReplaceAll(parts.File[i].Name, `\`, "/"), "/"); folder {
		case "[Content_Types].xml":
			isOffice = true
		case "word":
			format = ".docx"
		case "ppt":
			format = ".pptx"
		case "xl":
			format = ".xlsx"
		}
	}
	if !isOffice {
		return ".zip"
	}
	return format
}

// compoundFormat tells older Office files apart by their streams' names, which are in UTF-16.
func compoundFormat(data string) string {
	hasStream := func(name string) bool { return strings.Contains(data, strings.Join(strings.Split(name, ""), "\x00")) }
	switch {
	case hasStream("__substg1.0_"):
		return ".msg"
	case hasStream("EncryptedPackage"):
		return ".docx"
	case hasStream("PowerPoint Document"):
		return ".ppt"
	case hasStream("WordDocument"):
		return ".doc"
	}
	return ".xls"
}
