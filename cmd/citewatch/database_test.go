package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"citewatch/domain/postgres"
	"citewatch/domain/postgres/pgtest"
	"citewatch/jobs/jobstest"
	"citewatch/testdata/slowtest"
)

// postgresID returns the process id of the installation's own Postgres, or 0 if it has none.
func (i *installation) postgresID() int {
	file, _ := os.ReadFile(filepath.Join(i.dir, "postgres", "data", "postmaster.pid"))
	first, _, _ := strings.Cut(string(file), "\n")
	id, _ := strconv.Atoi(first)
	return id
}

func (i *installation) signalPostgres(signal syscall.Signal) (id int) {
	i.t.Helper()
	if id = i.postgresID(); id <= 1 || syscall.Kill(id, signal) != nil {
		i.t.Fatal("this test's Postgres is not running")
	}
	return id
}

func TestAPrivatePostgresThatDiesIsStartedAgain(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	i := install(t)
	serve, worker := i.start("serve"), i.start("worker")
	site := strings.TrimPrefix(serve.printed(`is at \S+`), "is at ")
	worker.printed("Ctrl-C")
	for round, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGQUIT} {
		i.signalPostgres(signal)
		jobstest.Eventually(t, "the site answers again", func() bool {
			status, _ := get(t, site+"/healthz")
			return strings.Count(serve.stderr.String(), "answers again") > round && status == http.StatusOK
		})
	}
	serve.stop()
	worker.stop()
	if i.postgresRuns() {
		t.Error("the last process to stop left Postgres running")
	}
}

func TestProcessesExitIfTheirPostgresWillNotStartAgain(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	i := install(t)
	processes := []*process{i.start("serve"), i.start("worker")}
	for _, p := range processes {
		p.printed("Ctrl-C")
	}
	i.file("postgres/data/postgresql.auto.conf", "not a setting")
	i.signalPostgres(syscall.SIGQUIT)
	for _, p := range processes {
		p.printed("could not be started again")
		if p.wait() == nil {
			t.Error("it exited as if all were well")
		}
		says(t, p.stderr.String(), "postgres.log", "!pg_ctl stop")
	}
}

func TestASmallPoolStillReadsManySources(t *testing.T) {
	slowtest.Mark(t)
	t.Parallel()
	w := jobstest.New(t)
	i := install(t, "DATABASE_URL="+w.Pool.Config().ConnString()+"&pool_max_conns=4")
	const sources = 5
	for n := range sources {
		path := fmt.Sprint("/feed", n)
		w.Internet.Handle(path, func(rw http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(rw, `<rss version="2.0"><channel><title>Invented</title><item><title>Wrens of marsh %d</title><link>https://example.org/%[1]d</link></item></channel></rss>`, n)
		})
		w.Source("feed", w.Internet.URL+path)
	}
	run := i.start("run")
	w.Must(run.wait())
	says(t, run.stderr.String(), "pool_max_conns", "given=4 used=20")
	if read := must(postgres.Value[int](t.Context(), w.Pool, `SELECT count(last_success_at) FROM sources`))(t); read != sources {
		t.Errorf("%d sources were read\n%s", read, &run.stderr)
	}
}

func TestThePoolIsAsLargeAsItsAddressSays(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	for option, want := range map[string]int32{"": 50, "&pool_max_conns=25": 25, "&pool_max_conns=80": 80, "&pool_max_conns=4": 20} {
		pool := must(postgres.Open(t.Context(), url+option))(t)
		if got := pool.Config().MaxConns; got != want {
			t.Errorf("with %q the pool has %d connections, not %d", option, got, want)
		}
		pool.Close()
	}
}
