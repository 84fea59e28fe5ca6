package doccmd

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/urfave/cli/v2"

	"docagent/internal/cli/command"
	"docagent/internal/cli/open"
	"docagent/internal/ui"
	"docagent/localtools/extract/doc"
)

// Read is docagent read.
func Read(env *command.Env) *cli.Command {
	return &cli.Command{
		Name:      "read",
		Usage:     "print a document's text, numbered as citations number it",
		ArgsUsage: "PATH[:FROM-TO]",
		UsageText: `docagent read -d docs formats.md
docagent read ~/papers/report.pdf:120-160
docagent read -d ~/papers report.pdf:120- --json
docagent read -d ~/papers report.pdf --section "Risk factors"
docagent read report.pdf --page 12 --image > page.png`,
		Flags: command.SourceFlags(command.PageFlag(), command.SectionFlag(), command.JSONFlag(),
			command.BoolFlag("image", "print the page as a PNG, with its secrets painted over")),
		Action: env.Action(read),
	}
}

func read(ctx context.Context, env *command.Env, args []string) error {
	if len(args) != 1 {
		return command.UsageError("read takes one PATH[:FROM-TO]; `docagent list` shows the paths")
	}
	part, err := open.Selection(env)
	if err != nil {
		return err
	}
	if env.Settings.Bool("image") {
		return readImage(ctx, env, args[0], part)
	}
	docs, err := open.Document(ctx, env, args[0])
	if err != nil {
		return err
	}
	defer docs.Close()
	part.From, part.To = docs.From, docs.To
	from, to, err := docs.Locate(ctx, docs.Path, part)
	if err != nil {
		return command.AsUsageIfWrongPath(err)
	}

	printer := linePrinter{out: bufio.NewWriterSize(env.Stdout, 64<<10), json: env.Settings.Bool("json")}
	for line, err := range docs.Read(ctx, docs.Path, from, to) {
		if err == nil {
			err = printer.print(line)
		}
		if err != nil {
			return cmp.Or(command.AsUsageIfWrongPath(err), printer.close())
		}
	}
	return printer.close()
}

// A linePrinter joins the pieces of long lines as it prints, and never holds a whole one.
type linePrinter struct {
	out     *bufio.Writer // keeps its first error for the next write that is checked
	json    bool
	started bool
	quoted  bytes.Buffer
}

func (p *linePrinter) print(line doc.Line) error {
	if line.Offset == 0 {
		p.endLine()
		p.startLine(line)
	}
	if !p.json {
		_, err := p.out.WriteString(ui.Clean(line.Text))
		return err
	}
	p.quoted.Reset()
	if err := ui.WriteJSON(&p.quoted, line.Text); err != nil {
		return err
	}
	_, err := p.out.Write(p.quoted.Bytes()[len(`"`) : p.quoted.Len()-len("\"\n")])
	return err
}

func (p *linePrinter) startLine(line doc.Line) {
	p.started = true
	if !p.json {
		_, _ = p.out.Write(append(strconv.AppendInt(p.out.AvailableBuffer(), int64(line.Number), 10), '\t'))
		return
	}
	fmt.Fprintf(p.out, `{"line":%d,`, line.Number)
	if line.Page > 0 {
		fmt.Fprintf(p.out, `"page":%d,`, line.Page)
	}
	if line.OCR {
		fmt.Fprint(p.out, `"ocr":true,`)
	}
	fmt.Fprint(p.out, `"text":"`)
}

func (p *linePrinter) endLine() {
	switch {
	case !p.started:
	case p.json:
		_, _ = p.out.WriteString("\"}\n")
	default:
		_ = p.out.WriteByte('\n')
	}
}

func (p *linePrinter) close() error {
	p.endLine()
	return p.out.Flush()
}
