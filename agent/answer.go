package agent

import (
	"errors"
	"fmt"

	"docagent/prompts"
)

// How often a faulty answer goes back to the model.
const (
	maxCitationCorrections = 1
	maxSchemaCorrections   = 2
)

// accept takes text as the answer, or sends it back and sets r.fault.
func (r *run) accept(text string) error {
	err := r.settle(text)
	if err == nil {
		return nil
	}
	feedback, allowed := prompts.SchemaMismatch, maxSchemaCorrections
	if r.Schema == nil {
		feedback, allowed = prompts.InventedCitation, maxCitationCorrections
	}
	if fault, ok := errors.AsType[answerFault](err); ok && r.corrections < allowed {
		r.corrections++
		r.fault = err
		r.correct(err.Error(), text, fmt.Sprintf(feedback, fault.detail))
	}
	return err
}

// An answerFault is something in an answer that the model can mend.
type answerFault struct{ summary, detail string }

func (f answerFault) Error() string { return f.summary + ": " + f.detail }

// settle checks text and makes it the outcome's answer.
func (r *run) settle(text string) error {
	if r.Schema != nil {
		value, err := r.Schema.check(text)
		if err != nil {
			return Fail(SchemaMismatch, answerFault{"the answer does not match the schema", err.Error()})
		}
		r.outcome.Answer, r.outcome.Exchange = value, r.exchange(value, nil)
		return nil
	}
	checked := r.sources.check(text)
	r.outcome.Answer, r.outcome.Citations = checked.text, checked.citations
	r.outcome.Exchange = r.exchange(checked.portable, checked.citations)
	if checked.invented != "" {
		return Fail(UnverifiedCitation, answerFault{"the answer cites what the model was not shown", checked.invented})
	}
	return nil
}
