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

	"docagent/internal/config"
	"docagent/internal/doctor"
	"docagent/internal/mask"
	"docagent/internal/ui"
	"docagent/internal/version"
)

func (a *app) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "show the settings, and test the key and the model",
		UsageText: `docagent doctor
docagent doctor -p local`,
		Description: "It spends a few hundred tokens for each model. Its output holds no secret, and is what a bug report needs.",
		Flags:       append(modelFlags(), &cli.DurationFlag{Name: "timeout", Usage: "give up on the server after `DURATION`", DefaultText: "none"}),
		Action:      a.doctor,
	}
}

func (a *app) doctor(c *cli.Context) error {
	if err := refuseWords(c); err != nil {
		return err
	}
	a.stdout.Printf("docagent %s, %s, %s/%s\n\nSettings\n", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	file := config.FilePath()
	if !exists(file) {
		file += " (none)"
	}
	a.printFinding("  config file       ", file)
	for _, setting := range a.settings.Describe() {
		a.printFinding(fmt.Sprintf("  %-16s  ", setting.Name), setting.Text+"  ("+setting.Source+")")
	}

	a.stdout.Printf("\nChecks\n")
	var firstFailure error
	for check := range doctor.Checks(c.Context, a.settings) {
		if c.Err() != nil {
			return context.Cause(c.Context)
		}
		verdict := a.stdout.Paint("ok  ", color.FgGreen)
		if check.Err != nil {
			verdict, check.Found = a.stdout.Paint("warn", color.FgYellow), a.withFileLines(explain(check.Err))
		}
		if check.Err != nil && !check.Optional {
			verdict = a.stdout.Paint("FAIL", color.FgRed, color.Bold)
			firstFailure = cmp.Or(firstFailure, withStatus(statusOf(check.Err), fmt.Errorf("the %s check failed", check.Name)))
		}
		a.printFinding(fmt.Sprintf("  %s  %-11s  ", verdict, check.Name), check.Found)
	}
	return firstFailure
}

// printFinding leaves out what should not be pasted in public: secrets, the
// user's name in a path, and the account that Groq's errors name.
func (a *app) printFinding(lead, text string) {
	text = mask.Masker{}.Text(a.settings.Redactor().Replace(text))
	text = regexp.MustCompile(`\borg[_-]\w{8,}`).ReplaceAllString(text, "org_…")
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		text = strings.ReplaceAll(text, home+string(os.PathSeparator), "~"+string(os.PathSeparator))
	}
	const longest = 600
	if text = ui.OneLine(text, longest); a.stdout.TTY {
		width, _ := a.stdout.Size()
		a.stdout.Printf("%s", ui.Hanging(lead, text, width-1))
	} else {
		a.stdout.Printf("%s%s\n", lead, text)
	}
}
