package raster_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"docagent/localtools/extract/doc"
	"docagent/localtools/extract/raster"
)

// photograph is 80 by 40 pixels, black in its top left corner, with a camera's notes.
func photograph(t *testing.T, orientation byte) []byte {
	picture := image.NewGray(image.Rect(0, 0, 80, 40))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(0, 0, 16, 16), image.Black, image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, nil); err != nil {
		t.Fatal(err)
	}
	notes := "Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(orientation) + "\x00\x00\x00\x00\x00\x00at home"
	return append([]byte("\xff\xd8\xff\xe1\x00"+string(byte(len(notes)+2))+notes), file.Bytes()[2:]...)
}

func TestAPhotographIsTurnedAndLosesItsNotes(t *testing.T) {
	for orientation, corner := range map[byte]image.Point{
		1: {0, 0}, 2: {79, 0}, 3: {79, 39}, 4: {0, 39}, 5: {0, 0}, 6: {39, 0}, 7: {39, 79}, 8: {0, 79}, 9: {0, 0},
	} {
		picture, err := raster.Decode(t.Context(), photograph(t, orientation), doc.Crop{}, 1e6)
		if err != nil {
			t.Fatal(err)
		}
		isTall, got := picture.Rect.Dy() == 80, picture.RGBAAt(corner.X, corner.Y)
		if got.R > 30 || got.A != 255 || isTall != (orientation >= 5 && orientation <= 8) {
			t.Errorf("orientation %d gave %v, with %v at %v", orientation, picture.Rect, got, corner)
		}
		if bytes.Contains(raster.Encode(picture, 1e6).Data, []byte("at home")) {
			t.Error("the notes were kept")
		}
	}
}

func TestCropAndScale(t *testing.T) {
	picture, err := raster.Decode(t.Context(), photograph(t, 1), doc.Crop{Left: 0.5}, 25)
	if err != nil || picture.Rect.Size() != image.Pt(5, 5) || picture.Pix[0] < 230 {
		t.Errorf("got %v, %v; want the white half, of 5 by 5", picture, err)
	}
}

func TestRefusals(t *testing.T) {
	huge := photograph(t, 1)
	binary.BigEndian.PutUint32(huge[bytes.Index(huge, []byte("\xff\xc0"))+5:], 60_000<<16|60_000)
	for reason, file := range map[string][]byte{"too large": huge, "cannot be decoded": photograph(t, 1)[:400]} {
		if _, err := raster.Decode(t.Context(), file, doc.Crop{}, 1e6); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
	}
}

func TestEncodeKeepsToItsSize(t *testing.T) {
	plain, noise := image.NewRGBA(image.Rect(0, 0, 400, 300)), image.NewRGBA(image.Rect(0, 0, 400, 300))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	if file := raster.Encode(plain, 20_000); file.MIME != "image/png" || file.Size.X != 400 {
		t.Errorf("a plain picture became a %s of %v", file.MIME, file.Size)
	}
	file := raster.Encode(noise, 20_000)
	size, err := jpeg.DecodeConfig(bytes.NewReader(file.Data))
	if err != nil || file.MIME != "image/jpeg" || len(file.Data) > 20_000 || size.Width != file.Size.X {
		t.Errorf("noise became a %s of %v in %d bytes: %v", file.MIME, file.Size, len(file.Data), err)
	}
}

func TestInkShowsOnAClearBackground(t *testing.T) {
	for _, ink := range []image.Image{image.White, image.Black} {
		drawn := image.NewRGBA(image.Rect(0, 0, 40, 40))
		draw.Draw(drawn, image.Rect(0, 0, 10, 10), ink, image.Point{}, draw.Src)
		var file bytes.Buffer
		if err := png.Encode(&file, drawn); err != nil {
			t.Fatal(err)
		}
		picture, err := raster.Decode(t.Context(), file.Bytes(), doc.Crop{}, 1e6)
		if err != nil || picture.RGBAAt(5, 5) == picture.RGBAAt(30, 30) {
			t.Errorf("%v does not show: %v", ink, err)
		}
	}
}
