package command

import (
	"github.com/urfave/cli/v2"

	"docagent/internal/config"
	"docagent/internal/endpoint"
	"docagent/localtools/source/site"
)

// Flags that several commands take. A variable behind a flag is read by
// package config rather than by urfave/cli, which knows nothing of .env.

// CommonFlags belong to every command.
func CommonFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "profile", Aliases: []string{"p"}, Usage: "use the config file's profile `NAME`"},
		BoolFlag("quiet", "no trace or progress; warnings and errors still show", "q"),
		BoolFlag("no-color", "no colour [$NO_COLOR]"),
	}
}

// BoolFlag is a switch that is off by default.
func BoolFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Aliases: aliases, Usage: usage, DisableDefaultText: true}
}

// JSONFlag is --json.
func JSONFlag() cli.Flag {
	return BoolFlag("json", "print JSON, one object a line")
}

// SourceFlags puts the flags that name the documents before more.
func SourceFlags(more ...cli.Flag) []cli.Flag {
	return append([]cli.Flag{
		&cli.StringSliceFlag{
			Name: "docs", Aliases: []string{"d", "f"}, DefaultText: config.DefaultDocs, TakesFile: true, KeepSpace: true,
			Usage: "read `SOURCE`: a folder, file, glob, archive or URL, or - for stdin; repeat it for more [$DOCAGENT_DOCS]",
		},
		&cli.StringSliceFlag{Name: "exclude", Usage: "leave out the files and folders that match `GLOB`", KeepSpace: true},
		&cli.StringFlag{Name: "since", Usage: "keep to documents and mail dated `DATE` or later: a day, a month or a year"},
		&cli.StringFlag{Name: "until", Usage: "keep to documents and mail dated `DATE` or earlier"},
		&cli.IntFlag{Name: "max-pages", Value: site.DefaultMaxPages, Usage: "read at most `N` pages of a site"},
		BoolFlag("refresh", "check a site's pages now, and use no cached reply of a model"),
		BoolFlag("no-mask", "show what looks like a secret in a document; never a private key"),
		BoolFlag("ocr", "read every scanned page and image with tesseract, not only a few pages a run"),
	}, more...)
}

// InFlag is --in.
func InFlag() cli.Flag {
	return &cli.StringFlag{Name: "in", Usage: "keep to `PATH`: a subfolder, or one document", TakesFile: true}
}

// PageFlag is --page.
func PageFlag() cli.Flag {
	return &cli.StringFlag{Name: "page", Usage: "keep to the pages or slides `N[-M]`", DefaultText: "all"}
}

// SectionFlag is --section.
func SectionFlag() cli.Flag {
	return &cli.StringFlag{Name: "section", Usage: "keep to the section with this `TITLE`, as outline gives it"}
}

// HeaderFlag is --header.
func HeaderFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "header", Usage: "send the HTTP header `\"K: V\"`, with ${VAR} expanded"}
}

// ServerFlags name the MCP servers to connect to.
func ServerFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "remote", Usage: "use the MCP server at `URL`, or with no address the one at $DOCS_MCP_URL"},
		&cli.StringSliceFlag{Name: "stdio", Usage: "use the MCP server that `COMMAND` starts"},
		&cli.StringSliceFlag{Name: "server", Usage: "use the server `NAME`: docs, users, cypher, or an entry of --mcp-config"},
		&cli.StringSliceFlag{Name: "mcp-config", Usage: "use the servers of an mcpServers or VS Code `FILE`", TakesFile: true},
		HeaderFlag(),
	}
}

// LogDirFlag is --log-dir.
func LogDirFlag() cli.Flag {
	return &cli.StringFlag{Name: "log-dir", Usage: "run logs are in `DIR` [$DOCAGENT_LOG_DIR]", DefaultText: "./logs if it exists, or else in your state folder", TakesFile: true}
}

// BaseURLFlag is --base-url.
func BaseURLFlag() cli.Flag {
	return &cli.StringFlag{Name: "base-url", Usage: "use the OpenAI-compatible server at `URL` [$DOCAGENT_BASE_URL]", DefaultText: "Groq"}
}

// ModelFlags belong to every command that may call the model, if only for sampling.
func ModelFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "model", Aliases: []string{"m"}, Usage: "ask the model `NAME`; with A,B, fall back on B [$DOCAGENT_MODEL]", DefaultText: endpoint.DefaultModel},
		BaseURLFlag(),
		&cli.StringFlag{Name: "budget", Usage: "the most `TOKENS` in one request, reply included [$DOCAGENT_BUDGET]", DefaultText: "8000, then what the server says"},
		&cli.IntFlag{Name: "max-tokens", Usage: "the most `TOKENS` in one reply", DefaultText: "a quarter of the budget"},
		&cli.Float64Flag{Name: "temperature", Usage: "sample at temperature `T`, from 0 to 2", DefaultText: "the server's"},
		&cli.StringFlag{Name: "reasoning-effort", Usage: "think at `LEVEL` low, medium or high"},
		LogDirFlag(),
		BoolFlag("no-log", "write no run log"),
	}
}

// VisionFlag is --vision-model.
func VisionFlag() cli.Flag {
	return &cli.StringFlag{Name: "vision-model", Usage: "look at pictures with the model `NAME`; none sends no picture [$DOCAGENT_VISION_MODEL]", DefaultText: "one that can see on Groq, or else --model"}
}

// EmbedFlags belong to every command that searches.
func EmbedFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "embed-model", Usage: "search by meaning too, with the embedding model `NAME` [$DOCAGENT_EMBED_MODEL]", DefaultText: "none"},
		&cli.StringFlag{Name: "embed-url", Usage: "get embeddings from the server at `URL` [$DOCAGENT_EMBED_URL]", DefaultText: "that of --base-url"},
		BoolFlag("embed-all", "send any amount of text to an embeddings server on another machine, without asking"),
	}
}

// LoopFlags belong to every command that runs the agent.
func LoopFlags() []cli.Flag {
	return []cli.Flag{
		VisionFlag(),
		&cli.IntFlag{Name: "max-iterations", Value: config.DefaultMaxIterations, Usage: "make the model answer after `N` rounds of tools"},
		&cli.DurationFlag{Name: "timeout", Usage: "give up on a question after `DURATION`, such as 90s", DefaultText: "none"},
		&cli.StringFlag{Name: "system", Usage: "add `TEXT` to the system prompt"},
		&cli.StringSliceFlag{Name: "tools", Usage: "offer only the tools `A,B`"},
		&cli.StringSliceFlag{Name: "allow", Usage: "run the tools `A,B` without asking"},
		BoolFlag("no-prefetch", "skip the search before the first model call"),
	}
}
