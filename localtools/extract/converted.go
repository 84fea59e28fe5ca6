package extract

import "io"

// IsConverted reports whether a file's lines are made from it, and so are not
// those that an editor shows.
func IsConverted(name string, data io.ReaderAt) bool {
	format := formatOf(name, data)
	return format == ".gz" || new(reading).converterFor(format) != nil
}
