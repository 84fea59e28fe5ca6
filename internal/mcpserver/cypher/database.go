package cypher

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"docagent/internal/remedy"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
)

const (
	connectTimeout = 5 * time.Second
	// fetchSize is small because the rest of a batch is read even after a cap is reached.
	fetchSize = 256
)

// A database runs work in transactions, and explains what went wrong.
type database struct {
	driver  neo4j.DriverWithContext
	name    string
	timeout time.Duration
}

// openDatabase checks the address. The first transaction makes the connection.
func openDatabase(c Config) (*database, error) {
	// The address is never quoted back, as it may hold a password.
	const example = "write it like bolt://localhost:7687 or neo4j+s://db.example.com"
	address, err := url.Parse(c.URI)
	if err != nil || address.Host == "" {
		return nil, errors.New("NEO4J_URI is not an address: " + example)
	}
	if address.User != nil {
		return nil, errors.New("NEO4J_URI holds a user name: move it to NEO4J_USERNAME, and the password to NEO4J_PASSWORD")
	}
	auth := neo4j.NoAuth()
	if c.Password != "" {
		auth = neo4j.BasicAuth(c.Username, c.Password, "")
	}
	driver, err := neo4j.NewDriverWithContext(c.URI, auth, func(c *config.Config) {
		c.SocketConnectTimeout = connectTimeout
		c.ConnectionAcquisitionTimeout = connectTimeout
		c.ConnectionLivenessCheckTimeout = time.Second // or the first call after a restart fails
		c.FetchSize = fetchSize
		c.TelemetryDisabled = true
	})
	if err != nil {
		return nil, fmt.Errorf("NEO4J_URI is not a Neo4j address (%w): %s", err, example)
	}
	return &database{driver, c.Database, c.Timeout}, nil
}

// transact runs work in a transaction, which is rolled back unless work
// commits it. The driver's managed transactions would retry for half a minute.
func (d *database) transact(ctx context.Context, a access, work func(context.Context, neo4j.ExplicitTransaction) error) error {
	mode := neo4j.AccessModeWrite
	if a == reading {
		mode = neo4j.AccessModeRead
	}
	ctx, cancel := context.WithTimeout(ctx, d.timeout)
	defer cancel()
	session := d.driver.NewSession(ctx, neo4j.SessionConfig{
		AccessMode:      mode,
		DatabaseName:    d.name,
		BookmarkManager: d.driver.ExecuteQueryBookmarkManager(), // on a cluster, reads see earlier writes
	})
	defer session.Close(ctx) // rolls back

	tx, err := session.BeginTransaction(ctx, neo4j.WithTxTimeout(d.timeout))
	if err != nil {
		return d.describe(err)
	}
	err = work(ctx, tx)
	if _, inDoubt := errors.AsType[*commitError](err); inDoubt || err == nil {
		return err
	}
	if deadline, _ := ctx.Deadline(); !time.Now().Before(deadline) {
		return remedy.Suggest(fmt.Errorf("the statement took over %s and was stopped, with nothing changed", d.timeout), remedy.RaiseQueryTimeout)
	}
	return d.describe(err)
}

// A commitError is a commit whose answer never came.
type commitError struct{ cause error }

func (e *commitError) Error() string {
	return fmt.Sprintf("the database did not confirm the commit (%v): check whether the change was made before repeating it", e.cause)
}

func commit(ctx context.Context, tx neo4j.ExplicitTransaction) error {
	err := tx.Commit(ctx)
	if err == nil || neo4j.IsNeo4jError(err) {
		return err
	}
	return &commitError{err}
}

// describe turns the driver's errors into a cause and a next step.
func (d *database) describe(err error) error {
	if lost, ok := errors.AsType[*neo4j.ConnectivityError](err); ok {
		cause := lost.Inner.Error()
		if strings.Contains(cause, context.DeadlineExceeded.Error()) { // the driver quotes it, but does not wrap it
			cause = "no answer in time"
		}
		return fmt.Errorf("cannot reach Neo4j at %s (%s): start it, or correct NEO4J_URI", d.driver.Target().Host, cause)
	}
	refusal, ok := errors.AsType[*neo4j.Neo4jError](err)
	switch {
	case !ok:
		return err
	case refusal.IsAuthenticationFailed():
		return errors.New("the database refused the login: check NEO4J_USERNAME and NEO4J_PASSWORD")
	case refusal.Title() == "DatabaseNotFound":
		return fmt.Errorf("%s: check NEO4J_DATABASE", strings.TrimSuffix(refusal.Msg, "."))
	case strings.Contains(refusal.Msg, "conflicting values for execution mode"):
		return errors.New("PROFILE is unsupported, as it would run the statement unchecked: leave it out, or use EXPLAIN")
	default:
		return fmt.Errorf("%s: %s", refusal.Title(), shorten(refusal.Msg))
	}
}
