package raster

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"

	"docagent/localtools/extract/layout"
)

// Cover paints a bar over a box, which is in fractions of the picture.
func Cover(picture *image.RGBA, box layout.Box, paint color.Color) {
	width, height := float64(picture.Rect.Dx()), float64(picture.Rect.Dy())
	pixel := func(fraction float32, length float64) int {
		return int(math.Round(min(max(float64(fraction), -1), 2) * length))
	}
	bar := image.Rect(pixel(box.Left, width), pixel(box.Top, height), pixel(box.Right, width), pixel(box.Bottom, height))
	const blur = 2 // pixels, for rounding and for the soft edges of letters
	draw.Draw(picture, bar.Inset(-blur), image.NewUniform(paint), image.Point{}, draw.Src)
}

// PNG returns the picture as a PNG file.
func PNG(picture *image.RGBA) []byte {
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	_ = encoder.Encode(&file, greyIfAll(picture)) // a buffer takes everything
	return file.Bytes()
}

// A File is an encoded picture.
type File struct {
	MIME string
	Data []byte
	Size image.Point
}

// Encode returns a file of at most maxBytes. It is a PNG, which keeps print sharp, unless
// that is too large or a JPEG saves most of a large one. If neither fits, it has fewer pixels.
func Encode(picture *image.RGBA, maxBytes int) File {
	const large, muchSmaller, quality = 500_000, 3, 80
	sharp := File{"image/png", PNG(picture), picture.Rect.Size()}
	if len(sharp.Data) <= min(large, maxBytes) {
		return sharp
	}
	for {
		var file bytes.Buffer
		_ = jpeg.Encode(&file, picture, &jpeg.Options{Quality: quality}) // a buffer takes everything
		switch {
		case len(sharp.Data) <= min(muchSmaller*file.Len(), maxBytes):
			return sharp
		case file.Len() <= maxBytes:
			return File{"image/jpeg", file.Bytes(), picture.Rect.Size()}
		}
		share := 0.8 * float64(maxBytes) / float64(file.Len())
		picture = Fit(picture, int(share*float64(picture.Rect.Dx()*picture.Rect.Dy())))
	}
}

// PGM returns the picture as a grey file, which tesseract reads at least cost.
func PGM(picture *image.RGBA) []byte {
	return append(fmt.Appendf(nil, "P5 %d %d 255\n", picture.Rect.Dx(), picture.Rect.Dy()), grey(picture).Pix...)
}

// greyIfAll saves two thirds of the work of encoding a picture that has no colour.
func greyIfAll(picture *image.RGBA) image.Image {
	for i := 0; i < len(picture.Pix); i += 4 {
		if picture.Pix[i] != picture.Pix[i+1] || picture.Pix[i] != picture.Pix[i+2] {
			return picture
		}
	}
	return grey(picture)
}

func grey(picture *image.RGBA) *image.Gray {
	shades := image.NewGray(picture.Rect)
	for i := range shades.Pix {
		red, green, blue := int(picture.Pix[4*i]), int(picture.Pix[4*i+1]), int(picture.Pix[4*i+2])
		shades.Pix[i] = uint8((3*red + 6*green + blue) / 10)
	}
	return shades
}
