package ask

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"docagent/agent"
	"docagent/internal/mask"
	"docagent/internal/passage"
	"docagent/internal/runlog"
)

// A seenText is some lines of a local document that a model was shown.
type seenText struct {
	path     string
	from, to int // 0 for the result of a query
	// shown holds the lines, and perhaps others.
	shown string
}

// whyPrivate says why this run may not repeat what an earlier one was asked and
// answered, or returns "". An answer may tell what it does not cite, so all that
// the model saw counts. run is nil if the log is gone.
func (a *Asker) whyPrivate(ctx context.Context, exchange agent.Exchange, run *runlog.Run) string {
	if run == nil {
		run = new(runlog.Run)
	}
	now, docs := a.Recorder.header, a.Toolset.Docs
	const unmasked = "secrets were not masked for it"
	if run.Masking == runlog.MaskingOff && now.Masking == runlog.MaskingOn {
		return unmasked
	}
	if docs == nil {
		return ""
	}
	if hasSeenEverything(run) && slices.ContainsFunc(now.Narrowing, func(limit string) bool { return !slices.Contains(run.Narrowing, limit) }) {
		return "it drew on all the documents, and some may be left out now"
	}
	// Older logs do not say whether they were masked, so their text has to tell.
	mayBeUnmasked := run.Masking == "" && now.Masking == runlog.MaskingOn
	scope := docs.Scope().String()
	isNewScope := scope != "" && scope != run.Scope()
	for _, seen := range a.seenIn(exchange, run) {
		path, ok := docs.Offers(ctx, seen.path, run.WorkingFolder)
		if !ok {
			return "it drew on " + seen.path + ", which is now excluded or gone"
		}
		if isNewScope && !docs.Keeps(path, max(seen.from, 1), cmp.Or(seen.to, math.MaxInt)) {
			return "it drew on more than " + scope
		}
		if mayBeUnmasked && (a.Toolset.Mask.Text(exchange.Answer) != exchange.Answer || a.isMaskedNow(ctx, path, seen)) {
			return unmasked
		}
	}
	return ""
}

// hasSeenEverything reports whether a run saw documents, or their names, that its log does not list.
func hasSeenEverything(run *runlog.Run) bool {
	return run.Whole || slices.ContainsFunc(run.Outcome.ToolCalls, func(call agent.ToolUse) bool {
		return call.Name == agent.WholeTool || call.Name == agent.ListTool
	})
}

func (a *Asker) isMaskedNow(ctx context.Context, path string, seen seenText) bool {
	if seen.from == 0 || strings.Contains(seen.shown, mask.Mark) {
		return a.Toolset.Mask.Text(seen.shown) != seen.shown
	}
	for line, err := range a.Toolset.Docs.Read(ctx, path, seen.from, seen.to) {
		if err == nil && line.Masked {
			return true
		}
	}
	return false
}

// seenIn returns what an exchange cited and what its run's tools returned.
func (a *Asker) seenIn(exchange agent.Exchange, run *runlog.Run) (seen []seenText) {
	for _, p := range exchange.Evidence.Passages {
		switch {
		case p.Source != passage.Local:
		case p.SQL == "":
			seen = append(seen, seenText{p.Path, p.StartLine, p.EndLine, p.Text})
		default:
			for _, path := range append([]string{p.Path}, p.Joined...) {
				seen = append(seen, seenText{path: path, shown: p.Text})
			}
		}
	}
	for _, event := range run.Events {
		// A server's tools never have the names of the local ones.
		if event.Kind == agent.EventResult && len(event.Calls) == 1 && slices.Contains([]string{agent.SearchTool, agent.ReadTool, agent.CompareTool, agent.ViewTool}, event.Calls[0].Name) {
			for _, location := range event.Sources {
				if text, ok := parseLocation(location, event.Text); ok {
					seen = append(seen, text)
				}
			}
		}
	}
	return slices.DeleteFunc(seen, func(text seenText) bool { return text.path == agent.PipedName })
}

// parseLocation reads what [passage.Passage.Location] writes for lines of a document.
func parseLocation(location, shown string) (seen seenText, ok bool) {
	colon := strings.LastIndexByte(location, ':')
	lines, _, _ := strings.Cut(location[colon+1:], " (page ")
	first, last, _ := strings.Cut(lines, "-")
	from, fromErr := strconv.Atoi(first)
	to, toErr := strconv.Atoi(last)
	if colon < 0 || fromErr != nil || toErr != nil {
		return seenText{}, false
	}
	return seenText{location[:colon], from, to, shown}, true
}
