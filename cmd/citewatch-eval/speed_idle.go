package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"citewatch/domain/match"
	"citewatch/domain/paper"
	"citewatch/domain/postgres"
	"citewatch/jobs"
	"citewatch/jobs/crawl"
	"citewatch/jobs/crawl/fetch"
)

// measureIdleLoad measures the processor time that the workers, the scheduler and Postgres take together while there is nothing to do.
func (t speedTask) measureIdleLoad(ctx context.Context, corpus []paper.Record) error {
	if runtime.GOOS != "linux" {
		printResult("an idle minute, which needs Linux's /proc", "not run", "", "")
		return nil
	}
	history, _, err := t.historyAndNews(corpus, smallLibrary)
	if err != nil {
		return err
	}
	return withDatabase(ctx, func(pool *pgxpool.Pool) error {
		if _, err := seedLibrary(ctx, pool, history, t.Users); err != nil {
			return err
		}
		if err := match.All(ctx, pool, nil); err != nil {
			return err
		}
		// The vacuum and the checkpoint belong to the import, and Postgres would otherwise get to them during the minute.
		// The import's connections end first, since one that reports its writes after the vacuum brings on another.
		pool.Reset()
		time.Sleep(time.Second)
		if err := errors.Join(postgres.Exec(ctx, pool, `VACUUM ANALYZE`), postgres.Exec(ctx, pool, `CHECKPOINT`)); err != nil {
			return err
		}
		debug.FreeOSMemory()
		alone, err := coreShare(ctx, pool, 20*time.Second)
		if err != nil {
			return err
		}
		log := slog.Default()
		workers := jobs.Workers{Pool: pool, Log: log, Crawler: crawl.New(pool, log, crawl.Options{Fetch: fetch.Options{Offline: true}})}
		stop, err := workers.Start(ctx)
		if err != nil {
			return err
		}
		defer workers.Schedule(ctx, jobs.DefaultTick)()
		time.Sleep(jobs.DefaultTick + time.Second) // for the connections to be made
		serving, err := coreShare(ctx, pool, time.Minute)
		if err == nil {
			work := fmt.Sprintf("an idle minute with %d seeded users, as a share of one core, beside Postgres alone", t.Users)
			reportBeside(work, "%.2f%%", 100*serving, 100*alone)
		}
		return errors.Join(err, stop())
	})
}

// coreShare returns how much of one core this process and all of its Postgres use over some time.
func coreShare(ctx context.Context, pool *pgxpool.Pool, span time.Duration) (float64, error) {
	pidFile, err := postgres.Value[string](ctx, pool, `SELECT pg_read_file('postmaster.pid')`)
	if err != nil {
		return 0, err
	}
	postmaster, _, _ := strings.Cut(pidFile, "\n")
	before, err := processorTime(postmaster)
	if err != nil {
		return 0, err
	}
	time.Sleep(span)
	after, err := processorTime(postmaster)
	return float64(after-before) / float64(span), err
}

// processorTime adds up the time of this process, of the postmaster, and of the postmaster's children, running or ended.
func processorTime(postmaster string) (time.Duration, error) {
	var own syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &own); err != nil {
		return 0, err
	}
	total := time.Duration(own.Utime.Nano() + own.Stime.Nano())
	children, err := os.ReadFile(fmt.Sprintf("/proc/%s/task/%[1]s/children", postmaster))
	if err != nil {
		return 0, err
	}
	for _, pid := range append(strings.Fields(string(children)), postmaster) {
		// One that has just ended is counted below.
		total += time.Duration(procField(pid, "schedstat", 0))
	}
	// These fields of /proc/PID/stat count, in ticks, the time of the children that have ended.
	const endedUserTime, endedSystemTime, tick = 15, 16, 10 * time.Millisecond
	return total + tick*time.Duration(procField(postmaster, "stat", endedUserTime)+procField(postmaster, "stat", endedSystemTime)), nil
}

// procField returns a number from one of a process's files, or 0 if the process is gone.
func procField(pid, file string, field int) int64 {
	content, _ := os.ReadFile("/proc/" + pid + "/" + file)
	fields := strings.Fields(string(content))
	if field >= len(fields) {
		return 0
	}
	number, _ := strconv.ParseInt(fields[field], 10, 64)
	return number
}
