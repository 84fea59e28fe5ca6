package source

import (
	"archive/zip"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// readZip reads only the list of members. Each is unpacked when it is opened.
func (a *Archive) readZip(packed *Content) ([]File, unpacker, error) {
	reader, err := zip.NewReader(packed, packed.Size())
	switch {
	case errors.Is(err, zip.ErrFormat):
		return nil, nil, errors.New("it is cut short, or is no zip file")
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return nil, nil, err
	case len(reader.File) > maxMembers:
		return nil, nil, errManyMembers
	}
	files, parts := make(map[string]File), make(map[string]*zip.File)
	var total int64
	for _, part := range reader.File {
		if part.Mode().IsDir() {
			continue
		}
		file := a.describeZipped(part)
		if file.Skipped == "" {
			total += file.Size
		}
		files[file.Path], parts[file.Path] = file, part // of two with one name, the later counts
	}
	if isSwollen(total, packed.Size()) {
		return nil, nil, errSwollen
	}
	members := func(name string) (string, error) {
		// A member cannot lie about its size: archive/zip fails the read that goes past it.
		member, err := parts[name].Open()
		if err != nil {
			return "", fmt.Errorf("damaged: %w", err)
		}
		defer member.Close()
		data, err := unpack(member, int64(parts[name].UncompressedSize64))
		if err != nil {
			return "", fmt.Errorf("damaged: %w", err)
		}
		return data, nil
	}
	visible, err := visibleMembers(files, members)
	return visible, members, err
}

func (a *Archive) describeZipped(part *zip.File) File {
	const encrypted = 1
	name := part.Name
	if !utf8.ValidString(name) { // the format's own code page, which Windows still writes
		name, _ = charmap.CodePage437.NewDecoder().String(name)
	}
	file := a.describe(name, part.Mode(), int64(min(part.UncompressedSize64, math.MaxInt64)))
	switch {
	case file.Skipped != "":
	case part.Flags&encrypted != 0:
		file.Skipped = "locked with a password: unpack it"
	case part.Method != zip.Store && part.Method != zip.Deflate:
		file.Skipped = "compressed in an unusual way: unpack it"
	default:
		file.Stamp = memberStamp(part.CRC32, file.Size)
	}
	return file
}
