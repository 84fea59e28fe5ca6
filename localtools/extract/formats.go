package extract

// converterFor returns nil for the files that are read as plain text.
func (e *Extractor) converterFor(extension string) converter {
	switch extension {
	case ".pdf":
		return e.pdf.convert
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
	case ".odt":
		return zipped(convertODT)
	case ".epub":
		return zipped(convertEPUB)
	}
	return nil
}

// Refusal says why a file of this name and size is not even opened, if so.
func Refusal(name string, size int64) string {
	switch extension(name) {
	case ".doc", ".rtf", ".pages":
		return "unsupported format: save it as .docx"
	case ".xls", ".xlsb", ".ods", ".numbers":
		return "unsupported format: save it as .xlsx"
	case ".ppt", ".odp":
		return "unsupported format: save it as .pptx"
	case ".zip", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar", ".tar":
		return "an archive: unpack it"
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".ico", ".heic", ".avif", ".psd":
		return "an image"
	case ".mp3", ".m4a", ".wav", ".flac", ".ogg", ".mp4", ".mov", ".mkv", ".avi", ".webm":
		return "sound or video"
	case ".exe", ".dll", ".so", ".dylib", ".o", ".class", ".jar", ".pyc", ".wasm",
		".ttf", ".otf", ".woff", ".woff2", ".sqlite", ".parquet", ".iso", ".dmg":
		return "a binary file"
	}
	if size > maxFileBytes {
		return tooLarge("it is", maxFileBytes).Reason
	}
	return ""
}
