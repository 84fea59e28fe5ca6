package format

import (
	"io"
	"strings"
)

// A report of ours starts with a comment, which is padded to make the file's size a multiple
// of reportSizeUnit. A walk can then tell reports from documents and open hardly any file.
const (
	reportOpening, reportClosing = "<!-- docagent report", " -->\n"
	reportSizeUnit               = 251
)

// ReportLine returns the line that goes before so many bytes of HTML or Markdown to mark them as a report.
func ReportLine(size int) string {
	size += len(reportOpening) + len(reportClosing)
	return reportOpening + strings.Repeat(" ", reportSizeUnit-size%reportSizeUnit) + reportClosing
}

// IsReport reports whether a file is a report as docagent wrote it. One that has been edited is its editor's document.
func IsReport[File io.ReadCloser](size int64, open func() (File, error)) bool {
	if size == 0 || size%reportSizeUnit != 0 {
		return false
	}
	file, err := open()
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(reportOpening))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == reportOpening
}
