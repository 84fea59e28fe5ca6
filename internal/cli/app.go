// Package cli is docagent's command line: one file a command, and the only map
// from errors to exit statuses and to advice about flags.
package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/fatih/color"
	"github.com/urfave/cli/v2"

	"docagent/internal/config"
	"docagent/internal/ui"
	"docagent/internal/version"
)

// app holds what every command shares.
type app struct {
	stdin          *os.File
	stdout, stderr *ui.Stream
	settings       *config.Settings
	interrupts     *interrupts
	// quiet is -q. Warnings and errors still print.
	quiet           bool
	warnedOfMasking sync.Once
	// stdinData is all of stdin, once it has been read.
	stdinData *string
}

// Run carries out one command line and returns its exit status.
func Run(ctx context.Context, args []string, signals <-chan os.Signal) int {
	a := &app{stdin: os.Stdin, stdout: ui.NewStream(os.Stdout), stderr: ui.NewStream(os.Stderr), settings: &config.Settings{}}
	ctx, a.interrupts = watchInterrupts(ctx, signals)

	root := a.root()
	args, err := arrange(root, args)
	if err == nil && args[len(args)-1] == "--help" && !slices.Contains(args, "--") {
		a.printHelp(root, args[:len(args)-1])
	} else if err == nil {
		err = root.RunContext(ctx, append([]string{root.Name}, args...))
	}
	if writeErr := a.stdout.Err(); writeErr != nil {
		err = fmt.Errorf("the output is incomplete: %w", writeErr)
	}
	return a.exit(err)
}

func (a *app) root() *cli.App {
	root := &cli.App{
		Name:  "docagent",
		Usage: "ask your documents a question",
		UsageText: `docagent ask "How long is the warranty?" manual.pdf
docagent ask --whole "Summarise this report" report.pdf
docagent ask --each --csv --fields "company, revenue" reports/*.pdf
docagent ask --offline -d docs "how do I follow up on an answer?"
git diff | docagent "What does this change?"
docagent search -d . "rate limit"
docagent -d ~/notes                      # a conversation`,
		Version: version.String(),
		Flags:   append(askFlags(), commonFlags()...),
		Before:  a.prepareRoot,
		Action:  a.noCommand,
		Commands: []*cli.Command{
			a.askCommand(),
			a.searchCommand(),
			a.listCommand(),
			a.readCommand(),
			a.outlineCommand(),
			a.sqlCommand(),
			a.logsCommand(),
			a.modelsCommand(),
			a.doctorCommand(),
			a.exploreCommand(),
			a.mcpCommand(),
			a.serveCommand(),
			a.chatCommand(),
			a.completionCommand(),
		},
		Writer:                    a.stdout,
		ErrWriter:                 a.stderr,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true,
		OnUsageError:              flagError,
		ExitErrHandler:            func(*cli.Context, error) {}, // Run does the exiting
	}
	a.adopt(root.Commands)
	return root
}

// adopt gives commands the behaviour that they all share.
func (a *app) adopt(commands []*cli.Command) {
	for _, command := range commands {
		command.HideHelpCommand = true
		command.OnUsageError = flagError
		if command.Action == nil {
			command.Action = needsSubcommand
		} else {
			command.Flags = append(command.Flags, commonFlags()...)
			command.Before = a.prepare
		}
		a.adopt(command.Subcommands)
	}
}

// prepareRoot leaves the work to the command, if there is one.
func (a *app) prepareRoot(c *cli.Context) error {
	if c.App.Command(c.Args().First()) != nil {
		return nil
	}
	return a.prepare(c)
}

func (a *app) prepare(c *cli.Context) error {
	err := a.loadSettings(c)
	a.quiet = c.Bool("quiet")
	if c.Bool("no-color") {
		a.stdout.Color, a.stderr.Color = false, false
	}
	return err
}

// warn tells the user about something that does not stop the command.
func (a *app) warn(format string, args ...any) {
	a.stderr.Printf("%s %s\n", a.stderr.Paint("docagent: warning:", color.FgYellow), ui.Clean(fmt.Sprintf(format, args...)))
}

// note is a line of progress, which -q silences.
func (a *app) note(format string, args ...any) {
	if !a.quiet {
		a.stderr.Printf("%s\n", a.stderr.Paint(ui.Clean(fmt.Sprintf(format, args...)), color.Faint))
	}
}

// interactive reports whether there is a person to ask.
func (a *app) interactive() bool {
	return a.stderr.TTY && ui.IsTerminal(a.stdin)
}
