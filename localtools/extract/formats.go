package extract

import (
	"bytes"
	"io"

	"docagent/internal/passage"
	"docagent/localtools/source"
)

// formatOf returns the usual extension of the format that a file is in. Content
// counts for more than a name, which downloads often lack and programs misuse.
func formatOf(name string, data io.ReaderAt) string {
	buffer := blocks.Get().(*block)
	defer blocks.Put(buffer)
	const sampleBytes = 4 << 10
	n, _ := data.ReadAt(buffer[:sampleBytes], 0) // reading it in earnest will report a fault
	start := bytes.TrimPrefix(buffer[:n], []byte("\ufeff"))
	begins := func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) }

	named := extension(name)
	switch {
	case begins("%PDF-"):
		return ".pdf"
	case isPicture(start):
		return pictureFormat
	case begins(gzipMagic):
		return ".gz"
	case named == ".gz": // a browser has unpacked it, and kept the name
		return formatOf(withoutGzip(name), data)
	case begins(compoundMagic):
		return compoundFormat
	case bytes.HasPrefix(bytes.TrimSpace(start), []byte(rtfMagic)):
		return ".rtf"
	case named == ".rtf":
		return ".txt"
	case named == ".doc" && begins("PK\x03\x04"):
		return ".docx"
	case named == ".doc" && bytes.Contains(bytes.ToLower(start), []byte("<html")) && !isMessage(start):
		return ".html"
	case named == ".txt" || named == ".patch" || named == ".diff":
		return named
	case isMailbox(start):
		return ".mbox"
	case isMessage(start):
		return ".eml"
	case hasManualName(named) && isManual(start):
		return manualFormat
	}
	return named
}

// converterFor returns nil for the files that are read as plain text.
func (r *reading) converterFor(extension string) converter {
	switch extension {
	case ".pdf":
		return r.convertPDF
	case pictureFormat:
		return r.convertPicture
	case ".eml", ".mht", ".mhtml":
		return r.convertMessage
	case ".mbox":
		return r.convertMailbox
	case manualFormat:
		return convertManual
	case ".html", ".htm", ".xhtml":
		return convertHTML
	case ".ipynb":
		return convertNotebook
	case ".docx", ".docm", ".dotx":
		return zipped(convertDOCX)
	case ".pptx", ".pptm", ".ppsx":
		return zipped(convertPPTX)
	case ".xlsx", ".xlsm":
		return zipped(convertXLSX)
	case ".odt", ".ods", ".odp", ".ott", ".ots", ".otp":
		return zipped(convertOpenDocument)
	case ".rtf":
		return convertRTF
	case compoundFormat:
		return r.convertCompound
	case ".epub":
		return zipped(convertEPUB)
	}
	return nil
}

// Refusal says why a file of this name and size is not even opened, if so.
func Refusal(name string, size int64) string {
	if source.IsArchiveName(name) && passage.IsURL(name) {
		return "an archive: download it, and name the file"
	}
	if source.IsArchiveName(name) { // one that lies among documents is often an old copy of them
		return "an archive: name it as a source to read it"
	}
	switch extension(name) {
	case ".gz":
		return gzipRefusal(name, size)
	case ".bz2", ".xz", ".zst", ".7z", ".rar":
		return "an archive: unpack it"
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".ico", ".heic", ".avif", ".psd":
		return "an image"
	case ".mp3", ".m4a", ".wav", ".flac", ".ogg", ".mp4", ".mov", ".mkv", ".avi", ".webm":
		return "sound or video"
	case ".exe", ".dll", ".so", ".dylib", ".o", ".class", ".jar", ".pyc", ".wasm",
		".ttf", ".otf", ".woff", ".woff2", ".sqlite", ".parquet", ".iso", ".dmg":
		return "a binary file"
	}
	return DocumentRefusal(name, size)
}

// DocumentRefusal is the part of [Refusal] that concerns documents, whose text is then missed.
func DocumentRefusal(name string, size int64) string {
	switch extension(name) {
	case ".pages":
		return "unsupported format: save it as .docx"
	case ".xls", ".xlsb", ".numbers":
		return "unsupported format: save it as .xlsx"
	case ".ppt":
		return "unsupported format: save it as .pptx"
	}
	if size > maxFileBytes {
		return tooLarge("it is", maxFileBytes).Reason
	}
	return ""
}
