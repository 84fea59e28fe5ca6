package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fatih/color"
	"github.com/urfave/cli/v2"

	"docagent/internal/cli/command"
	"docagent/internal/config"
	"docagent/internal/endpoint"
	"docagent/internal/llm"
	"docagent/internal/ui"
)

func modelsCommand(env *command.Env) *cli.Command {
	return &cli.Command{
		Name:  "models",
		Usage: "list the server's models",
		UsageText: `docagent models
docagent models -p local --json`,
		Flags:  []cli.Flag{command.BaseURLFlag(), command.VisionFlag(), command.JSONFlag()},
		Action: env.Action(runModels),
	}
}

func runModels(ctx context.Context, env *command.Env, _ []string) error {
	chosen, err := env.Settings.Model()
	if err != nil {
		return err
	}
	vision, err := env.Settings.Vision()
	if err != nil {
		return err
	}
	models, err := llm.New(llm.Config(chosen.Client)).Models(ctx)
	if err != nil {
		return err
	}
	if len(models) == 0 {
		return command.WithStatus(command.StatusNotFound, errors.New("the server has no models; load one into it first"))
	}
	viewer := vision.Model
	if vision == (config.Vision{}) {
		viewer = llm.ModelNames(chosen.Model)[0]
		if endpoint.IsGroq(chosen.BaseURL) {
			viewer = llm.ViewerAmong(models, viewer)
		}
	}
	column := 0
	for _, model := range models {
		column = max(column, len(model.ID))
	}
	const widest = 200
	for _, model := range models {
		switch name := ui.OneLine(model.ID, widest); {
		case env.Settings.Bool("json"):
			_ = ui.WriteJSON(env.Stdout, model) // the stream remembers a failure
		case env.Stdout.TTY:
			about := ""
			if model.Context > 0 {
				about = fmt.Sprintf("  %d tokens", model.Context)
			}
			if slices.ContainsFunc(llm.ModelNames(chosen.Model), model.IsCalled) {
				about += "  (in use)"
			}
			if model.IsCalled(viewer) {
				about += "  (gets the pictures)"
			}
			env.Stdout.Printf("%-*s%s\n", min(column, widest), name, env.Stdout.Paint(about, color.Faint))
		default:
			env.Stdout.Printf("%s\n", name)
		}
	}
	return nil
}
