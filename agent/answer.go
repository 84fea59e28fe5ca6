package agent

import (
	"fmt"
	"strings"

	"docagent/prompts"
)

// How often a faulty answer goes back to the model.
const (
	maxCitationCorrections = 1
	maxSchemaCorrections   = 2
)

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
		value, err := r.Schema.check(reply)
		if err != nil {
			return Fail(SchemaMismatch, &answerFault{"the answer does not match the schema: " + err.Error(), fmt.Sprintf(prompts.SchemaMismatch, err), maxSchemaCorrections})
		}
		r.outcome.Answer, r.outcome.Exchange = value, r.exchange(value, nil)
		return nil
	}
	answer := r.shown.Check(reply)
	r.outcome.Answer, r.outcome.Citations = answer.Text, answer.Citations
	r.outcome.Exchange = r.exchange(answer.ByPath, answer.Evidence)
	if invented := strings.Join(answer.Invented, ", "); invented != "" {
		return Fail(UnverifiedCitation, &answerFault{"the answer cites what the model was not shown: " + invented, fmt.Sprintf(prompts.InventedCitation, invented), maxCitationCorrections})
	}
	return nil
}
