package legacy

import (
	"encoding/binary"
	"testing"

	"docagent/localtools/extract/doc"
)

func TestTheSizeOfAPictureInADOCFile(t *testing.T) {
	header := make([]byte, 68)
	header[4] = 68
	if _, isPicture := docPicture(header); isPicture {
		t.Error("the empty header of a form's field is taken for a picture")
	}
	for i, value := range []uint16{5760, 2880, 500, 1000} { // 4 by 2 inches, shown at half the width
		binary.LittleEndian.PutUint16(header[28+2*i:], value)
	}
	if picture, isPicture := docPicture(header); !isPicture || picture.Size != (doc.Size{Width: 144, Height: 144}) {
		t.Errorf("got %+v, %t", picture.Size, isPicture)
	}
}
