package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"

	"github.com/fatih/color"
	"github.com/urfave/cli/v2"

	"docagent/internal/cli/command"
	"docagent/internal/cli/open"
	"docagent/internal/config"
	"docagent/internal/doctor"
	"docagent/internal/mask"
	"docagent/internal/ui"
	"docagent/internal/version"
)

func doctorCommand(env *command.Env) *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "show the settings, and test the key and the model",
		UsageText: `docagent doctor
docagent doctor -p local`,
		Description: "It spends a few hundred tokens for each model. Its output holds no secret, and is what a bug report needs.",
		Flags:       append(append(command.ModelFlags(), command.EmbedFlags()...), command.VisionFlag(), &cli.DurationFlag{Name: "timeout", Usage: "give up on the server after `DURATION`", DefaultText: "none"}),
		Action:      env.Action(runDoctor),
	}
}

func runDoctor(ctx context.Context, env *command.Env, _ []string) error {
	env.Stdout.Printf("docagent %s, %s, %s/%s\n\nSettings\n", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	file := config.FilePath()
	if !open.Exists(file) {
		file += " (none)"
	}
	printFinding(env, "  config file       ", file)
	for _, setting := range env.Settings.Describe() {
		printFinding(env, fmt.Sprintf("  %-16s  ", setting.Name), setting.Text+"  ("+setting.Source+")")
	}

	env.Stdout.Printf("\nChecks\n")
	var firstFailure error
	for check := range doctor.Checks(ctx, env.Settings) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		verdict := env.Stdout.Paint("ok  ", color.FgGreen)
		if check.Err != nil {
			verdict, check.Found = env.Stdout.Paint("warn", color.FgYellow), env.WithFileLines(command.Explain(check.Err))
		}
		if check.Err != nil && !check.Optional {
			verdict = env.Stdout.Paint("FAIL", color.FgRed, color.Bold)
			firstFailure = cmp.Or(firstFailure, command.WithStatus(command.StatusOf(check.Err), fmt.Errorf("the %s check failed", check.Name)))
		}
		printFinding(env, fmt.Sprintf("  %s  %-11s  ", verdict, check.Name), check.Found)
	}
	return firstFailure
}

// printFinding leaves out what should not be pasted in public: secrets, the
// user's name in a path, and the account that Groq's errors name.
func printFinding(env *command.Env, lead, text string) {
	text = mask.Masker{}.Text(env.Settings.Redactor().Replace(text))
	text = regexp.MustCompile(`\borg[_-]\w{8,}`).ReplaceAllString(text, "org_…")
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		text = strings.ReplaceAll(text, home+string(os.PathSeparator), "~"+string(os.PathSeparator))
	}
	const longest = 600
	text = ui.OneLine(text, longest)
	if env.Stdout.TTY {
		width, _ := env.Stdout.Size()
		env.Stdout.Printf("%s", ui.Hanging(lead, text, width-1))
	} else {
		env.Stdout.Printf("%s%s\n", lead, text)
	}
}
