package task

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"citewatch/domain/postgres"
)

// River takes a job for a duplicate of one that is running, but that one may have looked at its
// tables already, or have lost its process. So a job can follow another: the other's id is then among
// its arguments, which makes it unique again, and at most one job waits behind each that is running.
const followsArgument = "follows"

var unique = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled}}

const (
	maxAttempts = 5
	// justStarted is how long a running job makes the scheduler's reminders needless.
	justStarted = time.Minute
)

// A request is a job to insert, with its arguments as River stores them.
type request struct {
	kind, queue string
	arguments   map[string]json.RawMessage
}

func newRequest(kind, queue string, encoded []byte) (request, error) {
	r := request{kind: kind, queue: queue}
	err := json.Unmarshal(encoded, &r.arguments)
	delete(r.arguments, followsArgument)
	return r, err
}

func (r request) Kind() string                 { return r.kind }
func (r request) MarshalJSON() ([]byte, error) { return json.Marshal(r.arguments) }

func (r request) following(job int64) request {
	r.arguments = maps.Clone(r.arguments)
	r.arguments[followsArgument] = json.RawMessage(strconv.FormatInt(job, 10))
	return r
}

// newClient returns a client that works only through the transactions that it is given. Each caller gets its own,
// because a client does not notify the workers of a job that comes soon after its last one.
func newClient() (*river.Client[pgx.Tx], error) {
	return river.NewClient(riverpgxv5.New(nil), &river.Config{Logger: slog.New(slog.DiscardHandler)})
}

func enqueueTasks(ctx context.Context, tx pgx.Tx, urgent bool, tasks []Task) error {
	requests := make([]request, len(tasks))
	for i, t := range tasks {
		encoded, err := json.Marshal(t)
		if err == nil {
			requests[i], err = newRequest(t.Kind(), t.Queue(), encoded)
		}
		if err != nil {
			return fmt.Errorf("encode %s: %w", t.Kind(), err)
		}
	}
	return insert(ctx, tx, urgent, requests)
}

// insert adds the jobs. Where one that does the same is there already but will not do, it adds one that follows that.
func insert(ctx context.Context, tx pgx.Tx, urgent bool, requests []request) error {
	if len(requests) == 0 {
		return nil
	}
	for len(requests) > 0 {
		client, err := newClient()
		if err != nil {
			return err
		}
		if requests, err = distinct(requests); err != nil {
			return err
		}
		jobs := make([]river.InsertManyParams, len(requests))
		for i, r := range requests {
			jobs[i] = river.InsertManyParams{Args: r, InsertOpts: &river.InsertOpts{Queue: r.queue, MaxAttempts: maxAttempts, UniqueOpts: unique}}
		}
		results, err := client.InsertManyTx(ctx, tx, jobs)
		if err != nil {
			return fmt.Errorf("enqueue %s: %w", requests[0].kind, err)
		}
		var followers []request
		for i, result := range results {
			if result.UniqueSkippedAsDuplicate && !makesNeedless(result.Job, urgent) {
				followers = append(followers, requests[i].following(result.Job.ID))
			}
		}
		requests = followers
	}
	return postgres.Exec(ctx, tx, `NOTIFY `+jobAdded)
}

// distinct drops repeats, which one insert cannot take, and sorts the rest so that two inserts lock their jobs in the same order.
func distinct(requests []request) ([]request, error) {
	byKey := make(map[string]request, len(requests))
	for _, r := range requests {
		encoded, err := r.MarshalJSON()
		if err != nil {
			return nil, err
		}
		byKey[r.kind+string(encoded)] = r
	}
	sorted := make([]request, 0, len(byKey))
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		sorted = append(sorted, byKey[key])
	}
	return sorted, nil
}

// makesNeedless reports whether an existing job makes another of its kind needless.
func makesNeedless(job *rivertype.JobRow, urgent bool) bool {
	if job.State == rivertype.JobStateRunning {
		return !urgent && time.Since(*job.AttemptedAt) < justStarted
	}
	awaitsRetry := len(job.Errors) > 0
	return !urgent || !awaitsRetry
}
