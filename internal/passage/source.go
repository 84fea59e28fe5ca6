package passage

import "strings"

// A Source says where a passage's text came from. Two sources may each have a
// document at the same path. The values appear in JSON output and in run logs.
type Source string

const (
	// Local is the files, folders and sites that the user named.
	Local Source = ""
	// Stdin is text that was piped in.
	Stdin Source = "stdin"
	// ToolOutput is the result of a tool that knows no documents. The passage's
	// path is the tool's name.
	ToolOutput Source = "tool"
)

const serverPrefix = "server:"

// FromServer is the source of the documents that an MCP server offers.
func FromServer(name string) Source { return Source(serverPrefix + name) }

// Server returns the name of the MCP server, if the source is one.
func (s Source) Server() (name string, ok bool) { return strings.CutPrefix(string(s), serverPrefix) }
