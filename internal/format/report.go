package format

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"
)

// A report of ours starts with a comment that has the checksum of the rest. Spaces after it make the file's
// size a multiple of reportSizeUnit, so that a walk can tell reports from documents and open hardly any file.
const (
	reportOpening  = "<!-- docagent report %08x -->"
	reportSizeUnit = 251
)

// MarkReport puts before HTML or Markdown the line by which [IsReport] knows it.
func MarkReport(contents string) []byte {
	opening := fmt.Sprintf(reportOpening, crc32.ChecksumIEEE([]byte(contents)))
	size := len(opening) + len("\n") + len(contents)
	return []byte(opening + strings.Repeat(" ", reportSizeUnit-size%reportSizeUnit) + "\n" + contents)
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
	lines := bufio.NewReader(file)
	first, _ := lines.ReadSlice('\n') // any other line fails the scan
	var written uint32
	if _, err := fmt.Sscanf(string(first), reportOpening, &written); err != nil {
		return false
	}
	checksum := crc32.NewIEEE()
	_, err = io.Copy(checksum, lines)
	return err == nil && checksum.Sum32() == written
}

// IsReportAt is [IsReport] for the file at a path.
func IsReportAt(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && IsReport(info.Size(), func() (*os.File, error) { return os.Open(path) })
}
