package config

import "maps"

// WithSources returns a copy of the settings in which a flag has named just these sources.
func (s *Settings) WithSources(names []string) *Settings {
	other := *s
	other.values = maps.Clone(s.values)
	delete(other.values, Docs)
	for _, name := range names {
		other.AddSource(name)
	}
	return &other
}
