package jobstest

import (
	"bytes"
	"context"
	"io"
	"sync"

	"citewatch/domain/format/jsonl"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/jobs/index"
)

// Stall stops all writes to a table until resume is called or the test ends. With it a test keeps some work under way for as long as it likes.
func (w *World) Stall(table string) (resume func()) {
	w.t.Helper()
	tx, err := w.Pool.Begin(w.t.Context())
	w.Must(err)
	w.Must(postgres.Exec(w.t.Context(), tx, `LOCK `+table+` IN SHARE MODE`))
	resume = sync.OnceFunc(func() { _ = tx.Rollback(context.Background()) }) // the test's own context ends before its clean-up
	w.t.Cleanup(resume)
	return resume
}

// AwaitStalled waits until something is trying to write a table that is stalled.
func (w *World) AwaitStalled(table string) {
	w.t.Helper()
	Eventually(w.t, "something waits for "+table, func() bool {
		return w.Count(`pg_locks WHERE relation = $1::regclass AND NOT granted
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, table) > 0
	})
}

// StallImport starts an import of news, and keeps it in the middle of a transaction until finish is called.
func (w *World) StallImport(record paper.Record) (finish func()) {
	w.t.Helper()
	var file bytes.Buffer
	w.Must(jsonl.Write(&file, record))
	resume, done := w.Stall("paper_terms"), make(chan error, 1)
	go func() {
		papers := index.Import{DB: w.Pool, Problem: func(error) {}}
		done <- papers.File(w.t.Context(), bytes.NewReader(file.Bytes()), io.Discard)
	}()
	w.AwaitStalled("paper_terms")
	return func() { w.t.Helper(); resume(); w.Must(<-done) }
}
