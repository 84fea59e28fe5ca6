package ask

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"docagent/agent"
	"docagent/internal/config"
	"docagent/internal/remedy"
	"docagent/internal/runlog"
	"docagent/internal/version"
)

// A Recorder gives each run of a command its log.
type Recorder struct {
	// Secrets blots out the keys that no log or output may hold.
	Secrets *strings.Replacer

	// dir is empty if no logs are kept.
	dir    string
	header runlog.Header
	user   User
	warned sync.Once
}

func headerOf(settings *config.Settings, tools *Toolset, options Options) runlog.Header {
	header := runlog.Header{
		Source: tools.identity(), Folder: tools.Folder, Structured: options.Schema != nil,
		Masking: runlog.MaskingOn, Whole: options.Whole,
	}
	if settings.Masker().KeysOnly {
		header.Masking = runlog.MaskingOff
	}
	for _, pattern := range settings.Texts(config.Exclude) {
		header.Narrowing = append(header.Narrowing, "exclude "+pattern)
	}
	if in := settings.Get(config.In).Text; in != "" {
		header.Narrowing = append(header.Narrowing, "in "+in)
	}
	if tools.Docs != nil && tools.Docs.Scope().String() != "" {
		header.Narrowing = append(header.Narrowing, runlog.ScopePrefix+tools.Docs.Scope().String())
	}
	if tools.Docs != nil && tools.Folder == "" {
		header.WorkingFolder, _ = os.Getwd() // without it, a follow-up assumes its own
	}
	return header
}

func newRecorder(settings *config.Settings, header runlog.Header, user User, secrets ...string) (r *Recorder, err error) {
	header.Version = version.String()
	r = &Recorder{Secrets: settings.Redactor(secrets...), header: header, user: user}
	if !settings.Get(config.NoLog).Bool() {
		r.dir, err = settings.LogDir()
		if r.dir == "" && header.Model != "" { // a run without a model has no log
			r.failed(errors.New("there is no home folder"))
		}
	}
	return r, err
}

// record calls run with an event stream that feeds the log first and then
// watch, whose printing a closed pipe can cut short. It returns the log's path.
func (r *Recorder) record(watch func(agent.Event), run func(emit func(agent.Event))) string {
	if r.dir == "" {
		run(watch)
		return ""
	}
	log, err := runlog.Create(r.dir, r.header, r.Secrets)
	if err != nil {
		r.failed(err)
		run(watch)
		return ""
	}
	run(func(event agent.Event) {
		if event.Outcome != nil && event.Outcome.Err != nil {
			event.Outcome.Error = r.user.Explain(event.Outcome.Err)
		}
		log.Record(event)
		watch(event)
	})
	if err := log.Close(); err != nil {
		r.failed(err)
	}
	return log.Path
}

func (r *Recorder) failed(err error) {
	r.warned.Do(func() {
		r.user.Warn(r.user.Explain(remedy.Suggest(fmt.Errorf("cannot keep a log: %w", err), remedy.KeepLogElsewhere)))
	})
}
