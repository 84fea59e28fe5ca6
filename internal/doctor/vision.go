package doctor

import (
	"context"

	"docagent/internal/config"
	"docagent/internal/llm"
)

// checkVision says which model will look at pictures. It sends none, as one costs a quarter of the free plan's minute.
func checkVision(ctx context.Context, settings *config.Settings, main *llm.Client, listed []llm.ModelInfo) Check {
	chosen, err := settings.Vision()
	if err != nil {
		return Check{Name: "pictures", Err: err}
	}
	if chosen.OffBy != "" {
		return Check{Name: "pictures", Found: "none is sent, since " + chosen.OffBy + " is none"}
	}
	name := chosen.Model
	if name == "" {
		name, err = main.Viewer(ctx)
	} else {
		err = checkListed(name, listed).Err
	}
	if err == nil {
		err = main.ForPictures(name).Blind()
	}
	return Check{Name: "pictures", Found: "go to " + name + ", when a question needs one", Err: err, Optional: true}
}
