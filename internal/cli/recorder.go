package cli

import (
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"docagent/agent"
	"docagent/internal/runlog"
	"docagent/internal/version"
)

// A recorder gives each run of a command its log.
type recorder struct {
	app *app
	// dir is empty under --no-log.
	dir     string
	header  runlog.Header
	secrets *strings.Replacer
	warned  sync.Once
}

func (a *app) newRecorder(c *cli.Context, header runlog.Header, secrets ...string) (r *recorder, err error) {
	header.Version = version.String()
	r = &recorder{app: a, header: header, secrets: a.env.secrets(secrets...)}
	if !c.Bool("no-log") {
		r.dir, err = a.logDir(c)
	}
	return r, err
}

// record calls run with an event stream that feeds the log first and then
// watch, whose printing a closed pipe can cut short. It returns the log's path.
func (r *recorder) record(watch func(agent.Event), run func(emit func(agent.Event))) string {
	if r.dir == "" {
		run(watch)
		return ""
	}
	log, err := runlog.Create(r.dir, r.header, r.secrets)
	if err != nil {
		r.failed(err)
		run(watch)
		return ""
	}
	run(func(event agent.Event) {
		log.Record(event)
		watch(event)
	})
	if err := log.Close(); err != nil {
		r.failed(err)
	}
	return log.Path
}

func (r *recorder) failed(err error) {
	r.warned.Do(func() { r.app.warn("cannot keep a log: %v; use --log-dir DIR or --no-log", err) })
}
