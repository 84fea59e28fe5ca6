package raster

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"testing"
	"testing/synctest"
	"time"

	"docagent/localtools/extract/doc"
)

func TestDecodingWaitsForRoomAndGivesItBack(t *testing.T) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 40, 40))); err != nil {
		t.Fatal(err)
	}
	file := encoded.Bytes()
	synctest.Test(t, func(t *testing.T) {
		if !decoding.TryAcquire(maxFilePixels) {
			t.Fatal("an earlier picture kept its room")
		}
		time.AfterFunc(time.Hour, func() { decoding.Release(maxFilePixels) })
		impatient, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if _, err := Decode(impatient, file, doc.Crop{}, 1e6); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("with no room: got %v", err)
		}
		if _, err := Decode(t.Context(), file, doc.Crop{}, 1e6); err != nil {
			t.Errorf("after waiting: got %v", err)
		}
		if _, err := Decode(t.Context(), file[:len(file)/2], doc.Crop{}, 1e6); err == nil {
			t.Error("half a file was decoded")
		}
		if !decoding.TryAcquire(maxFilePixels) {
			t.Fatal("a picture kept its room")
		}
		decoding.Release(maxFilePixels)
	})
}
