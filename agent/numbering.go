package agent

import "docagent/agent/cite"

// NumberSources makes the answer's sources count from 1 in the order of their first
// use, and finds the line of each that carries the claim. A run ends with that. An
// outcome from a log needs it too, as a log does not keep those lines.
func (o *Outcome) NumberSources() {
	var places []*int
	for i := range o.Marks {
		places = append(places, &o.Marks[i].Start, &o.Marks[i].End)
	}
	numbering := cite.NumberFromOne(o.Answer, o.Citations)
	for i := range o.Findings {
		f := &o.Findings[i]
		f.Text, f.Context = numbering.Apply(f.Text), numbering.Apply(f.Context)
		places = append(places, &f.Start, &f.End)
	}
	for i, words := range o.Unsupported {
		o.Unsupported[i] = numbering.Apply(words)
	}
	o.Answer = numbering.Apply(o.Answer, places...)
	cite.FindKeyLines(o.Answer, o.Citations, o.Marks)
}
