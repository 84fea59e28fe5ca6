// Package raster works on pixels: it decodes picture files, scales them, paints
// over parts of them, and encodes them again with nothing but their pixels.
package raster

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	_ "image/gif" // for image.Decode
	"io"
	"math"

	_ "golang.org/x/image/bmp" // for image.Decode
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/tiff" // for image.Decode
	_ "golang.org/x/image/webp"
	"golang.org/x/sync/semaphore"

	"docagent/localtools/extract/doc"
)

// maxFilePixels is more than a phone's camera gives, and takes 260 MB to decode, or 1 GB in a progressive JPEG.
const maxFilePixels = 65_000_000

// decoding counts the pixels of the pictures that are being decoded, so
// that many at once, as a server may be asked for, take the memory of one.
var decoding = semaphore.NewWeighted(maxFilePixels)

// Check reads the start of a file, and says why it cannot be decoded if that shows.
func Check(file io.Reader) error {
	_, err := pixelsIn(file)
	return err
}

func pixelsIn(file io.Reader) (int64, error) {
	size, _, err := image.DecodeConfig(file)
	if err != nil {
		return 0, undecodable(err)
	}
	if float64(size.Width)*float64(size.Height) > maxFilePixels {
		return 0, doc.Unreadable{Reason: fmt.Sprintf("too large to look at: an image of over %d million pixels; scale it down", maxFilePixels/1_000_000)}
	}
	return max(int64(size.Width*size.Height), 0), nil
}

// Decode returns what crop leaves of a picture, upright, opaque, and in at most so many pixels.
func Decode(ctx context.Context, file []byte, crop doc.Crop, pixels int) (*image.RGBA, error) {
	size, err := pixelsIn(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	if err := decoding.Acquire(ctx, size); err != nil {
		return nil, err
	}
	defer decoding.Release(size)
	whole, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, undecodable(err)
	}
	part := crop.Of(whole.Bounds())
	if part.Empty() {
		return nil, doc.Unreadable{Reason: "an empty image"}
	}
	return upright(scaled(whole, part, pixels, backdropOf(whole)), orientationOf(file)), nil
}

// backdropOf is white, unless most of a picture is clear and its ink is light, as in a chart for a dark slide.
func backdropOf(picture image.Image) image.Image {
	const samples, half, light, dark = 300, 0x8000, 0xe000, 0x6000
	bounds := picture.Bounds()
	var all, unpainted, lights, darks int
	for y := bounds.Min.Y; y < bounds.Max.Y; y += bounds.Dy()/samples + 1 {
		for x := bounds.Min.X; x < bounds.Max.X; x += bounds.Dx()/samples + 1 {
			all++
			switch red, green, blue, alpha := picture.At(x, y).RGBA(); {
			case alpha < half:
				unpainted++
			case min(red, green, blue) > light:
				lights++
			case max(red, green, blue) < dark:
				darks++
			}
		}
	}
	if 2*unpainted > all && lights > 0 && darks == 0 {
		return image.Black
	}
	return image.White
}

func undecodable(cause error) error {
	return doc.Unreadable{Reason: fmt.Sprintf("an image that cannot be decoded (%v): save it again as a PNG", cause)}
}

// MaxSide is the longest side of a picture that model servers take.
const MaxSide = 4096

// Fit scales a picture down to at most so many pixels.
func Fit(picture *image.RGBA, pixels int) *image.RGBA {
	return scaled(picture, picture.Rect, pixels, image.White)
}

// scaled halves a large picture step by step. That averages all its pixels, as
// a wider filter would, in a small part of the memory.
func scaled(picture image.Image, part image.Rectangle, pixels int, backdrop image.Image) *image.RGBA {
	width, height := float64(part.Dx()), float64(part.Dy())
	scale := min(1, math.Sqrt(float64(pixels)/(width*height)), MaxSide/max(width, height))
	step := max(scale, 0.5)
	smaller := image.NewRGBA(image.Rect(0, 0, max(int(width*step), 1), max(int(height*step), 1)))
	draw.Draw(smaller, smaller.Rect, backdrop, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Scale(smaller, smaller.Rect, picture, part, draw.Over, nil)
	if step > scale {
		return Fit(smaller, pixels)
	}
	return smaller
}

// upright undoes one of EXIF's eight orientations.
func upright(picture *image.RGBA, orientation int) *image.RGBA {
	if orientation < 2 || orientation > 8 {
		return picture
	}
	w, h := float64(picture.Rect.Dx()), float64(picture.Rect.Dy())
	moves := [...]f64.Aff3{
		2: {-1, 0, w, 0, 1, 0}, 3: {-1, 0, w, 0, -1, h}, 4: {1, 0, 0, 0, -1, h},
		5: {0, 1, 0, 1, 0, 0}, 6: {0, -1, h, 1, 0, 0}, 7: {0, -1, h, -1, 0, w}, 8: {0, 1, 0, -1, 0, w},
	}
	bounds := picture.Rect
	if isOnItsSide := orientation >= 5; isOnItsSide {
		bounds = image.Rect(0, 0, bounds.Dy(), bounds.Dx())
	}
	turned := image.NewRGBA(bounds)
	draw.NearestNeighbor.Transform(turned, moves[orientation], picture, picture.Rect, draw.Src, nil)
	return turned
}

// orientationOf reads the tag that a camera sets in place of turning the pixels. It is 0 if there is none.
func orientationOf(file []byte) int {
	const headerSize, entrySize, orientationTag = 8, 12, 0x112
	tags := file
	if !isTIFF(file) { // whose tags a JPEG holds near its start
		_, tags, _ = bytes.Cut(file[:min(len(file), 1<<16)], []byte("Exif\x00\x00"))
	}
	if len(tags) < headerSize || !isTIFF(tags) {
		return 0
	}
	order := byteOrder(tags)
	directory := int(order.Uint32(tags[4:]))
	if directory+2 > len(tags) {
		return 0
	}
	for i := range int(order.Uint16(tags[directory:])) {
		entry := tags[min(directory+2+i*entrySize, len(tags)):]
		if len(entry) >= entrySize && order.Uint16(entry) == orientationTag {
			return int(order.Uint16(entry[8:]))
		}
	}
	return 0
}

func isTIFF(file []byte) bool {
	return bytes.HasPrefix(file, []byte("II*\x00")) || bytes.HasPrefix(file, []byte("MM\x00*"))
}

func byteOrder(tiff []byte) binary.ByteOrder {
	if bytes.HasPrefix(tiff, []byte("M")) {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// TIFFPages follows the chain in which each page's directory leads to the next, and returns where they are.
func TIFFPages(tiff []byte) (directories []int) {
	const entrySize, maxPages = 12, 10_000
	order, seen := byteOrder(tiff), map[int]bool{0: true}
	for link := 4; link+4 <= len(tiff) && len(directories) < maxPages; {
		directory := int(order.Uint32(tiff[link:]))
		if seen[directory] || directory+2 > len(tiff) {
			break
		}
		seen[directory], directories = true, append(directories, directory)
		link = directory + 2 + entrySize*int(order.Uint16(tiff[directory:]))
	}
	return directories
}

// StartTIFFAt makes one of [TIFFPages] the first, which is the one that [Decode] takes.
func StartTIFFAt(tiff []byte, directory int) { byteOrder(tiff).PutUint32(tiff[4:], uint32(directory)) }
