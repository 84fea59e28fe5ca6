// Package prompts holds what the agent says to the model. A %s in a prompt is
// filled by fmt.Sprintf.
package prompts

import _ "embed" // for go:embed

var (
	// System opens every conversation. It takes Searched or Unsearched.
	//
	//go:embed system.md
	System string

	// Searched says when to call tools, after an opening search.
	//
	//go:embed searched.md
	Searched string

	// Unsearched says when to call tools, if there is no opening search.
	//
	//go:embed unsearched.md
	Unsearched string

	// Question follows the opening passages: a model heeds what it read last. It takes the question.
	//
	//go:embed question.md
	Question string

	// Schema joins System when the answer must be JSON. It takes the schema.
	//
	//go:embed schema.md
	Schema string

	// Piped joins System when piped text is too long to send. It takes the text's name.
	//
	//go:embed piped.md
	Piped string

	// ServerPrompt joins System when a person runs a prompt of an MCP server,
	// which is a task rather than a question about documents.
	//
	//go:embed server_prompt.md
	ServerPrompt string

	// Changed stands in for the evidence of an earlier answer that no longer holds. It takes the paths.
	//
	//go:embed changed.md
	Changed string

	// Whole takes the place of Searched when every part has been read.
	//
	//go:embed whole.md
	Whole string

	// Part asks for notes on one part of a long text. It takes their length in words.
	//
	//go:embed part.md
	Part string

	// Fold asks for notes to be merged. It takes their length in words.
	//
	//go:embed fold.md
	Fold string

	// Fields joins System when the answer is some named values. It takes their list.
	//
	//go:embed fields.md
	Fields string

	// UnsupportedValue asks for a correction of such values. It takes them.
	//
	//go:embed unsupported_value.md
	UnsupportedValue string

	// UnquotedValue asks for the words behind such values. It takes their names.
	//
	//go:embed unquoted_value.md
	UnquotedValue string

	// Judge asks for a verdict on each of some claims. It is sent with every few of them, so each word costs.
	//
	//go:embed judge.md
	Judge string

	// JudgeAnswer joins Judge when the claims are an answer's own. It takes the question.
	//
	//go:embed judge_answer.md
	JudgeAnswer string

	// UnverifiedClaims asks for a correction of such an answer. It takes the claims and their verdicts.
	//
	//go:embed unverified_claims.md
	UnverifiedClaims string

	// Picture goes to the vision model with an image. It takes the question.
	//
	//go:embed picture.md
	Picture string

	// AnswerNow is sent at the step limit.
	//
	//go:embed answer_now.md
	AnswerNow string

	// BadCall follows a malformed tool call. It takes the fault.
	//
	//go:embed bad_call.md
	BadCall string

	// Empty follows a reply that says nothing.
	//
	//go:embed empty.md
	Empty string

	// InventedCitation asks for a correction. It takes the citations.
	//
	//go:embed invented_citation.md
	InventedCitation string

	// UnsupportedClaim asks for a correction. It takes the figures and quotations.
	//
	//go:embed unsupported_claim.md
	UnsupportedClaim string

	// SchemaMismatch asks for a correction. It takes the fault.
	//
	//go:embed schema_mismatch.md
	SchemaMismatch string
)
