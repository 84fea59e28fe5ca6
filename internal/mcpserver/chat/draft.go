package chat

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	maxMessageBytes  = 64 << 10
	maxUserRunes     = 100
	maxRetryKeyBytes = 64
)

// A draft is a message that has no number yet: the arguments of send_message.
type draft struct {
	User    string `json:"user" jsonschema:"the sender's name"`
	Text    string `json:"message" jsonschema:"what to say"`
	IsHuman bool   `json:"is_human,omitempty" jsonschema:"true only if a person wrote it"`
	// RetryKey lets a program repeat a send whose reply was lost. The schema
	// leaves it out, because a model would make up the same key twice.
	RetryKey string `json:"retry_key,omitempty"`
}

// UnmarshalJSON refuses unknown arguments, which the schema has to let pass
// for the sake of RetryKey.
func (d *draft) UnmarshalJSON(data []byte) error {
	type plain draft
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode((*plain)(d)); err != nil {
		return fmt.Errorf("%s; the arguments are user, message and is_human", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

func (d *draft) check() error {
	switch {
	case strings.TrimSpace(d.User) == "":
		return errors.New("user is empty; give the sender's name")
	case utf8.RuneCountInString(d.User) > maxUserRunes:
		return fmt.Errorf("user is longer than %d characters; choose a shorter name", maxUserRunes)
	case strings.TrimSpace(d.Text) == "":
		return errors.New("message is empty; give the text to send")
	case len(d.Text) > maxMessageBytes:
		return fmt.Errorf("message has %d bytes and the limit is %d; send it in parts", len(d.Text), maxMessageBytes)
	case len(d.RetryKey) > maxRetryKeyBytes:
		return fmt.Errorf("retry_key is longer than %d bytes; use a random id such as a UUID", maxRetryKeyBytes)
	default:
		return nil
	}
}
