package localtools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"docagent/agent"
	"docagent/internal/format"
	"docagent/internal/passage"
	"docagent/localtools/extract"
	"docagent/localtools/extract/raster"
	"docagent/localtools/source"
)

// maxViewBytes keeps the pictures of one call under 4 MB as Base64.
const maxViewBytes = 2_900_000

// View returns a page of a PDF, a picture file, or the pictures of a slide. In any other
// document, page is the line that stands for a picture. What cannot be shown is a [*PathError].
func (d *Docs) View(ctx context.Context, path string, page int) (views []extract.View, name string, err error) {
	name, err = d.withViewer(ctx, path, func(viewer *extract.Viewer) (err error) {
		views, err = viewer.Page(ctx, page)
		return err
	})
	return views, name, err
}

// ViewAt returns the page that a line is on, or the picture that it stands for.
func (d *Docs) ViewAt(ctx context.Context, path string, line int) (view extract.View, err error) {
	_, err = d.withViewer(ctx, path, func(viewer *extract.Viewer) (err error) {
		view, err = viewer.PictureAt(ctx, line, extract.PagePixels)
		return err
	})
	return view, err
}

func (d *Docs) withViewer(ctx context.Context, path string, use func(*extract.Viewer) error) (name string, err error) {
	file, name, err := d.open(ctx, path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	viewer, err := d.extractor.Viewer(ctx, file, d.isNamed(ctx, name))
	if err != nil {
		return "", readError(name, err)
	}
	defer viewer.Close()
	err = use(viewer)
	if errors.Is(err, extract.ErrNotKept) && d.scope != nil {
		return "", &PathError{Path: name, Err: d.scope.outside()}
	}
	return name, readError(name, err)
}

type viewArguments struct {
	Path string  `json:"path"`
	Page integer `json:"page"`
	// Question is for whoever looks at the pictures.
	Question string `json:"question"`
}

const viewDescription = "Look at a page of a PDF, the pictures of a slide, or a picture file, to answer a question that its text does not. " +
	"In a document without pages, page is the line of the [picture] mark."

// viewTool is on demand where no document can hold a picture.
func (d *Docs) viewTool(ctx context.Context) agent.Tool {
	view := newTool(agent.ViewTool, agent.Views, viewDescription, d.viewPage)
	view.definition.OnDemand = !d.mayHoldPictures(ctx)
	return view
}

func (d *Docs) viewPage(ctx context.Context, arguments viewArguments) (result agent.Result, err error) {
	if arguments.Path == "" {
		return result, errors.New("path is missing: name the document to look at")
	}
	views, name, err := d.View(ctx, arguments.Path, int(arguments.Page))
	if refused, ok := errors.AsType[*extract.RefusedError](err); ok {
		return result, &agent.WithheldError{Of: placeOf(name, refused.View), Err: err}
	}
	if i := slices.IndexFunc(views, func(view extract.View) bool { return view.Refusal != nil }); i >= 0 {
		for _, view := range views[i:] {
			result.Text += fmt.Sprintf("The picture at line %d is not shown: %v.\n", view.From, view.Refusal)
			result.Withheld = append(result.Withheld, &agent.WithheldError{Of: placeOf(name, view), Err: view.Refusal})
		}
		views = views[:i]
	}
	for _, view := range views {
		file := raster.Encode(view.Image, maxViewBytes/len(views))
		result.Pictures = append(result.Pictures, agent.Picture{Of: placeOf(name, view), MIME: file.MIME, Data: file.Data})
	}
	return result, err
}

func placeOf(name string, view extract.View) passage.Passage {
	place := passage.Passage{Path: name, Page: view.Page, StartLine: view.From, EndLine: view.To}
	if name == source.PipedName {
		place.Source = passage.Stdin
	}
	return place
}

// mayHoldPictures goes by names, and by the latest walk, so that it costs a question nothing.
func (d *Docs) mayHoldPictures(ctx context.Context) bool {
	return slices.ContainsFunc(d.sources, func(m *member) bool {
		if piped, ok := m.Source.(*source.Piped); ok {
			content, err := piped.Open(piped.Name())
			return err == nil && canHoldPictures(content.Name)
		}
		return slices.ContainsFunc(m.knownFiles(ctx), func(file source.File) bool {
			if file.Skipped != "" || !canHoldPictures(file.Path) || !m.admits(file.Path) {
				return false
			}
			return !format.Named(file.Path).IsPicture() || m.holdsNamedFiles() || d.refusal(file) == ""
		})
	})
}

// canHoldPictures leaves out the formats that only link to theirs.
func canHoldPictures(name string) bool {
	f := format.Named(format.WithoutGzip(name))
	return f == format.Notebook || f.IsMail() || f.HasViewer() && f != format.HTML
}
