package jobs_test

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"citewatch/domain/delivery"
	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/jobs/jobstest"
)

func TestRestingWorkersWakeForEveryJob(t *testing.T) {
	t.Parallel()
	w := jobstest.New(t)
	disk := pgtest.NewDisk(t, w.Pool)
	user := w.Reader(reader, keywords("eel"))
	w.PollInterval = 50 * time.Millisecond
	w.Work()
	awaitRest := func() {
		jobstest.Eventually(t, "the workers rest", func() bool {
			return w.Count(`river_leader`) == 0 && w.Count(`river_job WHERE finalized_at IS NULL`) == 0
		})
	}

	w.Run()
	awaitRest()
	w.News(eels)
	jobstest.Eventually(t, "the paper is matched", func() bool { return len(w.Alerts(user)) == 1 })

	// They lose their connections, and cannot start at first.
	awaitRest()
	w.Exec(`DROP TRIGGER full_disk ON river_job; DROP TRIGGER full_disk ON users; UPDATE users SET next_digest_at = now()`)
	w.Must(disk.SetFull(t.Context(), true))
	w.Exec(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	w.Pool.Reset()
	w.Must(postgres.InTx(t.Context(), w.Pool, func(tx pgx.Tx) error { return delivery.EnqueueDigests(t.Context(), tx, false) }))
	time.Sleep(1500 * time.Millisecond)
	w.Must(disk.SetFull(t.Context(), false))
	says(t, w.Mail.Next().Text, eels.Title)
}
