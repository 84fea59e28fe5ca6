package chat

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"time"
)

// maxBatch bounds how long one transaction keeps other processes waiting.
const maxBatch = 256

// A write is a draft on its way to the disk.
type write struct {
	draft
	number int64
	// refusal concerns this write alone; done carries the fate of its batch.
	refusal error
	done    chan error
}

// A writer appends messages. Syncing costs far more than inserting, so all the
// messages that arrive during one commit share the next.
type writer struct {
	db                  *sql.DB
	insert, selectRetry *sql.Stmt

	queue chan *write
	// committed is signalled after each commit; signals that nobody has taken merge.
	committed         chan struct{}
	stopping, stopped chan struct{}
}

func startWriter(db *sql.DB) (w *writer, err error) {
	w = &writer{
		db:        db,
		queue:     make(chan *write),
		committed: make(chan struct{}, 1),
		stopping:  make(chan struct{}),
		stopped:   make(chan struct{}),
	}
	// SQLite gives each row the highest number so far plus one, under the write lock.
	w.insert, err = db.Prepare("INSERT INTO messages (time_ms, user, is_human, message, retry_key) VALUES (?, ?, ?, ?, nullif(?, ''))")
	if err != nil {
		return nil, err
	}
	if w.selectRetry, err = db.Prepare("SELECT number, user, message FROM messages WHERE retry_key = ?"); err != nil {
		return nil, err
	}
	go w.run()
	return w, nil
}

func (w *writer) stop() {
	close(w.stopping)
	<-w.stopped
}

// add returns the message's number once the message is on disk.
func (w *writer) add(ctx context.Context, d draft) (int64, error) {
	pending := &write{draft: d, done: make(chan error, 1)}
	select {
	case w.queue <- pending:
	case <-w.stopping:
		return 0, errors.New("the server is stopping")
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	err := <-pending.done
	return pending.number, cmp.Or(err, pending.refusal)
}

func (w *writer) run() {
	defer close(w.stopped)
	for {
		select {
		case <-w.stopping:
			return
		case first := <-w.queue:
			batch := w.gather(first)
			err := w.commit(batch)
			for _, pending := range batch {
				pending.done <- err
			}
			select {
			case w.committed <- struct{}{}:
			default:
			}
		}
	}
}

// gather takes the writes that are waiting. It sets no timer for more, but
// gives way to handlers that are ready to run for as long as that brings any.
func (w *writer) gather(first *write) []*write {
	batch := []*write{first}
	for yieldedAt := 0; len(batch) < maxBatch; {
		select {
		case next := <-w.queue:
			batch = append(batch, next)
		default:
			if len(batch) == yieldedAt {
				return batch
			}
			yieldedAt = len(batch)
			runtime.Gosched()
		}
	}
	return batch
}

func (w *writer) commit(batch []*write) error {
	tx, err := w.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after a commit

	insert := tx.Stmt(w.insert)
	now := time.Now().UnixMilli()
	for _, pending := range batch {
		if found, err := w.findEarlier(tx, pending); err != nil {
			return err
		} else if found {
			continue
		}
		result, err := insert.Exec(now, pending.User, pending.IsHuman, pending.Text, pending.RetryKey)
		if err != nil {
			return err
		}
		if pending.number, err = result.LastInsertId(); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// findEarlier settles a write whose retry key is in the history already.
func (w *writer) findEarlier(tx *sql.Tx, pending *write) (found bool, err error) {
	if pending.RetryKey == "" {
		return false, nil
	}
	var user, text string
	err = tx.Stmt(w.selectRetry).QueryRow(pending.RetryKey).Scan(&pending.number, &user, &text)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if user != pending.User || text != pending.Text {
		pending.refusal = fmt.Errorf("message %d has this retry_key; give each message its own", pending.number)
	}
	return true, err
}
