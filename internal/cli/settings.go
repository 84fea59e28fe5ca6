package cli

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/urfave/cli/v2"

	"docagent/internal/config"
)

// loadSettings resolves the settings for the command that is about to run.
func (a *app) loadSettings(c *cli.Context) (err error) {
	if a.settings, err = config.Load(givenFlags(c), ".env"); err != nil {
		return err
	}
	if err := a.settings.AddFile(config.FilePath(), specsOf(nil, c.App.Commands)); err != nil {
		return err
	}
	// A command reads some of its flags itself, so the file's values are put there too.
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		for _, value := range a.settings.All(config.Key(name)) {
			if value.InFile() {
				if err := c.Set(name, value.Text); err != nil {
					return usageError("%s cannot be %q", value.Name, value.Text)
				}
			}
		}
	}
	return nil
}

// givenFlags returns the flags that the command line has, as settings.
func givenFlags(c *cli.Context) (given []config.Value) {
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		if !c.IsSet(name) {
			continue
		}
		texts := []string{fmt.Sprint(c.Value(name))}
		if _, repeats := flag.(*cli.StringSliceFlag); repeats {
			texts = c.StringSlice(name)
		}
		for _, text := range texts {
			given = append(given, config.Value{Key: config.Key(name), Name: dashed(name), Text: text, Origin: config.Flag})
		}
	}
	return given
}

// specsOf adds the flags of commands to specs, as the keys that the config file may have.
func specsOf(specs []config.Spec, commands []*cli.Command) []config.Spec {
	for _, command := range commands {
		for _, flag := range command.Flags {
			spec := config.Spec{Key: config.Key(flag.Names()[0])}
			switch flag := flag.(type) {
			case *cli.StringFlag:
				spec.IsPath = flag.TakesFile
			case *cli.StringSliceFlag:
				spec.Kind, spec.IsPath = config.Texts, flag.TakesFile
			case *cli.BoolFlag:
				spec.Kind = config.Switch
			case *cli.IntFlag:
				spec.Kind = config.WholeNumber
			case *cli.Float64Flag:
				spec.Kind = config.Number
			case *cli.DurationFlag:
				spec.Kind = config.Duration
			}
			if flag != cli.HelpFlag {
				specs = append(specs, spec)
			}
		}
		specs = specsOf(specs, command.Subcommands)
	}
	return specs
}

// withFileLines says where a message's flags are set, if the user did not type them.
func (a *app) withFileLines(message string) string {
	flags := regexp.MustCompile(`--[a-z-]+`).FindAllString(message, -1)
	slices.Sort(flags)
	for _, flag := range slices.Compact(flags) {
		if value := a.settings.Get(config.Key(flag[2:])); value.InFile() {
			message += fmt.Sprintf(" (%s comes from %s line %d)", flag, config.FilePath(), value.Line)
		}
	}
	return message
}
