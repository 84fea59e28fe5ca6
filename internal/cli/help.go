package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"docagent/internal/ui"
)

// printHelp describes the command at path. It opens with the examples, which a
// command keeps in UsageText, and unlike urfave/cli's own it fits the screen.
func (a *app) printHelp(root *cli.App, path []string) {
	command := &cli.Command{Usage: root.Usage, UsageText: root.UsageText, Subcommands: root.Commands, Flags: append(root.Flags, cli.VersionFlag)}
	for _, name := range path {
		command = command.Command(name)
	}
	width, _ := a.stdout.Size()
	var help strings.Builder
	fmt.Fprintf(&help, "%s: %s\n\nExamples:\n  %s\n", strings.Join(slices.Concat([]string{root.Name}, path), " "),
		command.Usage, strings.ReplaceAll(command.UsageText, "\n", "\n  "))
	if command.Description != "" {
		fmt.Fprintf(&help, "\n%s\n", strings.Join(ui.Wrap(command.Description, width), "\n"))
	}

	var commands, flags [][2]string
	for _, sub := range command.VisibleCommands() {
		commands = append(commands, [2]string{strings.TrimSpace(sub.Name + " " + sub.ArgsUsage), sub.Usage})
	}
	for _, flag := range command.Flags {
		spelling, usage := describeFlag(flag)
		flags = append(flags, [2]string{spelling, usage})
	}
	a.stdout.Printf("%s%s%s", &help, helpTable("Commands", commands, width), helpTable("Flags", flags, width))
}

func describeFlag(flag cli.Flag) (spelling, usage string) {
	spelling, usage, _ = strings.Cut(flag.String(), "\t")
	spelling, _, _ = strings.Cut(spelling, " [ ") // a flag that repeats is spelled twice
	return spelling, usage
}

func helpTable(title string, rows [][2]string, width int) string {
	if len(rows) == 0 {
		return ""
	}
	column := 0
	for _, row := range rows {
		column = max(column, len(row[0]))
	}
	indent := strings.Repeat(" ", column+4)
	var table strings.Builder
	fmt.Fprintf(&table, "\n%s:\n", title)
	for _, row := range rows {
		fmt.Fprintf(&table, "  %-*s  %s\n", column, row[0], strings.Join(ui.Wrap(row[1], max(width-len(indent), 20)), "\n"+indent))
	}
	return table.String()
}
