package config

import (
	"cmp"
	"strings"

	"docagent/internal/remedy"
)

// Vision says which model looks at pictures. It is on the main model's server.
type Vision struct {
	// Model is empty for the default.
	Model string
	// OffBy is what the user called the setting, if it says that no picture is to be sent.
	OffBy string
}

// Vision returns the settings for looking at pictures.
func (s *Settings) Vision() (Vision, error) {
	isNone := func(v Value) bool { return strings.EqualFold(strings.TrimSpace(v.Text), "none") }
	chosen := s.Get(VisionModel)
	switch {
	case isNone(chosen):
		return Vision{OffBy: chosen.Name}, nil
	case chosen.Origin == Dotenv && isNone(cmp.Or(s.profile.get(VisionModel), s.file.top.get(VisionModel))):
		err := Errorf("only .env names the vision model %s, and the config file says to send no picture", chosen.Text)
		return Vision{}, remedy.Suggest(err, remedy.AllowByFlag, VisionModel, chosen.Text)
	case strings.Contains(chosen.Text, ","):
		return Vision{}, Errorf("%s takes one model, with none to fall back on", chosen.Name)
	default:
		return Vision{Model: strings.TrimSpace(chosen.Text)}, nil
	}
}
