package agent

import (
	"fmt"
	"slices"
	"strings"

	"docagent/agent/cite"
	"docagent/prompts"
)

// How often a faulty answer goes back to the model.
const (
	maxCitationCorrections = 1
	maxSchemaCorrections   = 2
)

const unsupportedMessage = "the answer states what its sources do not: "

// An answerFault is something in an answer that the model can mend.
type answerFault struct {
	message string
	// feedback tells the model what to mend, and tries is how often that is worth asking.
	feedback string
	tries    int
}

func (f *answerFault) Error() string { return f.message }

// settle checks a reply and makes it the outcome's answer. Its error wraps an [*answerFault].
func (r *run) settle(reply string) error {
	if r.Schema != nil {
		return r.settleJSON(reply)
	}
	answer := r.shown.Check(reply)
	r.accept(answer)
	invented, unsupported := strings.Join(answer.Invented, ", "), strings.Join(answer.Unsupported, "; ")
	fault := &answerFault{tries: maxCitationCorrections}
	if unsupported != "" {
		fault.message, fault.feedback = unsupportedMessage+unsupported, fmt.Sprintf(prompts.UnsupportedClaim, faultsOf(answer))
	}
	switch {
	case invented != "":
		fault.message, fault.feedback = "the answer cites what the model was not shown: "+invented, fmt.Sprintf(prompts.InventedCitation, invented)+fault.feedback
		return Fail(UnverifiedCitation, fault)
	case unsupported != "":
		return Fail(UnsupportedClaim, fault)
	default:
		return nil
	}
}

// settleJSON finds no fault with a number that the documents lack, which may be
// a judgement such as a score, unless the values are fields to be looked up.
func (r *run) settleJSON(reply string) error {
	reply, notFound := cite.CutNotFound(reply)
	value, err := r.Schema.Check(reply)
	if err != nil {
		return Fail(SchemaMismatch, &answerFault{"the answer does not match the schema: " + err.Error(), fmt.Sprintf(prompts.SchemaMismatch, err), maxSchemaCorrections})
	}
	var answer cite.Answer
	if r.Fields != nil {
		answer, err = r.locateFields(value)
	} else {
		answer = r.shown.Locate([]byte(value))
	}
	answer.NotFound = answer.NotFound || notFound
	r.accept(answer)
	return err
}

// faultsOf lists an answer's unsupported claims for the model, with what the sources have instead.
func faultsOf(answer cite.Answer) string {
	const mostReasons = 8 // since each costs tokens
	var faults []string
	for _, c := range answer.Claims {
		if c.Verdict != cite.Unsupported {
			continue
		}
		fault := "\n- " + answer.Text[c.Start:c.End]
		if c.Reason != "" && len(faults) < mostReasons {
			fault += ": " + c.Reason
		}
		if !slices.Contains(faults, fault) {
			faults = append(faults, fault)
		}
	}
	return strings.Join(faults, "")
}

func (r *run) accept(answer cite.Answer) {
	o := &r.outcome
	o.Answer, o.Citations, o.Unsupported, o.NotFound = answer.Text, answer.Citations, answer.Unsupported, answer.NotFound
	o.Marks = answer.Marks()
	o.Exchange, r.cited = r.exchange(answer.ByPath, answer.Evidence), answer.Evidence
}
