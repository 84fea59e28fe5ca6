package prompts

import _ "embed"

// ServerPrompt joins System when a person runs a prompt of an MCP server,
// which is a task rather than a question about documents.
//
//go:embed server_prompt.md
var ServerPrompt string
