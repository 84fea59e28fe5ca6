package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"docagent/internal/remedy"
)

// An Origin is where a value came from.
type Origin int

// The origins. A later one beats an earlier one.
const (
	Default Origin = iota
	File
	Dotenv
	Environment
	Flag
)

// A Value is a setting as it was written.
type Value struct {
	// Key is empty for a variable that stands behind no setting.
	Key Key
	// Name is what the user called the setting: a flag, a variable, or a key and its place in the config file.
	Name string
	Text string
	// Origin is Flag for the values of a profile that a flag has named.
	Origin Origin
	// Line and Profile are the value's place in the config file, if it has one.
	Line    int
	Profile string
}

// InFile reports whether the config file gave the value.
func (v Value) InFile() bool { return v.Line > 0 }

// IsSet reports whether anyone gave the value.
func (v Value) IsSet() bool { return v.Origin != Default }

// Bool reports whether a switch is on.
func (v Value) Bool() bool { return v.Text == "true" }

// Int reads a whole number that is no less than least. An empty value gives fallback.
func (v Value) Int(least, fallback int) (int, error) {
	if v.Text == "" {
		return fallback, nil
	}
	n, err := strconv.Atoi(strings.NewReplacer(",", "", "_", "").Replace(v.Text))
	if err != nil || n < least {
		return 0, Errorf("%s is %q; it must be a whole number, %d or more", v.Name, v.Text, least)
	}
	return n, nil
}

// Duration reads a length of time. An empty value gives 0.
func (v Value) Duration() (time.Duration, error) {
	if v.Text == "" {
		return 0, nil
	}
	d, err := time.ParseDuration(v.Text)
	if err != nil || d < 0 {
		return 0, Errorf("%s is %q; write a duration such as 90s or 10m", v.Name, v.Text)
	}
	return d, nil
}

// An Error is a mistake in the settings, which only the user can mend.
type Error struct{ error }

func (e Error) Unwrap() error { return e.error }

// Errorf returns an [Error].
func Errorf(format string, args ...any) error { return Error{fmt.Errorf(format, args...)} }

// A place is a folder or a server that a value points to.
type place struct {
	// kind and name describe it, as in "the folder" and "../notes". The name holds no secret.
	kind, name string
	// foreign is set if it would get the user's documents, or give up their
	// files, and lies outside the working folder or this machine.
	foreign bool
	// secrets are what would be sent there.
	secrets []Value
}

// trust is the one rule for .env, which a cloned repository can bring along. A
// place that only .env names must not be foreign, and gets only .env's own secrets.
func (v Value) trust(p place) error {
	if v.Origin != Dotenv {
		return nil
	}
	refuse := func(why string) error {
		err := Errorf("only .env names %s %s, %s", p.kind, p.name, why)
		if v.Key == "" || v.Key == CacheDir { // which has no flag
			return Errorf("%w; export %s to allow it", err, v.Name)
		}
		return remedy.Suggest(err, remedy.AllowByFlag, v.Key, p.name)
	}
	if p.foreign {
		return refuse("which is not under this folder or on this machine")
	}
	for _, secret := range p.secrets {
		if secret.IsSet() && secret.Origin != Dotenv {
			return refuse("so " + secret.Name + " does not go there")
		}
	}
	return nil
}
