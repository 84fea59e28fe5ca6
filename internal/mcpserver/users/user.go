package users

import (
	"cmp"
	"fmt"
	"net/mail"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxFieldLength = 500 // characters

// A User is an entry as we write it. Those written by hand may differ.
type User struct {
	ID int64 `json:"id"`
	Details
}

// Details are what a caller says about a user.
type Details struct {
	Name    string `json:"name"`
	Email   string `json:"email"`
	Address string `json:"address"`
	Phone   string `json:"phone"`
}

func (d Details) trimmed() Details {
	trim := strings.TrimSpace
	return Details{trim(d.Name), trim(d.Email), trim(d.Address), trim(d.Phone)}
}

// check reports the first reason why the details cannot be stored.
func (d Details) check() error {
	return cmp.Or(
		checkName(d.Name),
		checkEmail(d.Email),
		checkText("address", strings.NewReplacer("\r", " ", "\n", " ").Replace(d.Address)), // it may have several lines
		checkText("phone", d.Phone),
	)
}

func checkName(name string) error {
	return cmp.Or(require("name", name), checkText("name", name))
}

func checkEmail(email string) error {
	if err := cmp.Or(require("email", email), checkText("email", email)); err != nil {
		return err
	}
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email {
		return fmt.Errorf("email %q is not an address such as ada@example.com", email)
	}
	return nil
}

func require(field, value string) error {
	if value == "" {
		return fmt.Errorf("%s is missing or empty", field)
	}
	return nil
}

func checkText(field, value string) error {
	switch {
	case utf8.RuneCountInString(value) > maxFieldLength:
		return fmt.Errorf("%s is longer than %d characters", field, maxFieldLength)
	case strings.ContainsFunc(value, unicode.IsControl):
		return fmt.Errorf("%s holds a line break or another control character", field)
	}
	return nil
}
