package doccmd

import (
	"context"

	"docagent/internal/cli/command"
	"docagent/internal/cli/open"
	"docagent/internal/mask"
	"docagent/localtools"
	"docagent/localtools/extract"
	"docagent/localtools/extract/raster"
)

// readImage is read --image.
func readImage(ctx context.Context, env *command.Env, typed string, part localtools.Selection) error {
	switch {
	case env.Settings.Bool("json"):
		return command.UsageError("--image prints a PNG, so it cannot go with --json")
	case part.Section != "" || part.Pages.First != part.Pages.Last:
		return command.UsageError("--image prints one page: give --page N, and no range or section")
	case env.Stdout.TTY:
		return command.UsageError("--image prints a PNG, which a terminal cannot show: add > page.png")
	}
	docs, err := open.Document(ctx, env, typed)
	if err != nil {
		return err
	}
	defer docs.Close()
	view, err := viewOf(ctx, env, docs, part.Pages.First)
	if err != nil {
		return command.AsUsageIfWrongPath(err)
	}
	if view.HasSecrets {
		env.Masking.Happened()
		env.Masking.Check(mask.Mark)
	}
	_, err = env.Stdout.Write(raster.PNG(view.Image))
	return err
}

func viewOf(ctx context.Context, env *command.Env, docs open.Part, page int) (extract.View, error) {
	if hasLines := docs.From > 1 || docs.To > 0; hasLines {
		if page > 0 {
			return extract.View{}, command.UsageError("--image takes --page N or PATH:LINE, and not both")
		}
		return docs.ViewAt(ctx, docs.Path, docs.From)
	}
	views, _, err := docs.View(ctx, docs.Path, page)
	if err != nil {
		return extract.View{}, err
	}
	if len(views) > 1 {
		env.Warn("this is the picture at line %d, and the page has others; PATH:LINE chooses one", views[0].From)
	}
	return views[0], nil
}
