// Package remedy lets an error say what would mend it without naming a flag.
// The command line knows the flags, and puts each remedy into words.
package remedy

import "errors"

// A Remedy is a step that the user can take.
type Remedy int

// The remedies. A comment gives the details that one takes.
const (
	// For a run.
	RaiseIterations Remedy = iota
	AskAgain
	AskAfresh
	AllowByFlag // a setting's key, and its value
	NameFolder
	KeepLogElsewhere
	ReadWhole
	AskEach
	ReadScans
	RaiseTimeout
	RaiseBudget
	LowerBudget
	RaiseReplyCap
	ThinkLess
	ShortenQuestion
	ChooseTools
	OfferFewerTools
	ChooseAmongTools // the tools that there are
	AllowTools       // the tools that need approval

	// For the model and its server.
	TryAnotherModel
	WaitOrChangeModel // when to try again, and a list of models
	NameKnownModel
	UseModel // its name
	CheckBaseURL
	CheckServer
	CheckNetwork
	LeaveOutTemperature
	LeaveOutEffort
	SetKey
	NameVisionModel
	WaitOrChangeViewer

	// For the embedding model and its server.
	NameEmbedURL
	CheckEmbedURL
	NameEmbeddingModel

	// For documents.
	ReadAllScans

	// For sites.
	RaiseMaxPages

	// For MCP servers.
	NameRemote
	OpenTunnel
	NameServer
	NameKnownServer // the names that there are
	CheckRemote
	LeaveOutHosted
	GiveToken
	SignIn

	// For our own servers.
	ChooseAddress
	ChooseAuth
	AllowHost
	AllowEachHost
	RaiseQueryTimeout
	AllowLoadCSV
)

type suggestion struct {
	error
	remedy  Remedy
	details []any
}

func (s suggestion) Unwrap() error { return s.error }

// Suggest adds a remedy to err, whose text stays as it is.
func Suggest(err error, remedy Remedy, details ...any) error {
	return suggestion{err, remedy, details}
}

// Of returns the outermost remedy of err, if it has one.
func Of(err error) (remedy Remedy, details []any, ok bool) {
	s, ok := errors.AsType[suggestion](err)
	return s.remedy, s.details, ok
}

// An Explainer gives an error's cause and its remedy in words. A server needs
// one, because its errors go to its clients and not back to the command line.
type Explainer func(error) string

// Explain returns the cause alone if e is nil.
func (e Explainer) Explain(err error) string {
	if e == nil {
		return err.Error()
	}
	return e(err)
}
