package localtools

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"docagent/internal/format"
	"docagent/localtools/extract"
	"docagent/localtools/extract/layout"
	"docagent/localtools/extract/raster"
	"docagent/localtools/source"
)

// maxClipBytes keeps ten clips under 2 MB as Base64.
const maxClipBytes = 140_000

// A Place is the lines that a citation names.
type Place struct {
	Path               string
	StartLine, EndLine int
	// Marked are those of them that matter, if not all do. The clip may leave out others.
	Marked source.LineRange
	// Picture says that what is cited was seen in a picture, and is not those lines' text.
	Picture bool
	// Words are phrases of those lines to point out.
	Words []string
}

// An Area is a part of a [Clip], in fractions of its width and height.
type Area = layout.Box

// A Clip is a picture of a [Place], with its secrets and the words of other lines painted over.
type Clip struct {
	MIME                string
	Data                []byte
	Width, Height, Page int
	// Lines is where the marked lines are. It is empty if the place was seen in a picture.
	Lines []Area
	// Words is where each of the place's Words is. One that is not found, or found twice, has no areas.
	Words [][]Area
}

// Clips returns a picture for each place that is in a PDF or was seen in a picture.
// Any other has no Data, and nor has one that cannot be shown.
func (d *Docs) Clips(ctx context.Context, places []Place) []Clip {
	byPath := map[string][]int{}
	for i, place := range places {
		if place.Picture || format.Named(format.WithoutGzip(place.Path)) == format.PDF || place.Path == source.PipedName {
			byPath[place.Path] = append(byPath[place.Path], i)
		}
	}
	clips := make([]Clip, len(places))
	var drawing, encoding errgroup.Group
	drawing.SetLimit(runtime.GOMAXPROCS(0))
	encoding.SetLimit(runtime.GOMAXPROCS(0))
	for path, indexes := range byPath {
		drawing.Go(func() error {
			_, err := d.withViewer(ctx, path, func(viewer *extract.Viewer) error {
				for _, i := range indexes {
					if view, err := viewAt(ctx, viewer, places[i]); err == nil {
						encoding.Go(func() error {
							clips[i] = clipOf(view)
							return nil
						})
					}
				}
				return nil
			})
			return err
		})
	}
	_ = drawing.Wait() // a citation without a clip still has its text
	_ = encoding.Wait()
	return clips
}

func viewAt(ctx context.Context, viewer *extract.Viewer, place Place) (extract.View, error) {
	if place.Picture {
		return viewer.PictureAt(ctx, place.StartLine, extract.ClipPixels)
	}
	cited := source.LineRange{From: place.StartLine, To: place.EndLine}
	return viewer.Clip(ctx, cmp.Or(place.Marked, cited), cited, place.Words)
}

func clipOf(view extract.View) Clip {
	file := raster.Encode(view.Image, maxClipBytes)
	return Clip{MIME: file.MIME, Data: file.Data, Width: file.Size.X, Height: file.Size.Y, Page: view.Page, Lines: view.Lines, Words: view.Phrases}
}
