package table

import (
	"errors"
	"fmt"
	"time"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"docagent/internal/remedy"
	"docagent/internal/words"
)

// ErrStopped means that a statement took more time or memory than its query allows.
var ErrStopped = errors.New("the statement was stopped")

// SQLite counts its memory only if it is told to before any database is opened.
func init() {
	tls := libc.NewTLS()
	defer tls.Close()
	on := libc.NewVaList(int32(1))
	defer libc.Xfree(tls, on)
	sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_MEMSTATUS, on)
}

// watch calls cancel once the query's time or memory is spent. stop ends the
// watch, and says which of them was, if either. SQLite counts for the whole
// process, so statements that run at once share the memory.
func (q Query) watch(cancel func()) (stop func() error) {
	const hint = "see that each join has a condition"
	tls := libc.NewTLS()
	before := sqlite3.Xsqlite3_memory_used(tls)
	stopping, verdict := make(chan struct{}), make(chan error, 1)
	go func() {
		defer tls.Close()
		timeout, tick := time.After(q.Timeout), time.Tick(10*time.Millisecond)
		var spent error
		for spent == nil {
			select {
			case <-stopping:
				verdict <- nil
				return
			case <-timeout:
				spent = remedy.Suggest(fmt.Errorf("%w after %s: %s", ErrStopped, q.Timeout, hint), remedy.RaiseTimeout)
			case <-tick:
				if sqlite3.Xsqlite3_memory_used(tls)-before > q.MaxBytes {
					spent = fmt.Errorf("%w at %s of memory: select fewer rows or columns, and %s", ErrStopped, words.Size(q.MaxBytes), hint)
				}
			}
		}
		cancel()
		verdict <- spent
	}()
	return func() error {
		close(stopping)
		return <-verdict
	}
}
