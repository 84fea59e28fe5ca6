package users

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// samplingTokens leaves room for a model that thinks before it answers.
	samplingTokens = 1024
	maxAnswerBytes = 16 << 10
)

// inventionPrompt asks a model for a made-up user, with the given name if there is one.
func inventionPrompt(name string) string {
	// Without a nudge, a model invents the same person every time.
	const initials = "ABCDEFGHIJKLMNOPRSTVW"
	person := fmt.Sprintf("a person whose first name starts with %c", initials[rand.N(len(initials))])
	if name != "" {
		person = fmt.Sprintf("a person named %q", name)
	}
	return "Make up realistic test data for " + person + ": a full name, an email address, a street address and a phone number. " +
		`Reply with one JSON object and nothing else. Its keys are "name", "email", "address" and "phone", and each value is a string that is not empty.`
}

func samplingRequest(name string) *mcp.CreateMessageParams {
	return &mcp.CreateMessageParams{
		Messages:  []*mcp.SamplingMessage{{Role: "user", Content: &mcp.TextContent{Text: inventionPrompt(name)}}},
		MaxTokens: samplingTokens,
	}
}

// inventedDetails reads the model's answer. A name that the caller gave
// overrides the model's.
func inventedDetails(answer mcp.InputResponse, name string) (Details, error) {
	message, ok := answer.(*mcp.CreateMessageWithToolsResult)
	if !ok {
		return Details{}, errors.New("it is not a sampling result")
	}
	var blocks strings.Builder
	for _, content := range message.Content {
		if block, ok := content.(*mcp.TextContent); ok {
			blocks.WriteString(block.Text)
		}
	}
	text := blocks.String()
	if len(text) > maxAnswerBytes {
		return Details{}, fmt.Errorf("it is longer than %d KiB", maxAnswerBytes>>10)
	}

	// Models put the object in fences, in prose or in another object, so try
	// each place where one could begin.
	var firstFault error
	for start, character := range text {
		if character != '{' {
			continue
		}
		var found struct{ Name, Email, Address, Phone parts }
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&found) != nil {
			continue
		}
		details := Details{
			Name:    cmp.Or(name, strings.Join(found.Name, " ")),
			Email:   strings.Join(found.Email, ", "),
			Address: strings.Join(found.Address, ", "),
			Phone:   strings.Join(found.Phone, " "),
		}
		fault := cmp.Or(details.check(), require("address", details.Address), require("phone", details.Phone))
		if fault == nil {
			return details, nil
		}
		firstFault = cmp.Or(firstFault, fault)
	}
	return Details{}, cmp.Or(firstFault, errors.New("it holds no complete JSON object"))
}

// parts are a field as models write it: a string, but also a phone as a
// number, or an address as an object. They are its values, in order.
type parts []string

func (p *parts) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for {
		token, err := decoder.Token()
		if err != nil { // the end, as data is valid
			return nil
		}
		isKey := bytes.HasPrefix(bytes.TrimSpace(data[decoder.InputOffset():]), []byte(":"))
		switch token.(type) {
		case string, json.Number:
			if part := strings.TrimSpace(fmt.Sprint(token)); !isKey && part != "" && part != "null" {
				*p = append(*p, part)
			}
		}
	}
}
