package doccmd

import (
	"context"

	"docagent/internal/cli/command"
	"docagent/internal/cli/open"
	"docagent/internal/mask"
	"docagent/localtools"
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
	if hasLines := docs.From > 1 || docs.To > 0; hasLines {
		if part.Pages.First > 0 {
			return command.UsageError("--image takes --page N or PATH:LINE, and not both")
		}
		if part.Pages.First, err = pageAt(ctx, docs); err != nil {
			return command.AsUsageIfWrongPath(err)
		}
	}
	views, _, err := docs.View(ctx, docs.Path, part.Pages.First)
	if err != nil {
		return command.AsUsageIfWrongPath(err)
	}
	if len(views) > 1 {
		env.Warn("the slide has several pictures, and this is the first")
	}
	if views[0].HasSecrets {
		env.Masking.Happened()
		env.Masking.Check(mask.Mark)
	}
	_, err = env.Stdout.Write(raster.PNG(views[0].Image))
	return err
}

// pageAt returns the page that the part's first line is on, or the line itself if there are no pages.
func pageAt(ctx context.Context, part open.Part) (int, error) {
	for line, err := range part.Read(ctx, part.Path, part.From, part.From) {
		if err != nil || line.Page > 0 {
			return line.Page, err
		}
	}
	return part.From, nil
}
