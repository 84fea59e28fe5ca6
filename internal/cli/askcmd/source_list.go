package askcmd

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fatih/color"

	"docagent/agent"
	"docagent/agent/cite"
	"docagent/internal/ask"
	"docagent/internal/cli/command"
	"docagent/internal/format"
	"docagent/internal/launch"
	"docagent/internal/passage"
	"docagent/internal/ui"
)

// listedSources returns the citations that an answer's source list has.
func listedSources(r ask.Answer) []cite.Citation {
	return slices.DeleteFunc(slices.Clone(r.Citations), func(c cite.Citation) bool { return !c.Verified })
}

// withSources is the answer with its source list, as a program gets it.
func withSources(r ask.Answer) string {
	var sources strings.Builder
	for _, citation := range listedSources(r) {
		sources.WriteString("\n" + sourceLine(r, citation))
	}
	if sources.Len() == 0 {
		return r.Answer
	}
	return r.Answer + "\n\nSources:" + sources.String()
}

// ownPath gives the path of a cited document from the working folder, if it is one of the user's.
func ownPath(r ask.Answer, citation cite.Citation) (path string, own bool) {
	server, _ := citation.Source.Server()
	// The built-in docs server is given our own folder.
	own = citation.Source == passage.Local && citation.Path != agent.PipedName || server == "docs" && r.Folder != "" && !r.SeveralSources
	if own && r.Folder != "" {
		return filepath.Join(r.Folder, filepath.FromSlash(citation.Path)), true
	}
	return citation.Path, own
}

// citedFile returns the file that a citation points into, if it is on this machine.
func citedFile(r ask.Answer, citation cite.Citation) (launch.File, bool) {
	if path, own := ownPath(r, citation); own {
		return launch.Find(path)
	}
	return "", false
}

// sourceLine is a citation's line in the source list.
func sourceLine(r ask.Answer, citation cite.Citation) string {
	path, own := ownPath(r, citation)
	citation.Joined = slices.Clone(citation.Joined)
	for i, joined := range citation.Joined {
		citation.Joined[i], _ = ownPath(r, cite.Citation{Source: citation.Source, Path: joined})
	}
	citation.Path = path
	location := citation.Location()
	if citation.Picture {
		location += " " + passage.PictureLabel
	} else if citation.OCR {
		location += " " + ui.OCRLabel
	}
	if server, served := citation.Source.Server(); served && !own && r.SeveralSources {
		location += " (on " + server + ")"
	}
	location = strings.ReplaceAll(location, "\n", " ")
	if citation.Number == 0 {
		return "- " + location
	}
	return fmt.Sprintf("[%d] %s", citation.Number, location)
}

// linkedSource is sourceLine for a terminal. It is left to the terminal to
// wrap, so that it can be copied in one piece.
func linkedSource(env *command.Env, r ask.Answer, citation cite.Citation, secrets *strings.Replacer) string {
	address := ""
	if passage.IsURL(citation.URL) {
		address = citation.URL
	} else if file, ok := citedFile(r, citation); ok {
		address = file.URLOfPage(citation.Page)
	}
	label, location, _ := strings.Cut(ui.Clean(secrets.Replace(sourceLine(r, citation))), " ")
	return label + " " + env.Stdout.Link(env.Stdout.Paint(location, color.FgCyan), secrets.Replace(address))
}

// printSourceList shows a person each source, and under it the line that carries the claim.
func printSourceList(env *command.Env, r ask.Answer, secrets *strings.Replacer) {
	width, _ := env.Stdout.Size()
	for i, citation := range listedSources(r) {
		if i == 0 {
			env.Stdout.Printf("\nSources:\n")
		}
		env.Stdout.Printf("%s\n", linkedSource(env, r, citation, secrets))

		number := fmt.Sprintf("    %d  ", citation.KeyLine)
		if citation.Picture || citation.SQL != "" { // its lines are not the file's
			number = "    "
		}
		room := min(width, 100) - len(number) - 1 // of one row; the excerpt may take nearly two
		if line := plainKeyText(citation, secrets); line != "" {
			from, to := citation.KeyWords(line, r.Answer, room)
			env.Stdout.Printf("%s", ui.Hanging(env.Stdout.Paint(number, color.Faint), ui.Excerpt(line, from, to, room*7/4), room+len(number)))
		}
	}
}

// plainKeyText is the line that carries the claim, without markup and with its white space evened out.
func plainKeyText(citation cite.Citation, secrets *strings.Replacer) string {
	line := secrets.Replace(citation.KeyText())
	switch f := format.Named(citation.Path); {
	case citation.SQL != "":
	case f == format.Markdown, citation.Picture:
		line = ui.PlainText(line)
	case f.IsProse(), citation.URL != "":
		line = strings.TrimLeft(line, "#")
	}
	return strings.Join(strings.Fields(ui.Clean(line)), " ")
}

// printCitedText shows a person all the lines that a citation points to.
func printCitedText(env *command.Env, r ask.Answer, citation cite.Citation, secrets *strings.Replacer) {
	width, _ := env.Stdout.Size()
	env.Stdout.Printf("%s\n", linkedSource(env, r, citation, secrets))
	for i, line := range strings.Split(ui.Clean(secrets.Replace(citation.Text)), "\n") {
		if citation.StartLine+i == citation.KeyLine {
			line = env.Stdout.Paint(line, color.Bold)
		}
		env.Stdout.Printf("%s", ui.Hanging("  ", line, width-1))
	}
}
