// Package task names the jobs, so that any transaction can enqueue one.
//
// A job only says what to look at. What is left to do, and when, is kept in the
// domain's own tables, so every job can run twice and none is missed if it is lost.
package task

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
)

// The queues whose jobs make HTTP requests.
const (
	HarvestQueue  = "harvest"
	PollQueue     = "poll"
	CitationQueue = "citation"
	LookupQueue   = "lookup"
	FullTextQueue = "full_text"
	BacklogQueue  = "full_text_backlog"
	ChatQueue     = "chat"
	ModelQueue    = "model"
	ZoteroQueue   = "zotero"
)

// The queues whose jobs make none.
const (
	UploadQueue      = "upload"
	IndexQueue       = "index"
	EncodeQueue      = "encode"
	MatchQueue       = "match"
	MailQueue        = "mail"
	AccountMailQueue = "account_mail"
)

// A Task is the arguments of a job, and the queue that it waits in.
type Task interface {
	river.JobArgs
	Queue() string
}

// Enqueue has each task worked on after tx commits. No job is added if one that does the same is already waiting.
func Enqueue(ctx context.Context, tx pgx.Tx, tasks ...Task) error {
	return enqueueTasks(ctx, tx, true, tasks)
}

// Remind is Enqueue for work that the scheduler finds due. It also adds no job if one has only just started or waits
// for a retry, since the next tick finds whatever that one misses. With urgent set it is the same as Enqueue.
func Remind(ctx context.Context, tx pgx.Tx, urgent bool, tasks ...Task) error {
	return enqueueTasks(ctx, tx, urgent, tasks)
}

// RemindIf is Remind for a job that stands for all the work of its kind, if a query finds some.
func RemindIf(ctx context.Context, tx pgx.Tx, urgent bool, t Task, anyWork string, args ...any) error {
	var wanted bool
	if err := tx.QueryRow(ctx, `SELECT EXISTS (`+anyWork+`)`, args...).Scan(&wanted); err != nil {
		return fmt.Errorf("look for work for %s: %w", t.Kind(), err)
	}
	if !wanted {
		return nil
	}
	return Remind(ctx, tx, urgent, t)
}

// EnqueueEach runs a query, usually one that claims the rows that are due, and enqueues a task for each id that it returns.
func EnqueueEach(ctx context.Context, tx pgx.Tx, taskFor func(id int64) Task, sql string, args ...any) error {
	return RemindEach(ctx, tx, true, taskFor, sql, args...)
}

// RemindEach is Remind for the ids that a query returns.
func RemindEach(ctx context.Context, tx pgx.Tx, urgent bool, taskFor func(id int64) Task, sql string, args ...any) error {
	rows, _ := tx.Query(ctx, sql, args...) // its error reaches CollectRows
	tasks, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (Task, error) {
		id, err := pgx.RowTo[int64](row)
		return taskFor(id), err
	})
	if err != nil {
		return fmt.Errorf("find the work that is due for %s: %w", taskFor(0).Kind(), err)
	}
	return Remind(ctx, tx, urgent, tasks...)
}

// Sleep pauses a job, and returns an error if it is stopped meanwhile.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
